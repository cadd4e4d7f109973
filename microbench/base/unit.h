/* SPDX-License-Identifier: GPL-2.0-only */
/* The units of figures. Two figures can be compared only if they have the same one. */
#ifndef MICROBENCH_BASE_UNIT_H
#define MICROBENCH_BASE_UNIT_H

#include <srv6/util.h>

struct unit {
	const char *name;
	bool is_exact; /* the same work gives the same figure every time */
	bool is_real; /* it tells the speed of a real CPU */
	bool is_tsc; /* ticks of the time-stamp counter, whose rate a caption gives */
};

extern const struct unit unit_cycles, unit_instructions, unit_ticks, unit_pps, unit_emulated_pps;
/* Those that the module's clock may count. Like any list of units, it ends with NULL. */
extern const struct unit *const clock_units[];

/* Returns NULL if none has the name. */
const struct unit *unit_find(const struct unit *const *units, const char *name);

#endif
