/* SPDX-License-Identifier: GPL-2.0-only */
/* The lab's cache. The scripts keep kernels there, and the program keeps single files. */
#ifndef LAB_CACHE_H
#define LAB_CACHE_H

#include "base/io.h"

int cache_path(char path[PATH_MAX], struct srv6_error *err);
/* The path of a file in a folder of the cache, which it makes. Returns NULL on failure. */
const char *cache_file(const char *folder, const char *name, struct srv6_error *err);
/* Deletes that folder's files which are older than a kernel's unused build may be. */
void cache_prune(const char *folder);
/* Compilers name a source by its place in the cache. This returns its path within the kernel's tree. */
const char *cache_source_path(const char *path);

#endif
