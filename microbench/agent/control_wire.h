/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sends the requests of a control-plane scenario on a raw netlink socket, so that only the system
 * call itself is timed.
 */
#ifndef AGENT_CONTROL_WIRE_H
#define AGENT_CONTROL_WIRE_H

#include "agent/control_objects.h"
#include "agent/meter.h"

/* One netlink request for each object, encoded in advance. A zeroed struct is an empty list. */
struct requests {
	struct srv6_messages messages;
	/* Where each request starts in `messages`, plus an entry for the end of the last. */
	size_t *offsets;
};

/* The time spent in one or more system calls. */
struct wire_time {
	uint64_t whole;
	/*
	 * The part of `whole` during which the CPU was running the deferred work of earlier
	 * requests, as the meter saw it.
	 */
	uint64_t overlap;
};

struct control_wire {
	int socket;
	struct control_objects *objects;
	struct meter meter;
	/* The number of requests that were sent again after the kernel gave ENOMEM. */
	uint64_t retries;

	/* The remaining members describe the dump that is in progress. */
	bool is_dumping;
	/* The time that the kernel took to make the next part, which is waiting to be received. */
	struct wire_time part_time;
	size_t dumped; /* the number of messages received so far */
	/* The number of messages in the first dump; every later dump must match. */
	size_t whole_dump;
};

int control_wire_open(struct control_wire *wire, struct control_objects *objects,
		      struct srv6_error *err);
/* Returns the median time of sending a no-op message, which is the overhead in each sample. */
uint32_t control_wire_overhead(const struct control_wire *wire);

int requests_make(struct requests *requests, struct control_objects *objects, enum srv6_verb verb,
		  enum object_state state, struct srv6_error *err);
void requests_free(struct requests *requests);
/*
 * Sends `count` requests, starting at `first`, in one system call, and adds the call's time to
 * *time.
 */
int control_wire_send(struct control_wire *wire, const struct requests *requests, size_t first,
		      size_t count, struct wire_time *time, struct srv6_error *err);

/*
 * Receives the next part of a dump, starting a new dump if none is in progress, and sets *time to
 * the time that the kernel took to make that part. Returns the number of objects in the part, which
 * is 0 if the part only ends the dump, or -1 on failure.
 */
int control_wire_dump(struct control_wire *wire, struct wire_time *time, struct srv6_error *err);

#endif
