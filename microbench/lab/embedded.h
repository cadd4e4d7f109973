/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The embedded sources: the module's and the lab's scripts, linked into srv6bench as a tar file. So
 * a copy of the program works anywhere, and always builds the module that matches it.
 */
#ifndef MICROBENCH_LAB_EMBEDDED_H
#define MICROBENCH_LAB_EMBEDDED_H

#include "lab/cache.h"

/* Unpacks them into the cache unless they are whole there, and gives the path of one of the files. */
int embedded_path(const char *file, char path[PATH_MAX], struct srv6_error *err);

/* Runs scripts/lab/SCRIPT as process_capture() does, but the pool keeps the output. args ends with NULL. */
char *embedded_run(const char *script, const char *const *args, int input, struct srv6_error *err);

#endif
