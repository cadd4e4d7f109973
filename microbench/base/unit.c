// SPDX-License-Identifier: GPL-2.0-only
/* Defines the units that several kinds of measurement or machine share. */
#include "base/unit.h"

const struct unit unit_cycles = { "cycles", .is_real = true, .is_tsc = true };
const struct unit unit_instructions = { "instructions", .is_exact = true };
const struct unit unit_ticks = { "ticks" };
const struct unit unit_pps = { "pps", .is_real = true };
const struct unit unit_emulated_pps = { "emulated pps" };

const struct unit *const clock_units[] = { &unit_cycles, &unit_instructions, &unit_ticks, NULL };

const struct unit *unit_find(const struct unit *const *units, const char *name)
{
	for (; *units; units++)
		if (streq((*units)->name, name))
			return *units;
	return NULL;
}
