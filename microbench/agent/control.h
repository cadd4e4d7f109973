/* SPDX-License-Identifier: GPL-2.0-only */
/* A scenario of the control plane: adding, deleting, replacing or dumping a table's objects. */
#ifndef AGENT_CONTROL_H
#define AGENT_CONTROL_H

#include "agent/runner.h"

extern const struct runner_kind control_runner;

#endif
