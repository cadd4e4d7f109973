/* SPDX-License-Identifier: GPL-2.0-only */
/* Function names and source lines for the addresses of code that a guest's kernel prints. */
#ifndef LAB_BACKTRACE_H
#define LAB_BACKTRACE_H

#include "lab/kernel.h"

struct running_code {
	const struct kernel *kernel; /* NULL if we did not boot it */
	const char *image; /* the kernel's, or one of its layouts */
};

/* Returns the text with all that is known added to each of its lines, as a part of the pool. */
const char *backtrace_annotate(const struct running_code *code, const char *text);

#endif
