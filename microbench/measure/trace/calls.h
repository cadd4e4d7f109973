/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Computes a profile's counts, calls, functions and source lines from instruction traces.
 * symbols_name_sites() must have run first.
 */
#ifndef MEASURE_TRACE_CALLS_H
#define MEASURE_TRACE_CALLS_H

#include "measure/trace/trace.h"
#include "result/profile.h"

/*
 * Fills in the profile, with each figure as the mean over the traces. The source lines that the
 * sites refer to must already be in profile->lines.
 */
void calls_summarise(const struct traces *traces, struct profile *profile);
/*
 * Like calls_summarise(), but for the traces' deferred work, and stores the result in
 * profile->deferred. Call it before calls_summarise(), because it copies profile->lines, which must
 * not have any counts yet.
 */
void calls_summarise_deferred(const struct traces *traces, struct profile *profile);

#endif
