/* SPDX-License-Identifier: GPL-2.0-only */
/* A bare netlink socket, with nothing but the system call inside each window. */
#ifndef AGENT_CONTROL_WIRE_H
#define AGENT_CONTROL_WIRE_H

#include "agent/control_objects.h"
#include "agent/meter.h"

/* A request for each object, made beforehand. Zeroes are an empty one. */
struct requests {
	struct srv6_messages messages;
	size_t *offsets; /* of each, and of the end */
};

/* The time in one or more system calls. */
struct wire_time {
	uint64_t whole;
	/* The part in which the meter has seen the deferred work of earlier requests run. */
	uint64_t overlap;
};

struct control_wire {
	int socket;
	struct control_objects *objects;
	struct meter meter;
	uint64_t retries; /* of requests for which the kernel had no memory at first */

	/* Of the dump that is under way. */
	bool is_dumping;
	struct wire_time
		part_time; /* that the kernel took to make the part which is to be received next */
	size_t dumped; /* messages so far */
	size_t whole_dump; /* messages in the first dump, which every other must have too */
};

int control_wire_open(struct control_wire *wire, struct control_objects *objects,
		      struct srv6_error *err);
/* The median time of a send that does nothing. */
uint32_t control_wire_overhead(const struct control_wire *wire);

int requests_make(struct requests *requests, struct control_objects *objects, enum srv6_verb verb,
		  enum object_state state, struct srv6_error *err);
void requests_free(struct requests *requests);
/* Sends so many in one system call, and adds its time. */
int control_wire_send(struct control_wire *wire, const struct requests *requests, size_t first,
		      size_t count, struct wire_time *time, struct srv6_error *err);

/*
 * Receives one part of a dump, which it starts if need be, and gives the time that it took to make.
 * Returns the number of its objects, which is 0 if the part is only the dump's end, or -1.
 */
int control_wire_dump(struct control_wire *wire, struct wire_time *time, struct srv6_error *err);

#endif
