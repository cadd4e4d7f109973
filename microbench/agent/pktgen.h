/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's pktgen, feeding a stage through veth. */
#ifndef MICROBENCH_AGENT_PKTGEN_H
#define MICROBENCH_AGENT_PKTGEN_H

#include "agent/stage.h"

/* One trial of the request's pps, seconds, cpu and forward_cpu. Answers as the load probe does. */
json_t *pktgen_offer(struct stage *stage, const json_t *request, struct srv6_error *err);

#endif
