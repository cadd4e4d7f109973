/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The parts of the packet measurement (packet.c) that scenario files, the checks and the traffic
 * generators also use.
 */
#ifndef MEASURE_PACKET_H
#define MEASURE_PACKET_H

#include "measure/instance.h"
#include "result/result.h"

/*
 * A round is kept short, because the speed of a shared machine changes within a second, and rounds
 * that are compared must see the same speed.
 */
#define PACKET_ROUND_SAMPLES 300
/*
 * The default number of samples when instructions are counted. Every packet of a flow takes the
 * same instructions, so more samples would add nothing.
 */
#define PACKET_EXACT_SAMPLES 2000

/*
 * A TCP socket acknowledges only some segments, in a pattern that repeats within this many
 * operations.
 */
#define ACKNOWLEDGING_OPERATIONS 4

/* The `details` of a packet result. docs/formats.md explains the members. */
struct packet_details {
	uint64_t forwarded, headroom;
	double flows, routes;
	const char *table, *table_hash;
};

/*
 * Times a round with the module's "packet" probe. As with instance_time(), the caller must verify
 * the answer and release it.
 */
int packet_time(struct instance *instance, struct round *round, struct answer *answer,
		struct srv6_error *err);
round_taker packet_take_round;
/* Verifies every flow, and times a few packets so that instance->first_round has their counters. */
int packet_verify(struct instance *instance, struct srv6_error *err);
/* Returns the counters per packet. They are NAN if the kernel has no tracepoints to count with. */
struct counters packet_counters(const struct probe_result *probe);
/* Returns a phrase that says what one sample covers with gso= or burst=, or "" without them. */
const char *packet_train_text(const struct result *result);

#endif
