/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Refusing a kernel that leaks memory. The module counts the objects that a number of operations
 * leave behind (kmod/leaks.h), so it finds any leak that happens at least once in that many.
 */
#ifndef MEASURE_LEAK_H
#define MEASURE_LEAK_H

#include "measure/instance.h"

#define LONGEST_LEAK_TEST 32768

/* The operations to test in a run of so many samples. */
uint32_t leak_test_length(uint32_t samples);
/* Fails if the test that followed the round found a leak. */
int leak_judge(const struct instance *instance, const struct round *round, struct srv6_error *err);
/* Adds the clause for a test of so many operations, or nothing if there was no test. */
void leak_list_verified(const struct job *job, uint64_t tested, struct texts *verified);

#endif
