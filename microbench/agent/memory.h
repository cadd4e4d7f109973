/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's memory, as far as a routing table takes it. */
#ifndef MICROBENCH_AGENT_MEMORY_H
#define MICROBENCH_AGENT_MEMORY_H

#include <stdint.h>

/* Bytes in unreclaimable slabs, vmalloc and per-CPU areas, once what is being freed has gone. */
int64_t memory_used_at_rest(void);

#endif
