/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kit is the module's source and the lab's scripts. It is linked into srv6bench, which so works
 * wherever it is copied, and always builds the module that matches it.
 */
#ifndef MICROBENCH_LAB_KIT_H
#define MICROBENCH_LAB_KIT_H

#include "io.h"

/* The directory where the lab keeps kernels and kits. */
int cache_path(char path[PATH_MAX], struct srv6_error *err);

/* Unpacks the kit into the cache unless it is whole there, and gives the path of one of its files. */
int kit_path(const char *file, char path[PATH_MAX], struct srv6_error *err);

/* Runs scripts/lab/SCRIPT with the arguments, which end with NULL. See process_capture(). */
char *kit_run(const char *script, const char *const *args, struct srv6_error *err);

#endif
