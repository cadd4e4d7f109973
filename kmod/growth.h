/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Measures how much the kernel's memory use grows while a run takes its samples. The kernel's
 * counters cover the whole machine and can be off by some pages, so growth does not prove a leak.
 * leaks.h has the exact test for leaks.
 */
#ifndef KMOD_GROWTH_H
#define KMOD_GROWTH_H

#include "run.h"

/* The size of the unreclaimable slab and the amount of free memory, both in pages. */
struct memory_use {
	long slab, free;
};

struct memory_use growth_begin(const struct run *run);
/* Adds the growth in memory use since `before` to the run's details. */
void growth_end(struct run *run, const struct memory_use *before);

#endif
