/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the CPU cache lines that traced operations access. */
#ifndef MEASURE_TRACE_CACHELINES_H
#define MEASURE_TRACE_CACHELINES_H

#include "measure/trace/trace.h"
#include "result/profile.h"

/*
 * Counts the cache lines that a trace executes code from, accesses as data, and writes. Stores the
 * means over all traces in the profile.
 */
void cachelines_count(const struct traces *traces, struct profile *profile);
/*
 * Fills in profile->shared_lines with the cache lines that one trace writes and the other accesses.
 * Lines that belong to the measuring code are left out. Call symbols_name_sites() first.
 */
int cachelines_find_shared(const struct tracer *tracer, const struct trace *first,
			   const struct trace *second, struct profile *profile,
			   struct srv6_error *err);

#endif
