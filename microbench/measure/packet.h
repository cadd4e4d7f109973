/* SPDX-License-Identifier: GPL-2.0-only */
/* What the checks and the generators of load use of the packet kind. */
#ifndef MEASURE_PACKET_H
#define MEASURE_PACKET_H

#include "measure/instance.h"
#include "result/result.h"

/* docs/formats.md explains these. */
struct packet_details {
	uint64_t forwarded, headroom;
};

round_taker packet_take_round;
/* Verifies every flow, and times a few packets. The instance's first_round then has their counters. */
int packet_verify(struct instance *instance, struct srv6_error *err);
/* For each packet; absent in a kernel that has no tracepoints to count with. */
struct counters packet_counters(const struct probe_result *probe);
/* Runs the module's guard probe, which looks for a write outside the buffer at every headroom. */
int packet_guard(const struct instance *instance, struct probe_result *result,
		 struct srv6_error *err);

#endif
