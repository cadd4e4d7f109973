/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Warns if two results were measured under different conditions, since that could explain a change
 * between them.
 */
#ifndef ANALYSIS_DIFFERENCES_H
#define ANALYSIS_DIFFERENCES_H

#include "result/result.h"

void warn_of_environments(const struct environment *before, const struct environment *after,
			  bool of_kernels, struct texts *warnings);
/* Warns if two results had different input. They must be of the same scenario and the same kind. */
void warn_of_inputs(const struct result *before, const struct result *after,
		    struct texts *warnings);

#endif
