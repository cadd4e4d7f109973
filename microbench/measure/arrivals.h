/* SPDX-License-Identifier: GPL-2.0-only */
/* The untimed passes of a packet scenario, which judge every byte that comes out. */
#ifndef MEASURE_ARRIVALS_H
#define MEASURE_ARRIVALS_H

#include "measure/instance.h"
#include "scenario/cases.h"

/* How many cases were tried. */
struct case_tally {
	unsigned int forwarded, dropped;
};

/* Sends each flow to a cold route and to a warm one. */
int arrivals_verify_flows(struct instance *instance, struct srv6_error *err);
/* Tries the spec's cases of those groups, in a namespace of their own, with no --setup. */
int arrivals_verify_cases(struct machine *machine, const struct spec *spec, enum case_group groups,
			  struct case_tally *tally, struct srv6_error *err);
/* Adds the CPU that allocates to a control line, if the scenario asks for another. */
void arrivals_append_alloc_cpu(const struct instance *instance, char line[CONTROL_LINE_BYTES]);

#endif
