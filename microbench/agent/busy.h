/* SPDX-License-Identifier: GPL-2.0-only */
/* How much of the cycle counter's time a CPU was at work, by the kernel's accounting. */
#ifndef MICROBENCH_AGENT_BUSY_H
#define MICROBENCH_AGENT_BUSY_H

#include <srv6/util.h>

struct busy {
	int cpu;
	double seconds, idle;
	uint64_t clock;
};

void busy_begin(struct busy *since, int cpu);
/* 0 where user space has no cycle counter. */
double busy_end(const struct busy *since);
/* The rate of that counter, or 0. Takes a tenth of a second. */
uint32_t busy_clock_khz(void);
/* Whether the CPU is QEMU's emulation, whose counter does not count cycles. */
bool busy_is_emulated(void);

#endif
