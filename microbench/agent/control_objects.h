/* SPDX-License-Identifier: GPL-2.0-only */
/* The routes or the nexthops of such a scenario, numbered in the order in which they are sent. */
#ifndef AGENT_CONTROL_OBJECTS_H
#define AGENT_CONTROL_OBJECTS_H

#include <srv6/nexthop.h>

#include "scenario/scenario.h"

/* What an object is at some moment. */
enum object_state {
	STATE_FIRST,
	STATE_REPLACED,
	STATE_ABSENT,
};

/* The objects before `boundary` are in one state, and the rest in another. */
struct table_state {
	size_t boundary;
	enum object_state before, rest;
};

struct control_objects {
	struct srv6_nl *nl;
	struct control_plan plan;
	int family;
	size_t count;
	struct table
		table; /* of the routes; empty for nexthops, whose ids count from FIRST_TIMED_ID */
	uint32_t *order; /* for each number, its place in that table or among those ids */
	uint32_t *numbers; /* the reverse */
	/* By state. That of an absent object is the selector that deletes it. */
	struct srv6_route routes[STATE_ABSENT + 1];
	struct srv6_nexthop nexthop;
};

/* The objects must start as zeroes. Free them also after a failure. */
int control_objects_make(struct control_objects *objects, struct srv6_nl *nl,
			 const struct scenario *scenario, struct srv6_error *err);
void control_objects_free(struct control_objects *objects);

/* A request that leaves the object in that state. Returns NULL on failure. */
struct nl_msg *control_objects_encode(struct control_objects *objects, size_t number,
				      enum srv6_verb verb, enum object_state state,
				      struct srv6_error *err);
/* Adds the first object and deletes it, by the library, which says why a kernel refuses. */
int control_objects_try(struct control_objects *objects, struct srv6_error *err);
/* Puts the object's prefix or id before an error. Returns -1. */
int control_objects_name(const struct control_objects *objects, size_t number,
			 struct srv6_error *err);
/* Reads them all back, and fails unless each is there once or not at all, and as it should be. */
int control_objects_verify(struct control_objects *objects, struct table_state wanted,
			   struct srv6_error *err);

#endif
