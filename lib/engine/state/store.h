/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A store is a packed list of objects or changes, with an index by key. It holds the kernel's state, the
 * lines of a configuration, and the operations of a plan.
 *
 * A full routing table has a million routes but few next hops. So an entry holds only a route's prefix,
 * and points to a body that holds the rest. Equal bodies are stored once, in a pool that several stores
 * share. Entries and bodies never move, so a pointer to one stays valid until its store is cut or freed.
 */
#ifndef LIB_ENGINE_STATE_STORE_H
#define LIB_ENGINE_STATE_STORE_H

#include <linux/netlink.h>

#include <srv6/array.h>
#include <srv6/object.h>

/* A netlink message, or for a kind that has none, the bytes of its model. */
struct body {
	struct body *next; /* in its bucket of the pool */
	const struct srv6_key *key; /* NULL for a route, whose key includes the entry's prefix */
	/* These find entries quickly. The hash leaves out the prefix and the metric. */
	uint32_t key_hash, metric;
	uint16_t prefix_offset; /* where a route's message has its destination, or 0 */
	uint8_t row; /* in srv6_objects[] */
	uint8_t features; /* see srv6_change_features() */
	unsigned int maker : 2, phase : 4, is_notable : 1; /* copies of its facts */
	/* Without this, `message` has only a length, and the model follows it. */
	unsigned int has_message : 1;
	unsigned int is_listed : 1; /* the kernel gave the message, so it is no request */
	unsigned int is_read_back : 1; /* the kernel has been seen to keep it as it was sent */
	struct nlmsghdr message;
};

/* Zeroed, it is empty. It must outlast the stores that use it. */
struct pool {
	struct body **buckets;
	size_t nbuckets, count;
	struct body *draft; /* the body that is being looked up */
	size_t draft_size;
};

enum op_status {
	OP_PENDING,
	OP_DONE,
	OP_REFUSED,
};

struct entry {
	struct body *body;
	uint32_t next; /* in its bucket of the index: a position plus 1, or 0 */
	union {
		uint32_t line; /* of a line or an operation; 0 if it has none */
		uint32_t rank; /* of an object: its order among those of one key or list */
	};
	uint8_t prefix[16];
	unsigned int prefix_len : 8;
	unsigned int verb : 4; /* enum srv6_verb */
	unsigned int is_removed : 1; /* it no longer counts */
	/* An IPv6 path that was listed with the protocol and metrics of the route's first path. */
	unsigned int is_further_path : 1;
	union {
		/* For an object of a state. */
		struct {
			uint16_t is_predicted : 1; /* the model has made it, and not the kernel */
			uint16_t is_changed : 1; /* the model says that the kernel alters it */
			/* The model says that the kernel may alter or remove it. */
			uint16_t is_at_risk : 1;
			uint16_t is_named : 1; /* an operation is about this very object */
			uint16_t is_stale : 1; /* it must be sent again, though it looks right */
			uint16_t is_notified : 1; /* it is another program's work, since the dump */
			/* The planner has paired it with a wanted object. */
			uint16_t is_matched : 1;
			/* For a wanted object, which may be a line or a saved object. */
			/* It may stay, but is not made if it is missing. */
			uint16_t is_optional : 1;
			uint16_t is_unusable : 1; /* its line names a device that is not there */
			/* It is the earlier value of a setting whose line has gone. */
			uint16_t is_reset : 1;
			uint16_t may_be_cut_off : 1; /* the end of its line may be missing */
			/* It is a line less the paths that cannot be made now. */
			uint16_t is_part : 1;
			/* These two are about the planner's present draft. */
			uint16_t is_planned : 1, is_waiting : 1;
		};
		/* For an operation. */
		struct {
			uint16_t status : 2; /* enum op_status */
			uint16_t is_exact : 1; /* as in struct srv6_change */
			uint16_t is_search : 1; /* as in struct srv6_facts */
			/* No line asks for it, and its object may have gone. */
			uint16_t is_cleanup : 1;
			/* A delete that comes before what replaces its object. */
			uint16_t is_early : 1;
			/* A delete that fails if the path is another tool's. */
			uint16_t is_probe : 1;
			/* It only helps another, and is neither shown nor counted. */
			uint16_t is_hidden : 1;
			/* It adds again what was deleted to change the order. */
			uint16_t is_move : 1;
			uint16_t is_reordered : 1; /* it is sent before or after its turn */
			/* It may rely on the success of all earlier ones. */
			uint16_t is_barrier : 1;
		};
		uint16_t flags;
	} __attribute__((packed));
} __attribute__((packed, aligned(4)));

/* Set the first member, and leave the rest zero. */
struct store {
	struct pool *pool;
	UT_array chunks;
	uint32_t count;
	uint32_t *buckets; /* the index, which is made when it is first needed */
	uint32_t nbuckets, nindexed;
};

#define STORE_CHUNK 4096

/* The entry at a position, or NULL beyond the last. */
static inline struct entry *store_at(const struct store *store, uint32_t position)
{
	struct entry *const *chunks = srv6_items(&store->chunks);

	return position < store->count ? &chunks[position / STORE_CHUNK][position % STORE_CHUNK] :
					 NULL;
}

/* Visits the entries that are not removed, in the order of their adding, from a position on. */
#define for_each_entry_from(at, store, first)                                     \
	for (uint32_t at##_position = (first), at##_goes_on = true; at##_goes_on; \
	     at##_goes_on = false)                                                \
		for (struct entry * (at); ((at) = store_next(store, &at##_position));)
#define for_each_entry(at, store) for_each_entry_from(at, store, 0)

/* Visits the entries with a key that are not removed, the newest first. */
#define for_each_entry_at(at, store, key)                              \
	for (struct entry * (at) = store_find(store, key, NULL); (at); \
	     (at) = store_find(store, key, at))

/* Returns the first entry from `*position` on that is not removed, and moves the position past it. */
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

/* The kind under which it is listed and looked up, which for a VLAN is that of all devices. */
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
/* Gives an entry the contents of a change. If it is in a store and gets a new key, call store_truncate(). */
int entry_pack(struct entry *entry, struct pool *pool, const struct srv6_change *change,
	       struct srv6_error *err);
/* The change's `message`, if any, lacks a route's destination. The model has it. */
void entry_unpack(const struct entry *entry, struct srv6_change *change);
void entry_describe(const struct entry *entry, struct srv6_facts *facts);
const char *entry_label(const struct entry *entry, char text[SRV6_LABEL_TEXT]);

/* These return the new entry, whose flags are clear, or NULL. */
/* Adds a change that is to be sent. */
struct entry *store_add(struct store *store, const struct srv6_change *change, uint32_t line,
			struct srv6_error *err);
/* Adds an object that the kernel has listed. Its own message is kept, which may say more than the model. */
struct entry *store_add_listed(struct store *store, const struct srv6_change *found,
			       struct srv6_error *err);
/* The entry must use the same pool. */
struct entry *store_copy(struct store *store, const struct entry *entry, struct srv6_error *err);

/*
 * Returns the newest entry with the key that is older than `after`, which may be NULL. A key with
 * SRV6_ANY_METRIC finds the routes of all metrics.
 */
struct entry *store_find(struct store *store, const struct srv6_key *key,
			 const struct entry *after);
/* The same, and it also finds removed entries. */
struct entry *store_find_any(struct store *store, const struct srv6_key *key,
			     const struct entry *after);
/* The newest entry before this one that has its key, or NULL. */
struct entry *store_find_earlier(struct store *store, const struct entry *entry);
/* Fills an array with pointers to the entries of a key, by metric and then by rank. */
int store_gather(struct store *store, const struct srv6_key *key, UT_array *entries,
		 struct srv6_error *err);

/* Keeps the first so many entries. Call it also after moving entries, since it drops the index. */
void store_truncate(struct store *store, uint32_t count);
/* The store can be used again. */
void store_free(struct store *store);

/* For store.c. `message` is NULL to keep the change's model. Returns NULL on a failure. */
struct body *pool_add(struct pool *pool, const struct srv6_change *change,
		      const struct nlmsghdr *message, bool is_listed, struct srv6_error *err);
/* The hash by which a store finds a key. It leaves out the metric, and a route's prefix. */
uint32_t pool_hash_key(const struct srv6_key *key);
void pool_free(struct pool *pool);

/* One round of a quick hash. */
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
