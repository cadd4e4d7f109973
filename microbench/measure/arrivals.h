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
 * The numbers of extra test packets (see scenario/cases.h) that were tried, by whether they should
 * be forwarded or dropped.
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
 * Sends and verifies the extra test packets (see scenario/cases.h) in `groups` that apply to the
 * job `timed`. They run in a new namespace, without the --setup command.
 */
int arrivals_verify_cases(struct machine *machine, const struct job *timed, enum case_group groups,
			  struct case_tally *tally, struct srv6_error *err);

#endif
