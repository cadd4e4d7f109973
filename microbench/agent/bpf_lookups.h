/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Runs look-up scenarios that have path=bpf, by timing bpf_fib_lookup(). The results have the same
 * form as those of the module's fib4 and fib6 probes.
 */
#ifndef AGENT_BPF_LOOKUPS_H
#define AGENT_BPF_LOOKUPS_H

#include "agent/runner.h"

extern const struct runner_kind bpf_lookups_runner;

#endif
