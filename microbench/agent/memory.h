/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's memory, as far as a routing table takes it. */
#ifndef MICROBENCH_AGENT_MEMORY_H
#define MICROBENCH_AGENT_MEMORY_H

#include <stdint.h>

/* Bytes in unreclaimable slabs, vmalloc and per-CPU areas. */
int64_t memory_used(void);
/* The same, once what is being freed, such as an earlier table, has gone. */
int64_t memory_used_at_rest(void);

#endif
