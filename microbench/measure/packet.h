/* SPDX-License-Identifier: GPL-2.0-only */
/* What the kind of scenario files, the checks and the generators of load use of the packet kind. */
#ifndef MEASURE_PACKET_H
#define MEASURE_PACKET_H

#include "measure/instance.h"
#include "result/result.h"

/* Short, because a shared machine's speed changes within a second. */
#define PACKET_ROUND_SAMPLES 300
/* Every packet of a flow takes the same instructions, so more would only repeat them. */
#define PACKET_EXACT_SAMPLES 2000

/* A TCP socket acknowledges only some segments, in a pattern that repeats within so many. */
#define ACKNOWLEDGING_OPERATIONS 4

/* docs/formats.md explains these. */
struct packet_details {
	uint64_t forwarded, headroom;
	double flows, routes;
	const char *table, *table_hash;
};

/* As instance_time(), with the packet probe. */
int packet_time(struct instance *instance, struct round *round, struct answer *answer,
		struct srv6_error *err);
round_taker packet_take_round;
/* Verifies every flow, and times a few packets. The instance's first_round then has their counters. */
int packet_verify(struct instance *instance, struct srv6_error *err);
/* For each packet; absent in a kernel that has no tracepoints to count with. */
struct counters packet_counters(const struct probe_result *probe);
/* What a sample is of with gso= or burst=, or else "". */
const char *packet_train_text(const struct result *result);

#endif
