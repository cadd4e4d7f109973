/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds function names and source lines to the code addresses that a guest's kernel prints. */
#ifndef LAB_BACKTRACE_H
#define LAB_BACKTRACE_H

#include "lab/kernel.h"

/* The kernel that a guest is running. */
struct running_code {
	const struct kernel *kernel; /* NULL if this process did not boot the guest */
	const char *image; /* the file that was booted: the kernel's image, or a relinked layout */
};

/*
 * Returns a copy of the console text, in which each line with a code address also has the function
 * and the source line, where they are known. The result is allocated from the pool.
 */
const char *backtrace_annotate(const struct running_code *code, const char *text);

#endif
