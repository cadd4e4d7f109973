/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading and writing files. */
#ifndef MICROBENCH_BASE_IO_H
#define MICROBENCH_BASE_IO_H

#include <sys/types.h>

#include <srv6/file.h>

/* Returns 0, or -1 with errno set. */
int write_all(int fd, const void *data, size_t len);
/* Reads to the end into a new buffer, with a NUL after it. Returns NULL with errno set. */
char *read_all(int fd, size_t *len);
/* The same for a file by its name in a directory, which may be AT_FDCWD. */
char *read_file_at(int dir, const char *name, size_t *len);
/* Does nothing with -1. */
void close_if_open(int fd);

bool file_is_regular(const char *path);
/* Whether each write adds to it: a pipe, a device, or a descriptor of ours such as /dev/stdout. */
bool file_is_stream(const char *path);
/* Fails now if file_replace() would fail later, after the work is done. */
int file_check_writable(const char *path, struct srv6_error *err);
/* A regular file is either wholly replaced or left as it was. */
int file_replace(const char *path, const char *text, struct srv6_error *err);
int file_replace_bytes(const char *path, const void *data, size_t len, struct srv6_error *err);
/* Whether two paths lead to one file. */
bool files_are_same(const char *first, const char *second);

#endif
