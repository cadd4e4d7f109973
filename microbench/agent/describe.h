/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Describes the running kernel and its CPU, for the environment that is recorded with each result.
 */
#ifndef AGENT_DESCRIBE_H
#define AGENT_DESCRIBE_H

#include "protocol/messages.h"

/* Fills in the description, except for the members that the lab adds (see messages.h). */
void describe_machine(struct machine_description *description);

#endif
