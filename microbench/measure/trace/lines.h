/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Maps traced instructions to source lines, using the kernel's debug information. Instructions in
 * modules get no lines.
 */
#ifndef MEASURE_TRACE_LINES_H
#define MEASURE_TRACE_LINES_H

#include "measure/trace/trace.h"
#include "result/profile.h"

/* Fails if the kernel has no debug information. The error says how to get it. */
int lines_check(const struct kernel *kernel, struct srv6_error *err);
/*
 * Adds the source lines of all traced instructions to the profile, with their text but without
 * counts, and sets each site's `lines`.
 */
int lines_locate_sites(struct tracer *tracer, const struct machine_options *options,
		       struct profile *profile, struct srv6_error *err);

#endif
