/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading and writing files. */
#ifndef MICROBENCH_BASE_IO_H
#define MICROBENCH_BASE_IO_H

#include <sys/types.h>

#include <srv6/output.h>

/* Reads to the end into a new buffer, with a NUL after it. Returns NULL with errno set. */
char *read_all(int fd, size_t *len);
/* The same for a file by its name in a directory, which may be AT_FDCWD. */
char *read_file_at(int dir, const char *name, size_t *len);
/* Does nothing with -1. */
void close_if_open(int fd);

/* Whether two paths lead to one file. */
bool files_are_same(const char *first, const char *second);

#endif
