/* SPDX-License-Identifier: GPL-2.0-only */
/* The units of measured figures. Two figures can be compared only if their unit is the same. */
#ifndef MICROBENCH_BASE_UNIT_H
#define MICROBENCH_BASE_UNIT_H

#include <srv6/util.h>

struct unit {
	const char *name;
	bool is_exact; /* the same work gives the same figure every time */
	bool is_real; /* it reflects the speed of a real CPU, not of an emulator */
	/* The unit is a tick of the time-stamp counter (TSC), so reports state the TSC's rate. */
	bool is_tsc;
};

extern const struct unit unit_cycles, unit_instructions, unit_ticks, unit_pps, unit_emulated_pps;
/* The units that the kernel module's clock may count in. Every list of units ends with NULL. */
extern const struct unit *const clock_units[];

/* Returns the unit in the list that has this name, or NULL. */
const struct unit *unit_find(const struct unit *const *units, const char *name);

#endif
