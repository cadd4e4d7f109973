/* SPDX-License-Identifier: GPL-2.0-only */
/* The untimed verification of a look-up scenario: every address must match its longest prefix. */
#ifndef MEASURE_MATCHES_H
#define MEASURE_MATCHES_H

#include "measure/instance.h"

/*
 * Looks up and verifies every address, which also warms the caches. Sets instance->verified and
 * instance->hits.
 */
int matches_verify(struct instance *instance, struct srv6_error *err);
/* Writes the start of the module's control line for the job's look-ups. */
void matches_begin_line(const struct job *job, char line[CONTROL_LINE_BYTES]);

#endif
