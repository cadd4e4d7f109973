/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Changes packed end to end. A route or a nexthop is kept as its netlink message, which is a
 * thirtieth of the model's size and ready to be sent.
 */
#ifndef LIB_PLAN_STEPS_H
#define LIB_PLAN_STEPS_H

#include <srv6/change.h>

enum step_state {
	STEP_PENDING,
	STEP_DONE,
	STEP_FAILED,
	STEP_AGAIN
};

struct step {
	uint32_t line; /* 0 if none asked for it */
	uint32_t next; /* in its bucket of the index */
	uint8_t object, verb, features, state;
	struct nlmsghdr message; /* or only a length, before the model's own bytes */
};

/* A route's table and prefix, or with no family, a nexthop's id. */
struct step_key {
	uint32_t number;
	uint16_t family, len;
	uint8_t bytes[16];
};

struct steps {
	char *bytes;
	size_t used, size, count;
	uint32_t *buckets; /* NULL until steps_index() */
	size_t nbuckets;
};

#define for_each_step(at, steps) \
	for (struct step * (at) = steps_after(steps, NULL); (at); (at) = steps_after(steps, at))
#define for_each_step_at(at, steps, key)                              \
	for (struct step * (at) = steps_find(steps, key, NULL); (at); \
	     (at) = steps_find(steps, key, at))

/* These return NULL on failure. Each drops the index, and may move all the steps. */
struct step *steps_add(struct steps *steps, const struct srv6_change *change, uint32_t line,
		       struct srv6_error *err);
struct step *steps_add_message(struct steps *steps, enum srv6_object object, enum srv6_verb verb,
			       const struct nlmsghdr *message, struct srv6_error *err);
struct step *steps_copy(struct steps *steps, const struct step *step, struct srv6_error *err);
void steps_free(struct steps *steps);

int step_unpack(const struct step *step, struct srv6_change *change, struct srv6_error *err);
/* With NULL, the first. */
struct step *steps_after(const struct steps *steps, const struct step *step);
/* A step's tag is never 0. */
uint32_t steps_tag(const struct steps *steps, const struct step *step);
struct step *steps_tagged(const struct steps *steps, uint32_t tag);

struct step_key step_key(const struct step *step);
struct step_key route_key(const struct srv6_route *route);
int steps_index(struct steps *steps, struct srv6_error *err);
/* The steps that have a key, last first. Needs the index. */
struct step *steps_find(const struct steps *steps, const struct step_key *key,
			const struct step *after);
struct step *steps_nexthop(const struct steps *steps, uint32_t id);

#endif
