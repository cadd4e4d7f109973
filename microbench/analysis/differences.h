/* SPDX-License-Identifier: GPL-2.0-only */
/* Warnings that two results were not measured alike, so that their change may have another cause. */
#ifndef ANALYSIS_DIFFERENCES_H
#define ANALYSIS_DIFFERENCES_H

#include "result/result.h"

void warn_of_environments(const struct environment *before, const struct environment *after,
			  bool of_kernels, struct texts *warnings);
/* The two are of one scenario and one kind. */
void warn_of_inputs(const struct result *before, const struct result *after,
		    struct texts *warnings);

#endif
