/* SPDX-License-Identifier: GPL-2.0-only */
/* Small helpers for reading whole files and for handling descriptors and paths. */
#ifndef MICROBENCH_BASE_IO_H
#define MICROBENCH_BASE_IO_H

#include <sys/types.h>

#include <srv6/output.h>

/*
 * Reads `fd` to its end. Returns the data with a NUL appended, and the caller frees it. On failure,
 * returns NULL and sets errno.
 */
char *read_all(int fd, size_t *len);
/* Like read_all(), but opens the file `name` in the directory `dir`, which may be AT_FDCWD. */
char *read_file_at(int dir, const char *name, size_t *len);
/* Closes the descriptor, unless it is negative. */
void close_if_open(int fd);

/* Returns true if both paths exist and refer to the same file. */
bool files_are_same(const char *first, const char *second);

#endif
