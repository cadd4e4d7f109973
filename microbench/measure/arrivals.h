/* SPDX-License-Identifier: GPL-2.0-only */
/* The untimed passes of a packet scenario, which judge every byte that comes out. */
#ifndef MEASURE_ARRIVALS_H
#define MEASURE_ARRIVALS_H

#include "measure/inspection.h"
#include "scenario/cases.h"

/* How many cases were tried. */
struct case_tally {
	unsigned int forwarded, dropped;
};

/* Fails unless it is what must come of its flow, by one of the paths that this may take. */
int arrivals_verify_one(const struct instance *instance, const struct arrival *arrival,
			struct srv6_error *err);
/* Sends every flow, and verifies what arrives. */
int arrivals_verify_flows(struct instance *instance, struct srv6_error *err);
/* Tries the spec's cases of those groups, in a namespace of their own, with no --setup. */
int arrivals_verify_cases(struct machine *machine, const struct job *timed, enum case_group groups,
			  struct case_tally *tally, struct srv6_error *err);

#endif
