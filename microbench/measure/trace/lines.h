/* SPDX-License-Identifier: GPL-2.0-only */
/* Source lines, from a kernel's debug information. Its modules have none. */
#ifndef MEASURE_TRACE_LINES_H
#define MEASURE_TRACE_LINES_H

#include "measure/trace/trace.h"
#include "result/profile.h"

/* Fails, and says how to get some, unless the kernel has debug information. */
int lines_check(const struct kernel *kernel, struct srv6_error *err);
/* Gives the profile the lines of the tracer's sites, with their text and no counts yet. */
int lines_locate_sites(struct tracer *tracer, const struct machine_options *options,
		       struct profile *profile, struct srv6_error *err);

#endif
