/* SPDX-License-Identifier: GPL-2.0-only */
/* The lines of the CPU's caches that traces touch. */
#ifndef MEASURE_TRACE_CACHELINES_H
#define MEASURE_TRACE_CACHELINES_H

#include "measure/trace/trace.h"
#include "result/profile.h"

/* Sets the three counts of lines, each the mean of the traces. */
void cachelines_count(const struct traces *traces, struct profile *profile);
/*
 * Lists the lines that one trace writes and the other touches, less the measuring code's own. The
 * sites must have their names.
 */
int cachelines_find_shared(const struct tracer *tracer, const struct trace *first,
			   const struct trace *second, struct profile *profile,
			   struct srv6_error *err);

#endif
