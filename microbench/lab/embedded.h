/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel module's source and the lab's scripts are linked into srv6bench as a tar archive. So a
 * copy of the program works anywhere, and always builds the module that matches it.
 */
#ifndef MICROBENCH_LAB_EMBEDDED_H
#define MICROBENCH_LAB_EMBEDDED_H

#include "lab/cache.h"

/*
 * Sets `path` to the location of one embedded file in the cache. It first unpacks the archive
 * there, unless every file is already present and intact.
 */
int embedded_path(const char *file, char path[PATH_MAX], struct srv6_error *err);

/*
 * Runs the embedded script scripts/lab/SCRIPT with process_capture(), and returns its stdout, or
 * NULL on failure. The pool owns the output. `args` ends with NULL.
 */
char *embedded_run(const char *script, const char *const *args, int input, struct srv6_error *err);

#endif
