/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Fails a measurement if the kernel leaks memory. The module counts the objects that are left after
 * N operations (see kmod/leaks.h), so it finds any leak that happens at least once in N operations.
 */
#ifndef MEASURE_LEAK_H
#define MEASURE_LEAK_H

#include "measure/instance.h"

#define LONGEST_LEAK_TEST 32768

/* Returns the number of operations for the leak test of a run with this many samples. */
uint32_t leak_test_length(uint32_t samples);
/* Fails if the leak test that followed the round found a leak. */
int leak_judge(const struct instance *instance, const struct round *round, struct srv6_error *err);
/*
 * Adds a phrase to `verified` that says that `tested` operations leaked nothing. Adds nothing if
 * `tested` is 0.
 */
void leak_list_verified(const struct job *job, uint64_t tested, struct texts *verified);

#endif
