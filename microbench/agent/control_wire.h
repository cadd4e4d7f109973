/* SPDX-License-Identifier: GPL-2.0-only */
/* A bare netlink socket, with nothing but the system call inside each window. */
#ifndef AGENT_CONTROL_WIRE_H
#define AGENT_CONTROL_WIRE_H

#include "agent/control_objects.h"

/* A request for each object, made beforehand. Zeroes are an empty one. */
struct requests {
	struct srv6_messages messages;
	size_t *offsets; /* of each, and of the end */
};

struct control_wire {
	int socket;
	struct control_objects *objects;
	uint64_t retries; /* of requests for which the kernel had no memory at first */

	/* Of the dump that is under way. */
	bool is_dumping;
	uint32_t part_time; /* that the kernel took to make the part which is to be received next */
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
/* Sends so many in one system call, and gives their mean time. */
int control_wire_send(struct control_wire *wire, const struct requests *requests, size_t first,
		      size_t count, uint32_t *sample, struct srv6_error *err);

/*
 * Receives one part of a dump, which it starts if need be, and gives the mean time of its objects.
 * Returns 1, or 0 with no sample if the part is only the dump's end, or -1.
 */
int control_wire_dump(struct control_wire *wire, uint32_t *sample, struct srv6_error *err);

#endif
