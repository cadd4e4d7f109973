/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Measures for how many cycles a CPU was busy, using the cycle counter and the kernel's accounting
 * of idle time.
 */
#ifndef MICROBENCH_AGENT_BUSY_H
#define MICROBENCH_AGENT_BUSY_H

#include <srv6/util.h>

struct busy {
	int cpu;
	double seconds, idle;
	uint64_t clock;
};

void busy_begin(struct busy *since, int cpu);
/*
 * Returns the cycles for which the CPU was busy since busy_begin(), or 0 on an architecture where
 * user space has no cycle counter.
 */
double busy_end(const struct busy *since);
/*
 * Returns the cycle counter's rate in kHz, or 0 if there is no counter. It takes a tenth of a
 * second.
 */
uint32_t busy_clock_khz(void);
/* Returns true if the CPU is emulated by QEMU (TCG), whose counter does not count real cycles. */
bool busy_is_emulated(void);

#endif
