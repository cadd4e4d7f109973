/* SPDX-License-Identifier: GPL-2.0-only */
/* `srv6ctl doctor`, in a scenario's namespace. */
#ifndef AGENT_DOCTOR_H
#define AGENT_DOCTOR_H

#include "agent/netns.h"

/* Returns a new text in which each fault starts a line, or NULL. */
char *doctor_examine(const struct netns *netns, struct srv6_error *err);

#endif
