/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How the kernel's use of memory grows while a run takes its samples. The counters are the whole
 * machine's, and they lag by some pages, so a growth is no proof of a leak. leaks.h has that test.
 */
#ifndef KMOD_GROWTH_H
#define KMOD_GROWTH_H

#include "run.h"

/* In pages. */
struct memory_use {
	long slab, free;
};

struct memory_use growth_begin(const struct run *run);
/* Adds the growth to the run's details. */
void growth_end(struct run *run, const struct memory_use *before);

#endif
