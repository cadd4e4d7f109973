// SPDX-License-Identifier: GPL-2.0-only
/*
 * Implements the store of store.h. Entries are allocated in fixed-size chunks. The index is a hash
 * table whose chains are linked through the entries themselves. All routes of one prefix share a
 * chain, whatever their metrics.
 */
#include <stdlib.h>

#include <linux/rtnetlink.h>
#include <netlink/msg.h>

#include "state/store.h"

static int family_of(const struct body *route)
{
	return ((const struct rtmsg *)NLMSG_DATA(&route->message))->rtm_family;
}

struct srv6_prefix entry_prefix(const struct entry *entry)
{
	struct srv6_prefix prefix = { { family_of(entry->body) }, entry->prefix_len };

	memcpy(prefix.addr.bytes, entry->prefix, sizeof(entry->prefix));
	return prefix;
}

void entry_set_prefix(struct entry *entry, const struct srv6_prefix *prefix)
{
	memcpy(entry->prefix, prefix->addr.bytes, sizeof(entry->prefix));
	entry->prefix_len = prefix->len;
}

struct srv6_key entry_key(const struct entry *entry)
{
	struct srv6_key key = { &srv6_route_object };

	if (!entry_is_route(entry))
		return *entry->body->key;
	srv6_route_message_key(&entry->body->message, &key);
	if (entry->verb == SRV6_DEL && entry->is_exact)
		key.aspect = SRV6_ITSELF;
	key.len = entry->prefix_len;
	memcpy(key.bytes, entry->prefix, sizeof(key.bytes));
	return key;
}

static void complete_route(const struct entry *entry, struct srv6_route *route)
{
	const uint32_t listed_at = entry->body->message.nlmsg_seq;

	route->dst = entry_prefix(entry);
	if (listed_at) {
		const uint32_t elapsed = (uint32_t)srv6_seconds() - listed_at;

		route->expires = route->expires > elapsed ? route->expires - elapsed : 0;
	}
}

void entry_unpack(const struct entry *entry, struct srv6_change *change)
{
	const struct body *body = entry->body;
	struct srv6_error unused;

	change->object = entry_object(entry);
	change->verb = entry->verb;
	change->is_exact = false;
	change->message = body->has_message ? &body->message : NULL;
	if (!body->has_message) {
		memcpy(change->model, NLMSG_DATA(&body->message), change->object->model_size);
		return;
	}
	/* This cannot fail, since we either encoded the message or have decoded it before. */
	change->object->decode(&body->message, change, &unused);
	if (entry_is_route(entry))
		complete_route(entry, &change->route);
}

/* Not inlined, so that a recursive caller does not have a whole change in each of its frames. */
__attribute__((noinline)) void entry_describe(const struct entry *entry, struct srv6_facts *facts)
{
	struct srv6_change change;

	entry_unpack(entry, &change);
	srv6_change_describe(&change, facts);
}

const char *entry_label(const struct entry *entry, char text[SRV6_LABEL_TEXT])
{
	struct srv6_change change;

	entry_unpack(entry, &change);
	return srv6_change_label(&change, text);
}

struct entry *store_copy(struct store *store, const struct entry *entry, struct srv6_error *err)
{
	struct entry *copy;

	if (store->count == utarray_len(&store->chunks) * STORE_CHUNK) {
		struct entry *chunk = malloc(STORE_CHUNK * sizeof(*chunk));

		if (!chunk || srv6_push(&store->chunks, chunk, err)) {
			free(chunk);
			srv6_no_memory(err);
			return NULL;
		}
	}
	copy = store_at(store, store->count++);
	*copy = *entry;
	copy->flags = 0;
	copy->is_removed = false;
	return copy;
}

static int pack(struct pool *pool, const struct srv6_change *change, const struct nlmsghdr *message,
		bool is_listed, struct entry *entry, struct srv6_error *err)
{
	struct body *body = pool_add(pool, change, message, is_listed, err);

	if (!body)
		return -1;
	entry->body = body;
	entry->verb = change->verb;
	if (entry_is_route(entry))
		entry_set_prefix(entry, &change->route.dst);
	return 0;
}

/*
 * If the kind can encode a netlink request, the request is stored, since it is smaller than the
 * object's struct. A flush is always stored as a struct, since it is not a single request.
 */
int entry_pack(struct entry *entry, struct pool *pool, const struct srv6_change *change,
	       struct srv6_error *err)
{
	struct nl_msg *request;
	int ret;

	if (!change->object->encode || change->verb == SRV6_FLUSH)
		return pack(pool, change, NULL, false, entry, err);
	request = change->object->encode(change, err);
	if (!request)
		return -1;
	ret = pack(pool, change, nlmsg_hdr(request), false, entry, err);
	nlmsg_free(request);
	return ret;
}

struct entry *store_add(struct store *store, const struct srv6_change *change, uint32_t line,
			struct srv6_error *err)
{
	struct entry entry = { .line = line };

	return entry_pack(&entry, store->pool, change, err) ? NULL : store_copy(store, &entry, err);
}

struct entry *store_add_listed(struct store *store, const struct srv6_change *found,
			       struct srv6_error *err)
{
	struct entry entry = {};

	if (pack(store->pool, found, found->message, true, &entry, err))
		return NULL;
	return store_copy(store, &entry, err);
}

/*
 * Files and dumps list routes in address order. The last byte of a prefix is therefore added to the
 * hash of the other bytes. Neighbouring prefixes then land in neighbouring buckets, which are
 * likely to be in the CPU's cache.
 */
static uint32_t *bucket_of(const struct store *store, uint32_t key_hash, const uint8_t prefix[16],
			   unsigned int len)
{
	const size_t last = len ? (len - 1) / 8 : 0;
	const uint64_t hash = hash_bytes(key_hash + len, prefix, last) + prefix[last];

	return &store->buckets[hash & (store->nbuckets - 1)];
}

/*
 * Adds the new entries to the index. If there is no memory to grow the index, it keeps its size,
 * and its chains get longer.
 */
static void update_index(struct store *store)
{
	if (store->count > store->nbuckets) {
		const uint32_t nbuckets = 2U << (31 - __builtin_clz(store->count));
		uint32_t *buckets = calloc(nbuckets, sizeof(*buckets));

		if (buckets) {
			store_truncate(store, store->count);
			store->buckets = buckets;
			store->nbuckets = nbuckets;
		}
	}
	while (store->nindexed < store->count) {
		struct entry *entry = store_at(store, store->nindexed);
		uint32_t *bucket = store->buckets ? bucket_of(store, entry->body->key_hash,
							      entry->prefix, entry->prefix_len) :
						    NULL;

		entry->next = bucket ? *bucket : store->nindexed;
		store->nindexed++;
		if (bucket)
			*bucket = store->nindexed;
	}
}

static bool has_key(const struct entry *entry, const struct srv6_key *key, uint32_t key_hash)
{
	const bool any_metric = key->aspect == SRV6_ANY_METRIC;
	struct srv6_key its_key;

	if (entry->body->key_hash != key_hash ||
	    (!any_metric && entry->body->metric != key->metric))
		return false;
	if (entry_is_route(entry) && memcmp(entry->prefix, key->bytes, sizeof(key->bytes)) != 0)
		return false;
	its_key = entry_key(entry);
	if (any_metric)
		its_key = srv6_key_any_metric(its_key);
	return srv6_key_equal(&its_key, key);
}

struct entry *store_find_any(struct store *store, const struct srv6_key *key,
			     const struct entry *after)
{
	static const uint8_t no_prefix[16];
	const bool is_route = key->object == &srv6_route_object;
	const uint32_t key_hash = pool_hash_key(key);
	uint32_t next;

	if (store->nindexed < store->count)
		update_index(store);
	if (after)
		next = after->next;
	else if (store->buckets)
		next = *bucket_of(store, key_hash, is_route ? key->bytes : no_prefix,
				  is_route ? key->len : 0);
	else
		next = store->count;

	while (next) {
		struct entry *entry = store_at(store, next - 1);

		if (has_key(entry, key, key_hash))
			return entry;
		next = entry->next;
	}
	return NULL;
}

struct entry *store_find(struct store *store, const struct srv6_key *key, const struct entry *after)
{
	struct entry *entry = store_find_any(store, key, after);

	while (entry && entry->is_removed)
		entry = store_find_any(store, key, entry);
	return entry;
}

struct entry *store_find_earlier(struct store *store, const struct entry *entry)
{
	struct srv6_key key;

	if (store->nindexed < store->count)
		update_index(store);
	if (!entry->next)
		return NULL;
	key = entry_key(entry);
	return store_find(store, &key, entry);
}

static int by_metric_and_rank(const void *first, const void *second)
{
	const struct entry *a = *(struct entry *const *)first, *b = *(struct entry *const *)second;

	if (a->body->metric != b->body->metric)
		return a->body->metric < b->body->metric ? -1 : 1;
	/*
	 * Ranks can be equal, since all paths of a multipath route get the rank of the route that
	 * it replaces. Such paths share a hash chain, in which a newer entry has a higher `next`,
	 * so this keeps the order in which they were added.
	 */
	if (a->rank == b->rank)
		return (a->next > b->next) - (a->next < b->next);
	return a->rank < b->rank ? -1 : 1;
}

int store_gather(struct store *store, const struct srv6_key *key, UT_array *entries,
		 struct srv6_error *err)
{
	srv6_array_clear(entries);
	for_each_entry_at(entry, store, key)
		if (srv6_push(entries, entry, err))
			return -1;
	srv6_array_sort(entries, by_metric_and_rank);
	return 0;
}

void store_truncate(struct store *store, uint32_t count)
{
	free(store->buckets);
	store->buckets = NULL;
	store->nbuckets = store->nindexed = 0;
	store->count = count;
}

void store_free(struct store *store)
{
	srv6_for_each_item(struct entry *, chunk, &store->chunks)
		free(*chunk);
	srv6_array_free(&store->chunks);
	store_truncate(store, 0);
}
