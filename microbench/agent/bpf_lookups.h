/* SPDX-License-Identifier: GPL-2.0-only */
/* A look-up scenario with path=bpf. It answers as the module's look-up probes do. */
#ifndef AGENT_BPF_LOOKUPS_H
#define AGENT_BPF_LOOKUPS_H

#include "agent/runner.h"

extern const struct runner_kind bpf_lookups_runner;

#endif
