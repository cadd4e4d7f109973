// SPDX-License-Identifier: GPL-2.0-only
#include "steps.h"

#define NHA_ID 1
#define MAX_BYTES ((size_t)UINT32_MAX / 2 * NLMSG_ALIGNTO)

static size_t step_size(const struct nlmsghdr *message)
{
	return offsetof(struct step, message) + NLMSG_ALIGN(message->nlmsg_len);
}

/* The rest have no message that can hold them. */
static bool has_message(enum srv6_object object, enum srv6_verb verb)
{
	return object <= SRV6_OBJECT_NEXTHOP && verb != SRV6_FLUSH;
}

static struct step *append(struct steps *steps, const struct step *head, const void *payload,
			   struct srv6_error *err)
{
	const size_t size = step_size(&head->message);
	struct step *step;

	if (steps->used + size > steps->size) {
		const size_t larger = 2 * (steps->used + size);
		char *bytes = steps->used < MAX_BYTES ? realloc(steps->bytes, larger) : NULL;

		if (!bytes) {
			srv6_no_memory(err);
			return NULL;
		}
		steps->bytes = bytes;
		steps->size = larger;
	}
	step = (void *)(steps->bytes + steps->used);
	*step = *head;
	memcpy(step + 1, payload, head->message.nlmsg_len - NLMSG_HDRLEN);
	steps->used += size;
	steps->count++;
	free(steps->buckets);
	steps->buckets = NULL;
	return step;
}

struct step *steps_copy(struct steps *steps, const struct step *step, struct srv6_error *err)
{
	return append(steps, step, step + 1, err);
}

struct step *steps_add_message(struct steps *steps, enum srv6_object object, enum srv6_verb verb,
			       const struct nlmsghdr *message, struct srv6_error *err)
{
	return append(steps, &(struct step){ .object = object, .verb = verb, .message = *message },
		      message + 1, err);
}

static size_t model_size(const struct srv6_change *change)
{
	switch (change->object) {
	case SRV6_OBJECT_ROUTE:
		return offsetof(struct srv6_route, paths) +
		       change->route.npaths * sizeof(struct srv6_path);
	case SRV6_OBJECT_NEXTHOP:
		return sizeof(change->nexthop);
	case SRV6_OBJECT_TUNSRC:
		return sizeof(change->tunsrc);
	case SRV6_OBJECT_HMAC:
		return sizeof(change->key);
	default:
		return sizeof(change->device);
	}
}

struct step *steps_add(struct steps *steps, const struct srv6_change *change, uint32_t line,
		       struct srv6_error *err)
{
	struct step head = { line, 0, change->object, change->verb, srv6_change_features(change) },
		    *step;
	struct nl_msg *request;

	if (!has_message(change->object, change->verb)) {
		head.message.nlmsg_len = NLMSG_HDRLEN + model_size(change);
		return append(steps, &head, &change->route, err);
	}
	request = change->object == SRV6_OBJECT_ROUTE ?
			  srv6_route_encode(&change->route, change->verb, err) :
			  srv6_nexthop_encode(&change->nexthop, change->verb, err);
	if (!request)
		return NULL;
	head.message = *nlmsg_hdr(request);
	step = append(steps, &head, nlmsg_data(nlmsg_hdr(request)), err);
	nlmsg_free(request);
	return step;
}

void steps_free(struct steps *steps)
{
	free(steps->bytes);
	free(steps->buckets);
	*steps = (struct steps){};
}

/* A request to delete has wildcards for what its words left out. */
static void restore_wildcards(struct srv6_route *route)
{
	route->has &= ~((route->type ? 0 : SRV6_HAS_TYPE) | (route->proto ? 0 : SRV6_HAS_PROTO) |
			(route->scope != RT_SCOPE_NOWHERE ? 0 : SRV6_HAS_SCOPE));
	route->type = route->type ?: RTN_UNICAST;
	route->scope = route->has & SRV6_HAS_SCOPE ? route->scope : RT_SCOPE_UNIVERSE;
}

int step_unpack(const struct step *step, struct srv6_change *change, struct srv6_error *err)
{
	change->object = step->object;
	change->verb = step->verb;
	if (!has_message(step->object, step->verb)) {
		memcpy(&change->route, step + 1, step->message.nlmsg_len - NLMSG_HDRLEN);
		return 0;
	}
	if (step->object == SRV6_OBJECT_NEXTHOP)
		return srv6_nexthop_decode(&step->message, &change->nexthop, err);
	if (srv6_route_decode(&step->message, &change->route, err))
		return -1;
	if (step->message.nlmsg_type == RTM_DELROUTE)
		restore_wildcards(&change->route);
	return 0;
}

struct step *steps_after(const struct steps *steps, const struct step *step)
{
	const size_t at = step ? (const char *)step - steps->bytes + step_size(&step->message) : 0;

	return at < steps->used ? (void *)(steps->bytes + at) : NULL;
}

uint32_t steps_tag(const struct steps *steps, const struct step *step)
{
	return ((const char *)step - steps->bytes) / NLMSG_ALIGNTO + 1;
}

struct step *steps_tagged(const struct steps *steps, uint32_t tag)
{
	return tag ? (void *)(steps->bytes + (size_t)(tag - 1) * NLMSG_ALIGNTO) : NULL;
}

struct step_key route_key(const struct srv6_route *route)
{
	struct step_key key = { route->table, route->family, route->dst.len };

	memcpy(key.bytes, route->dst.addr.bytes, sizeof(key.bytes));
	return key;
}

struct step_key step_key(const struct step *step)
{
	const struct rtmsg *header = (const void *)(step + 1);
	const bool route = step->object == SRV6_OBJECT_ROUTE;
	struct step_key key = {};
	const struct nlattr *attr;
	int left;

	if (route) {
		key.family = header->rtm_family;
		key.len = header->rtm_dst_len;
	}
	nlmsg_for_each_attr(attr, &step->message, route ? (int)sizeof(*header) : 8, left) {
		if (attr->nla_type == (route ? RTA_TABLE : NHA_ID))
			key.number = *(const uint32_t *)(attr + 1);
		else if (route && attr->nla_type == RTA_DST)
			memcpy(key.bytes, attr + 1, srv6_family_bytes(key.family));
	}
	return key;
}

static uint32_t *bucket(const struct steps *steps, const struct step_key *key)
{
	uint64_t words[sizeof(*key) / sizeof(uint64_t)], hash = 0;

	memcpy(words, key, sizeof(words));
	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		hash = (hash ^ words[i]) * 0x9e3779b97f4a7c15;
		hash ^= hash >> 32;
	}
	return &steps->buckets[hash % steps->nbuckets];
}

int steps_index(struct steps *steps, struct srv6_error *err)
{
	if (steps->buckets)
		return 0;
	steps->nbuckets = 2 * steps->count + 1;
	steps->buckets = calloc(steps->nbuckets, sizeof(*steps->buckets));
	if (!steps->buckets)
		return srv6_no_memory(err);
	for_each_step(step, steps) {
		if (has_message(step->object, step->verb)) {
			const struct step_key key = step_key(step);
			uint32_t *first = bucket(steps, &key);

			step->next = *first;
			*first = steps_tag(steps, step);
		}
	}
	return 0;
}

struct step *steps_find(const struct steps *steps, const struct step_key *key,
			const struct step *after)
{
	struct step *step = steps_tagged(steps, after ? after->next : *bucket(steps, key));

	for (; step; step = steps_tagged(steps, step->next)) {
		const struct step_key other = step_key(step);

		if (!memcmp(key, &other, sizeof(other)))
			break;
	}
	return step;
}

struct step *steps_nexthop(const struct steps *steps, uint32_t id)
{
	return steps_find(steps, &(struct step_key){ id }, NULL);
}
