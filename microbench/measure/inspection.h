/* SPDX-License-Identifier: GPL-2.0-only */
/* Sending a scenario's flows untimed, with the module's inspect probe, and seeing what comes out. */
#ifndef MEASURE_INSPECTION_H
#define MEASURE_INSPECTION_H

#include "measure/instance.h"

struct arrival {
	uint32_t flow;
	uint32_t place; /* among the frames that come of its operation */
	bool is_cold; /* it met a route with nothing cached; never so of a list */
	unsigned int ifindex;
	struct frame_view frame; /* empty if the outcome was wrong */
};

typedef int arrival_visitor(const struct arrival *arrival, void *arg, struct srv6_error *err);

struct inspection {
	uint32_t first, count; /* of the flows */
	bool keeps_drops; /* and else the first is an error, which says where it happened */
	arrival_visitor *visit; /* may be NULL */
	void *arg;
	/* It follows the frames of each operation that had its outcome, with the text of abi.h. May be NULL. */
	int (*conclude)(uint32_t flow, const char *outcome, void *arg, struct srv6_error *err);
};

int inspection_run(struct instance *instance, const struct inspection *inspection,
		   struct srv6_error *err);
/* Adds every frame that comes out of a warm route to the list. Its origin's number is its flow. */
int inspection_collect(struct instance *instance, struct frame_list *output,
		       struct srv6_error *err);
/* Adds the CPU that allocates to a control line, if the scenario asks for another. */
void inspection_append_alloc_cpu(const struct instance *instance, char line[CONTROL_LINE_BYTES]);

#endif
