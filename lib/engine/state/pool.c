// SPDX-License-Identifier: GPL-2.0-only
/*
 * The pool stores each distinct body once (see store.h). A new body is first built in scratch
 * space, as a "draft", without a route's prefix and without the fields of the netlink header that
 * differ from one message to the next. The draft is kept only if the pool has no equal body.
 */
#include <stdlib.h>

#include <linux/rtnetlink.h>

#include "state/store.h"

static size_t body_size(size_t message_len)
{
	return offsetof(struct body, message) + message_len;
}

static struct body **bucket_of(const struct pool *pool, const struct body *body)
{
	const uint64_t hash = hash_bytes(body->row, &body->message, body->message.nlmsg_len);

	return &pool->buckets[hash & (pool->nbuckets - 1)];
}

static bool are_equal(const struct body *a, const struct body *b)
{
	return a->row == b->row && a->is_listed == b->is_listed &&
	       a->message.nlmsg_len == b->message.nlmsg_len &&
	       !memcmp(&a->message, &b->message, a->message.nlmsg_len);
}

static void link_body(struct pool *pool, struct body *body)
{
	struct body **bucket = bucket_of(pool, body);

	body->next = *bucket;
	*bucket = body;
}

static int grow_buckets(struct pool *pool, struct srv6_error *err)
{
	const struct pool old = *pool;
	const size_t nbuckets = old.nbuckets ? 2 * old.nbuckets : 64;
	struct body **buckets = calloc(nbuckets, sizeof(void *));

	if (!buckets)
		return srv6_no_memory(err);
	pool->buckets = buckets;
	pool->nbuckets = nbuckets;
	for (size_t i = 0; i < old.nbuckets; i++) {
		for (struct body *body = old.buckets[i], *next; body; body = next) {
			next = body->next;
			link_body(pool, body);
		}
	}
	free(old.buckets);
	return 0;
}

static void strip_route(struct body *draft, const struct srv6_route *route)
{
	struct nlmsghdr *message = &draft->message;

	draft->prefix_offset = srv6_route_destination_offset(message);
	if (draft->prefix_offset)
		memset((char *)message + draft->prefix_offset, 0, srv6_family_bytes(route->family));
	((struct rtmsg *)NLMSG_DATA(message))->rtm_dst_len = 0;
}

/*
 * Returns the time at which the kernel listed a route that expires, or 0 for any other route. The
 * listing gives the remaining lifetime, which is of no use later without that time.
 */
static uint32_t time_of_listing(const struct srv6_change *found)
{
	if (!(found->route.has & SRV6_HAS_EXPIRES))
		return 0;
	/*
	 * A message that is not from a dump may already carry the time, in nlmsg_seq. Both a
	 * journal and this pool store it there.
	 */
	if (!(found->message->nlmsg_flags & NLM_F_MULTI) && found->message->nlmsg_seq)
		return found->message->nlmsg_seq;
	return (uint32_t)srv6_seconds() ?: 1;
}

static struct body *write_draft(struct pool *pool, const struct srv6_change *change,
				const struct nlmsghdr *message, bool is_listed)
{
	const size_t len = message ? message->nlmsg_len : NLMSG_HDRLEN + change->object->model_size;
	struct body *draft = pool->draft;

	if (body_size(len) > pool->draft_size) {
		draft = realloc(draft, body_size(len));
		if (!draft)
			return NULL;
		pool->draft = draft;
		pool->draft_size = body_size(len);
	}
	*draft = (struct body){ .row = srv6_object_row(change->object),
				.has_message = message != NULL,
				.is_listed = is_listed,
				.message = { len, message ? message->nlmsg_type : 0 } };
	memcpy(NLMSG_DATA(&draft->message), message ? NLMSG_DATA(message) : change->model,
	       len - NLMSG_HDRLEN);

	if (message && change->object == &srv6_route_object) {
		strip_route(draft, &change->route);
		draft->message.nlmsg_seq = is_listed ? time_of_listing(change) : 0;
	}
	return draft;
}

uint32_t pool_hash_key(const struct srv6_key *key)
{
	struct srv6_key rest = *key;

	rest.metric = 0;
	rest.aspect = SRV6_ITSELF;
	if (key->object == &srv6_route_object) {
		rest.len = 0;
		memset(rest.bytes, 0, sizeof(rest.bytes));
	}
	return hash_bytes(0, &rest, sizeof(rest));
}

/*
 * Allocates a permanent copy of the draft. This is not inlined, so that looking up an existing body
 * does not pay for the large stack frame that struct srv6_facts needs.
 */
static __attribute__((noinline)) struct body *keep_draft(const struct body *draft,
							 const struct srv6_change *change)
{
	const bool is_route = draft->has_message && change->object == &srv6_route_object;
	const struct srv6_key key = srv6_change_key(change);
	const size_t size = body_size(draft->message.nlmsg_len);
	const size_t key_offset = (size + _Alignof(struct srv6_key) - 1) &
				  -_Alignof(struct srv6_key);
	struct body *body = malloc(is_route ? size : key_offset + sizeof(key));
	struct srv6_facts facts;

	if (!body)
		return NULL;
	memcpy(body, draft, size);
	if (!is_route)
		body->key = memcpy((char *)body + key_offset, &key, sizeof(key));
	body->key_hash = pool_hash_key(&key);
	body->metric = key.metric;

	srv6_change_describe(change, &facts);
	body->maker = facts.maker;
	body->phase = facts.phase;
	body->is_notable = facts.is_notable;
	body->features = srv6_change_features(change);
	return body;
}

struct body *pool_add(struct pool *pool, const struct srv6_change *change,
		      const struct nlmsghdr *message, bool is_listed, struct srv6_error *err)
{
	struct body *draft, *body = NULL;

	if (pool->count == pool->nbuckets && grow_buckets(pool, err))
		return NULL;
	draft = write_draft(pool, change, message, is_listed);
	if (draft) {
		for (body = *bucket_of(pool, draft); body; body = body->next)
			if (are_equal(body, draft))
				return body;
		body = keep_draft(draft, change);
	}
	if (!body) {
		srv6_no_memory(err);
		return NULL;
	}
	link_body(pool, body);
	pool->count++;
	return body;
}

void pool_free(struct pool *pool)
{
	for (size_t i = 0; i < pool->nbuckets; i++) {
		for (struct body *body = pool->buckets[i], *next; body; body = next) {
			next = body->next;
			free(body);
		}
	}
	free(pool->buckets);
	free(pool->draft);
	*pool = (struct pool){};
}
