/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The untimed verification of a packet scenario: it sends packets, and compares every byte that the
 * kernel forwards with what is expected.
 */
#ifndef MEASURE_ARRIVALS_H
#define MEASURE_ARRIVALS_H

#include "measure/inspection.h"
#include "scenario/cases.h"

/*
 * How many extra test packets (see scenario/cases.h) were sent: those that should be forwarded, and
 * those that should be dropped.
 */
struct case_tally {
	unsigned int forwarded, dropped;
};

/*
 * Fails unless the frame that came out is the one expected for its flow. With ecmp=, it may have
 * taken any of the paths.
 */
int arrivals_verify_one(const struct instance *instance, const struct arrival *arrival,
			struct srv6_error *err);
/* Sends every flow of the scenario, and verifies the frames that come out. */
int arrivals_verify_flows(struct instance *instance, struct srv6_error *err);
/*
 * Sends and verifies the extra test packets (see scenario/cases.h) that are in `groups` and apply
 * to the scenario of `timed`. They are sent in a new namespace, in which the --setup command has
 * not run.
 */
int arrivals_verify_cases(struct machine *machine, const struct job *timed, enum case_group groups,
			  struct case_tally *tally, struct srv6_error *err);

#endif
