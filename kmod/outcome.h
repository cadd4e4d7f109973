/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What comes of an operation: the frames that reach sinks, the payload that a socket receives, and a
 * drop. Each frame says which of these is right for it.
 *
 * Most outcomes are complete when the window closes. If a packet has gone into a veth's backlog, a
 * queue or a socket, the operation goes on after its window, until the outcome is there.
 */
#ifndef KMOD_OUTCOME_H
#define KMOD_OUTCOME_H

#include "counters.h"
#include "sink.h"
#include "sockets.h"

struct sightings {
	u32 packets; /* the operation's own; the fragments of one packet count as one */
	u32 answers; /* other packets, which the kernel has made */
	u32 bytes; /* of the frames that the outcome is about */
	const void *dropped_in; /* known only while counters are attached */
	const char *drop_reason; /* NULL if the kernel names none */
};

struct outcome {
	struct traffic *traffic;
	struct sockets *sockets;
	struct sink_arrival arrival;
	struct sightings seen;

	struct counters *counters; /* NULL unless tracepoints are attached */
	bool is_impatient; /* it does not wait for a packet that is late */
	/* It is shown the frames that the outcome is about; NULL in a timed pass. */
	sink_inspector *inspect;
	void *inspect_arg;
	spinlock_t inspect_lock; /* since a frame may arrive on any CPU */
	/* If set, it gets a copy of the next frame that the kernel makes, and is then cleared. */
	struct frame *catch;
	struct net *caught_in; /* the namespace and the index of that frame's sink */
	int caught_on;
};

/* The first and the last call, on the run's CPU. */
void outcome_watch(struct outcome *outcome, struct traffic *traffic, struct sockets *sockets);
void outcome_stop_watching(struct outcome *outcome);
void outcome_set_inspector(struct outcome *outcome, sink_inspector *inspect, void *arg);

/*
 * These two are called around a window, within the operation. The second passes on the operation's
 * error. Otherwise it waits for the outcome, and returns -ENOLINK with no reason if that is wrong.
 */
void outcome_begin(struct outcome *outcome);
int outcome_end(struct outcome *outcome, int err);

/* It starts as zeroes. */
struct wait {
	ktime_t since;
	u32 pauses;
	bool is_long;
};

/* Outside the poll: lets other work run for a moment. Returns false if it is time to give up. */
bool outcome_pause(struct outcome *outcome, struct wait *wait);

/* The rest is about the latest operation. These are the bytes that it sent through sinks. */
u32 outcome_bytes(const struct outcome *outcome);
/* The text of its record; see abi.h. */
void outcome_name(const struct outcome *outcome, char *text, size_t size);
/* A clause that says how it went wrong. */
void outcome_describe(const struct outcome *outcome, char *text, size_t size);

#endif
