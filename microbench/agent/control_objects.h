/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The routes or nexthops on which a control-plane scenario operates. Each object has a number,
 * which is its position in the order of sending.
 */
#ifndef AGENT_CONTROL_OBJECTS_H
#define AGENT_CONTROL_OBJECTS_H

#include <srv6/nexthop.h>

#include "scenario/scenario.h"

/* The state of an object in the kernel: as first added, after being replaced, or not there. */
enum object_state {
	STATE_FIRST,
	STATE_REPLACED,
	STATE_ABSENT,
};

/*
 * The expected state of all objects. Those numbered below `boundary` are in the state `before`, and
 * the others are in the state `rest`.
 */
struct table_state {
	size_t boundary;
	enum object_state before, rest;
};

struct control_objects {
	struct srv6_nl *nl;
	struct control_plan plan;
	int family;
	size_t count;
	struct table table; /* the routes' prefixes; empty for nexthops */
	/*
	 * Maps an object's number to its index in `table` or, for a nexthop, to its ID minus
	 * FIRST_TIMED_ID.
	 */
	uint32_t *order;
	uint32_t *numbers; /* the inverse of `order`: maps an index to the object's number */
	/*
	 * A template route for each enum object_state. The one for STATE_ABSENT is the selector
	 * that deletes a route.
	 */
	struct srv6_route routes[STATE_ABSENT + 1];
	struct srv6_nexthop nexthop;
};

/*
 * `objects` must be zeroed beforehand. Call control_objects_free() afterwards, even if this fails.
 */
int control_objects_make(struct control_objects *objects, struct srv6_nl *nl,
			 const struct scenario *scenario, struct srv6_error *err);
void control_objects_free(struct control_objects *objects);

/* Returns a new netlink request that puts the numbered object into `state`, or NULL on failure. */
struct nl_msg *control_objects_encode(struct control_objects *objects, size_t number,
				      enum srv6_verb verb, enum object_state state,
				      struct srv6_error *err);
/*
 * Adds the first object and deletes it again, as a test. It uses libsrv6's normal functions,
 * because they explain why a kernel refuses a request.
 */
int control_objects_try(struct control_objects *objects, struct srv6_error *err);
/* Prefixes the error in `err` with the object's route prefix or nexthop ID. Returns -1. */
int control_objects_name(const struct control_objects *objects, size_t number,
			 struct srv6_error *err);
/*
 * Reads all objects back from the kernel. Fails unless each one is absent, or present exactly once
 * with the right contents, as `wanted` says.
 */
int control_objects_verify(struct control_objects *objects, struct table_state wanted,
			   struct srv6_error *err);

#endif
