/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sends a scenario's flows untimed with the module's "inspect" probe, and passes each frame that
 * comes out to a callback.
 */
#ifndef MEASURE_INSPECTION_H
#define MEASURE_INSPECTION_H

#include "measure/instance.h"

/* A frame that the kernel transmitted after a packet of one flow was sent in. */
struct arrival {
	uint32_t flow;
	uint32_t place; /* its index among the frames that this one operation produced */
	/*
	 * This was the first packet after the route's cache was emptied. It is never set if the
	 * scenario's flows come from a list (see scenario_has_list()).
	 */
	bool is_cold;
	unsigned int ifindex;
	struct frame_view frame; /* empty if the operation did not have its expected outcome */
};

typedef int arrival_visitor(const struct arrival *arrival, void *arg, struct srv6_error *err);

struct inspection {
	uint32_t first, count; /* the range of flows to send */
	/*
	 * If true, an unexpected drop reaches `visit` as an empty frame. If false, the first such
	 * drop is an error that says where the packet was dropped.
	 */
	bool keeps_drops;
	arrival_visitor *visit; /* called for each frame that comes out; may be NULL */
	void *arg;
	/*
	 * Called after the last frame of each operation that had its expected outcome. `outcome` is
	 * the text that <srv6bench/abi.h> describes at struct srv6bench_arrival. May be NULL.
	 */
	int (*conclude)(uint32_t flow, const char *outcome, void *arg, struct srv6_error *err);
};

int inspection_run(struct instance *instance, const struct inspection *inspection,
		   struct srv6_error *err);
/*
 * Sends every flow, and appends the frames that come out to `output`, except for those with
 * `is_cold` set. Each frame's origin.number is the number of its flow.
 */
int inspection_collect(struct instance *instance, struct frame_list *output,
		       struct srv6_error *err);
/*
 * If the scenario has free_cpu=other, appends alloc_cpu= to a control line for the module, so that
 * the second CPU allocates the buffers.
 */
void inspection_append_alloc_cpu(const struct instance *instance, char line[CONTROL_LINE_BYTES]);

#endif
