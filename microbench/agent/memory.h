/* SPDX-License-Identifier: GPL-2.0-only */
/* Measures the kinds of kernel memory that a routing table uses. */
#ifndef MICROBENCH_AGENT_MEMORY_H
#define MICROBENCH_AGENT_MEMORY_H

#include <stdint.h>

/*
 * Waits until the kernel has stopped freeing memory, and then returns the bytes in unreclaimable
 * slabs, vmalloc areas and per-CPU areas.
 */
int64_t memory_used_at_rest(void);

#endif
