/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The cache directory of srv6bench. The scripts in scripts/lab/ keep kernels there, and the C code
 * keeps single files.
 */
#ifndef LAB_CACHE_H
#define LAB_CACHE_H

#include "base/io.h"

int cache_path(char path[PATH_MAX], struct srv6_error *err);
/*
 * Returns the path of a file in a folder of the cache, and creates the folder. Returns NULL on
 * failure.
 */
const char *cache_file(const char *folder, const char *name, struct srv6_error *err);
/*
 * Deletes the files in a folder of the cache that are older than 30 days, the same limit as for
 * unused kernel builds.
 */
void cache_prune(const char *folder);
/*
 * The compiler names a source file by its full path in the cache. This returns the path relative to
 * the top of the kernel's source tree.
 */
const char *cache_source_path(const char *path);

#endif
