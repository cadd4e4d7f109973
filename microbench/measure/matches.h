/* SPDX-License-Identifier: GPL-2.0-only */
/* The untimed pass of a look-up scenario: every address must find its longest prefix. */
#ifndef MEASURE_MATCHES_H
#define MEASURE_MATCHES_H

#include "measure/instance.h"

/* Also warms each address, and sets instance->verified and instance->hits. */
int matches_verify(struct instance *instance, struct srv6_error *err);
/* Starts a control line for the job's look-ups. */
void matches_begin_line(const struct job *job, char line[CONTROL_LINE_BYTES]);

#endif
