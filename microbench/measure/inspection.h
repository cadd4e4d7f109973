/* SPDX-License-Identifier: GPL-2.0-only */
/* Sending a scenario's flows untimed, with the module's inspect probe, and seeing what comes out. */
#ifndef MEASURE_INSPECTION_H
#define MEASURE_INSPECTION_H

#include "measure/instance.h"

struct arrival {
	uint32_t flow;
	uint32_t place; /* in its train */
	bool is_cold; /* it met a route with nothing cached; never so of a list */
	unsigned int ifindex;
	struct frame_view frame; /* empty if the packet was dropped */
};

typedef int arrival_visitor(const struct arrival *arrival, void *arg, struct srv6_error *err);

struct inspection {
	uint32_t first, count; /* of the flows */
	bool keeps_drops; /* and else the first is an error, which says where it happened */
	arrival_visitor *visit; /* may be NULL */
	void *arg;
};

int inspection_run(struct instance *instance, const struct inspection *inspection,
		   struct srv6_error *err);
/* Adds every frame that comes out of a warm route to the list. */
int inspection_collect(struct instance *instance, struct frame_list *output,
		       struct srv6_error *err);
/* Adds the CPU that allocates to a control line, if the scenario asks for another. */
void inspection_append_alloc_cpu(const struct instance *instance, char line[CONTROL_LINE_BYTES]);

#endif
