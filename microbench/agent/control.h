/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Runs control-plane scenarios, which time adding, deleting, replacing or dumping routes or
 * nexthops through netlink.
 */
#ifndef AGENT_CONTROL_H
#define AGENT_CONTROL_H

#include "agent/runner.h"

extern const struct runner_kind control_runner;

#endif
