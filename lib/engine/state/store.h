/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A store is a compact list of objects or changes, with an index by key. Stores hold the copy of
 * the kernel's state, the lines of a configuration, and the operations of a plan.
 *
 * A full routing table has a million routes but few next hops. An entry therefore holds only a
 * route's prefix, and points to a "body" that holds the rest. Equal bodies are stored once, in a
 * pool that several stores share. Entries and bodies never move, so a pointer to an entry stays
 * valid until its store is truncated or freed.
 */
#ifndef LIB_ENGINE_STATE_STORE_H
#define LIB_ENGINE_STATE_STORE_H

#include <linux/netlink.h>

#include <srv6/array.h>
#include <srv6/object.h>

/*
 * The shared contents of entries. It holds a netlink message or, for a kind of object that has no
 * message, the bytes of the object's struct (the `model` of struct srv6_change).
 */
struct body {
	struct body *next; /* the next body in the same hash bucket of the pool */
	const struct srv6_key *key; /* NULL for a route, whose key includes the entry's prefix */
	/*
	 * The key's hash and metric, cached for fast look-ups. The hash leaves out a route's prefix
	 * and the metric.
	 */
	uint32_t key_hash, metric;
	uint16_t prefix_offset; /* the offset of the destination in a route's message, or 0 */
	uint8_t row; /* the kind of object, as an index into srv6_objects[] */
	uint8_t features; /* see srv6_change_features() */
	/* Cached from the object's struct srv6_facts. */
	unsigned int maker : 2, phase : 4, is_notable : 1;
	/*
	 * Set if `message` is a real netlink message. Otherwise only its length is valid, and the
	 * object's struct follows it.
	 */
	unsigned int has_message : 1;
	unsigned int is_listed : 1; /* the message came from the kernel, and is not a request */
	/* A route with this body has been sent, and the kernel's echo matched the request. */
	unsigned int is_read_back : 1;
	struct nlmsghdr message;
};

/* A hash set of bodies. A zeroed pool is empty. A pool must outlive the stores that use it. */
struct pool {
	struct body **buckets;
	size_t nbuckets, count;
	struct body *draft; /* scratch space in which a body is built before it is looked up */
	size_t draft_size;
};

enum op_status {
	OP_PENDING,
	OP_DONE,
	OP_REFUSED,
};

struct entry {
	struct body *body;
	/* The position of the next entry in the same hash bucket, plus 1; 0 at the end. */
	uint32_t next;
	union {
		uint32_t line; /* for a line or an operation: its line number, or 0 if none */
		uint32_t rank; /* for an object: its order among objects of the same key or list */
	};
	uint8_t prefix[16];
	unsigned int prefix_len : 8;
	unsigned int verb : 4; /* enum srv6_verb */
	unsigned int is_removed : 1; /* the entry is deleted, and look-ups and loops skip it */
	/*
	 * The entry is the second or a later path of an IPv6 multipath route. The kernel lists such
	 * a path with the protocol and metrics of the first path, which may not be its own.
	 */
	unsigned int is_further_path : 1;
	union {
		/* The flags of an object, in a state or in a goal. */
		struct {
			/* Created by the model, not read from the kernel. */
			uint16_t is_predicted : 1;
			/* The model predicts that the kernel alters or removes the object. */
			uint16_t is_changed : 1;
			/* The model predicts that the kernel might alter or remove the object. */
			uint16_t is_at_risk : 1;
			/* An operation deletes or overwrites this very object. */
			uint16_t is_named : 1;
			/* The object matches its line, but must be sent again. */
			uint16_t is_stale : 1;
			/* Another program created or changed the object after the dump. */
			uint16_t is_notified : 1;
			/* The planner has paired the object with an object of the goal. */
			uint16_t is_matched : 1;
			/*
			 * The remaining flags are for an object of a goal, which is a line of the
			 * configuration or an object saved for an undo.
			 *
			 * An optional object may stay if it exists, but is not created if it is
			 * missing.
			 */
			uint16_t is_optional : 1;
			uint16_t is_unusable : 1; /* the line names a device that does not exist */
			/*
			 * The entry is a "reset": it restores the earlier value of a setting whose
			 * line has been removed from the files.
			 */
			uint16_t is_reset : 1;
			/*
			 * The line is the last of a file that may be truncated, so it may be
			 * incomplete.
			 */
			uint16_t may_be_cut_off : 1;
			/*
			 * The entry is a copy of a line without the paths that cannot be installed
			 * now.
			 */
			uint16_t is_part : 1;
			/*
			 * The planner's current draft has dealt with this entry, or has left it for
			 * later. snapshot.c reuses both bits for the objects of a state.
			 */
			uint16_t is_planned : 1, is_waiting : 1;
		};
		/* The flags of an operation. */
		struct {
			uint16_t status : 2; /* enum op_status */
			uint16_t is_exact : 1; /* see `is_exact` in struct srv6_change */
			uint16_t is_search : 1; /* see `is_search` in struct srv6_facts */
			/*
			 * The operation deletes or resets an object without a line asking for that.
			 * It is not an error if such a delete finds that the object has already
			 * gone.
			 */
			uint16_t is_cleanup : 1;
			/*
			 * A delete that is sent before the other operations, to make way for a
			 * replacement.
			 */
			uint16_t is_early : 1;
			/*
			 * A delete of one path of an IPv6 multipath route. It names the protocol of
			 * the route's first path, so it fails if this path belongs to another tool.
			 */
			uint16_t is_probe : 1;
			/*
			 * A helper step, as in reordering. It is not shown to the user or counted.
			 */
			uint16_t is_hidden : 1;
			/* An add of an object that was deleted only to change its position. */
			uint16_t is_move : 1;
			/* The operation may be sent out of the order of the lines. */
			uint16_t is_reordered : 1;
			/*
			 * The operation starts a new group: it may depend on all earlier
			 * operations, so their results must be known before it is sent.
			 */
			uint16_t is_barrier : 1;
		};
		uint16_t flags;
	} __attribute__((packed));
} __attribute__((packed, aligned(4)));

/* To initialise a store, set `pool` and leave the rest zero. */
struct store {
	struct pool *pool;
	UT_array chunks;
	uint32_t count;
	uint32_t *buckets; /* the hash index by key, which is built at the first look-up */
	uint32_t nbuckets, nindexed;
};

#define STORE_CHUNK 4096

/* Returns the entry at a position, or NULL if the position is past the end. */
static inline struct entry *store_at(const struct store *store, uint32_t position)
{
	struct entry *const *chunks = srv6_items(&store->chunks);

	return position < store->count ? &chunks[position / STORE_CHUNK][position % STORE_CHUNK] :
					 NULL;
}

/* Loops over the entries from position `first` on, oldest first, skipping removed entries. */
#define for_each_entry_from(at, store, first)                                     \
	for (uint32_t at##_position = (first), at##_goes_on = true; at##_goes_on; \
	     at##_goes_on = false)                                                \
		for (struct entry * (at); ((at) = store_next(store, &at##_position));)
#define for_each_entry(at, store) for_each_entry_from(at, store, 0)

/* Loops over the entries that have the key, newest first, skipping removed entries. */
#define for_each_entry_at(at, store, key)                              \
	for (struct entry * (at) = store_find(store, key, NULL); (at); \
	     (at) = store_find(store, key, at))

/*
 * Returns the first entry at or after `*position` that is not removed, or NULL if there is none.
 * Advances `*position` past that entry.
 */
static inline struct entry *store_next(const struct store *store, uint32_t *position)
{
	struct entry *entry;

	do
		entry = store_at(store, (*position)++);
	while (entry && entry->is_removed);
	return entry;
}

static inline const struct srv6_object *entry_object(const struct entry *entry)
{
	return srv6_objects[entry->body->row];
}

/*
 * Returns the kind under which the entry is dumped and looked up. For a VLAN, for example, that is
 * the general kind of all devices.
 */
static inline const struct srv6_object *entry_kind(const struct entry *entry)
{
	return srv6_object_general(entry_object(entry));
}

static inline bool entry_is_route(const struct entry *entry)
{
	return !entry->body->key;
}

struct srv6_key entry_key(const struct entry *entry);
struct srv6_prefix entry_prefix(const struct entry *entry);
void entry_set_prefix(struct entry *entry, const struct srv6_prefix *prefix);
/*
 * Packs a change into an entry, replacing its contents. If the entry is in a store and its key
 * changes, call store_truncate() afterwards to drop the outdated index.
 */
int entry_pack(struct entry *entry, struct pool *pool, const struct srv6_change *change,
	       struct srv6_error *err);
/*
 * Unpacks an entry into a change. For a route, `change->message` lacks the destination prefix, so
 * use `change->route.dst`.
 */
void entry_unpack(const struct entry *entry, struct srv6_change *change);
void entry_describe(const struct entry *entry, struct srv6_facts *facts);
const char *entry_label(const struct entry *entry, char text[SRV6_LABEL_TEXT]);

/*
 * The next three functions return the new entry with its flags cleared, or NULL on failure.
 *
 * store_add() adds a change that is to be sent to the kernel.
 */
struct entry *store_add(struct store *store, const struct srv6_change *change, uint32_t line,
			struct srv6_error *err);
/*
 * Adds an object that the kernel has listed. The kernel's message is kept, since it may have
 * attributes that our struct for the object does not.
 */
struct entry *store_add_listed(struct store *store, const struct srv6_change *found,
			       struct srv6_error *err);
/* Appends a copy of an entry, whose body must be in this store's pool. */
struct entry *store_copy(struct store *store, const struct entry *entry, struct srv6_error *err);

/*
 * Returns the newest entry that has the key and is not removed, or NULL. To get the next older
 * match, pass the previous result as `after`; otherwise pass NULL. A key with SRV6_ANY_METRIC
 * matches the routes of all metrics.
 */
struct entry *store_find(struct store *store, const struct srv6_key *key,
			 const struct entry *after);
/* Like store_find(), but also finds removed entries. */
struct entry *store_find_any(struct store *store, const struct srv6_key *key,
			     const struct entry *after);
/* Returns the newest entry that is older than `entry` and has the same key, or NULL. */
struct entry *store_find_earlier(struct store *store, const struct entry *entry);
/* Fills an array with pointers to the entries that have the key, sorted by metric and then rank. */
int store_gather(struct store *store, const struct srv6_key *key, UT_array *entries,
		 struct srv6_error *err);

/*
 * Keeps the first `count` entries, and drops the index. Also call it after moving entries, so that
 * the index is rebuilt.
 */
void store_truncate(struct store *store, uint32_t count);
/* Frees the entries. The store is then empty, and can be used again. */
void store_free(struct store *store);

/*
 * Returns the pool's body for a change, adding one if the pool has no equal body. Returns NULL on
 * failure. The body holds `message`, or the change's struct if `message` is NULL.
 */
struct body *pool_add(struct pool *pool, const struct srv6_change *change,
		      const struct nlmsghdr *message, bool is_listed, struct srv6_error *err);
/*
 * Returns the hash under which a store indexes a key. It ignores the metric and a route's prefix.
 */
uint32_t pool_hash_key(const struct srv6_key *key);
void pool_free(struct pool *pool);

/* Mixes one 64-bit word into a fast, non-cryptographic hash. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15;
	return hash ^ hash >> 32;
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t len)
{
	uint64_t word = 0;
	size_t at = 0;

	for (; at + sizeof(word) <= len; at += sizeof(word)) {
		memcpy(&word, (const char *)bytes + at, sizeof(word));
		hash = hash_mix(hash, word);
	}
	for (word = 0; at < len; at++)
		word = word << 8 | ((const uint8_t *)bytes)[at];
	return hash_mix(hash, word);
}

#endif
