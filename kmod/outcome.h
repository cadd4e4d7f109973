/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Checks what happens to the packets of an operation: which frames reach the sinks, what a socket
 * receives, and whether a packet is dropped. frame->outcome says which result is expected.
 *
 * Usually the result is known when the timed window ends. If a packet has gone into a veth's
 * backlog, a queue or a socket, the operation waits for the result after the window.
 */
#ifndef KMOD_OUTCOME_H
#define KMOD_OUTCOME_H

#include "counters.h"
#include "sink.h"
#include "sockets.h"

/* What has been seen of the current operation's packets so far. */
struct sightings {
	/* The operation's own packets that reached a sink; fragments count as one packet. */
	u32 packets;
	u32 answers; /* other packets that the kernel generated, such as ICMP errors */
	u32 bytes; /* the total length of the expected frames: the forwarded ones, or the replies */
	/* The code that dropped the packet; set only while counters are attached. */
	const void *dropped_in;
	const char *drop_reason; /* the name of the drop reason; NULL if the kernel gives none */
};

struct outcome {
	struct traffic *traffic;
	struct sockets *sockets;
	struct sink_arrival arrival;
	struct sightings seen;

	struct counters *counters; /* NULL unless tracepoints are attached */
	/* Give up quickly on a late packet, instead of waiting for the timeout. */
	bool is_impatient;
	/*
	 * Called with each expected frame that reaches a sink. It is NULL while samples are timed.
	 */
	sink_inspector *inspect;
	void *inspect_arg;
	spinlock_t inspect_lock; /* protects `inspect`, since a frame may arrive on any CPU */
	/*
	 * If this is not NULL, the next kernel-generated frame that reaches a sink is copied here,
	 * and the pointer is then set to NULL.
	 */
	struct frame *catch;
	/* The namespace and ifindex of the sink that the caught frame reached. */
	struct net *caught_in;
	int caught_on;
};

/*
 * These two start and stop watching the sinks. Call them on the run's CPU, before and after all
 * other functions here.
 */
void outcome_watch(struct outcome *outcome, struct traffic *traffic, struct sockets *sockets);
void outcome_stop_watching(struct outcome *outcome);
void outcome_set_inspector(struct outcome *outcome, sink_inspector *inspect, void *arg);

/*
 * An operation calls these two before and after its timed window. If `err` is not 0, outcome_end()
 * returns it. Otherwise it waits for the outcome. If the expected outcome does not happen, it
 * returns -ENOLINK without recording an error message.
 */
void outcome_begin(struct outcome *outcome);
int outcome_end(struct outcome *outcome, int err);

/* The state of one wait in outcome_pause(). Initialise it to zero. */
struct wait {
	ktime_t since;
	u32 pauses;
	bool is_long;
};

/*
 * Lets other work run for a moment. Returns false if the wait has timed out or should be abandoned.
 * It may sleep, so call it only after run_leave_poll().
 */
bool outcome_pause(struct outcome *outcome, struct wait *wait);

/*
 * The remaining functions describe the latest operation. This one returns the bytes that the
 * operation sent through the sinks.
 */
u32 outcome_bytes(const struct outcome *outcome);
/* Writes the text of the record that marks the operation's end; see struct srv6bench_arrival. */
void outcome_name(const struct outcome *outcome, char *text, size_t size);
/*
 * Writes a clause for an error message, which says what happened instead of the expected outcome.
 */
void outcome_describe(const struct outcome *outcome, char *text, size_t size);

#endif
