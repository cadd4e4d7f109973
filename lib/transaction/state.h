/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A state is a copy of some of the kernel's objects, which notifications keep up to date. It is a
 * struct steps.
 *
 * A place can hold several routes, of which packets take the first. In IPv6 each path of a
 * multipath route is a route of its own, a "sibling" of the others, and may be another program's.
 * So a state has each apart.
 */
#ifndef LIB_TRANSACTION_STATE_H
#define LIB_TRANSACTION_STATE_H

#include "steps.h"

/* A visitor for a dump, whose argument is the state. */
srv6_change_visitor state_add;

/* A notification of one sibling lists them all. This says which of them are not to be taken. */
struct sibling_filter {
	bool (*rejects)(const struct srv6_change *sibling, const void *arg);
	const void *arg;
};

/* Does to the state, which has an index, what the kernel did. The filter may be NULL. */
int state_follow(struct steps *state, const struct srv6_change *news,
		 const struct sibling_filter *filter, struct srv6_error *err);

/* Whether two routes of one place are the same one to the kernel, which would not hold both. */
bool state_same_route(const struct srv6_route *a, const struct srv6_route *b);

/* The routes of one place, in the kernel's order. Zeroed, it is empty. */
struct place {
	size_t count, size;
	struct occupant {
		struct step *step; /* lasts until the state next grows */
		struct occupant *partner; /* NULL; for the caller, who pairs two places */
	} * all;
};

#define for_each_occupant(at, place)                \
	for (struct occupant * (at) = (place)->all; \
	     (place)->count && (at) < (place)->all + (place)->count; (at)++)

int place_gather(struct place *place, const struct steps *state, const struct srv6_key *key,
		 struct srv6_error *err);
void place_free(struct place *place);

#endif
