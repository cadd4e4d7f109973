/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs the checks of `srv6ctl doctor` in a scenario's namespace. */
#ifndef AGENT_DOCTOR_H
#define AGENT_DOCTOR_H

#include "agent/netns.h"

/*
 * Returns the faults found, each preceded by a newline, as a string that the caller frees. Returns
 * NULL on failure.
 */
char *doctor_examine(const struct netns *netns, struct srv6_error *err);

#endif
