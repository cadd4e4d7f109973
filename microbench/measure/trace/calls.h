/* SPDX-License-Identifier: GPL-2.0-only */
/* From traces whose sites have names to a profile's counts, calls, functions and lines. */
#ifndef MEASURE_TRACE_CALLS_H
#define MEASURE_TRACE_CALLS_H

#include "measure/trace/trace.h"
#include "result/profile.h"

/* The lines that the sites refer to must be in the profile. Each figure is the mean of the traces. */
void calls_summarise(const struct traces *traces, struct profile *profile);
/* The same for their deferred work, which becomes profile->deferred. It comes first, to copy the lines. */
void calls_summarise_deferred(const struct traces *traces, struct profile *profile);

#endif
