/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes an output file that the user has named. A regular file is replaced atomically, so it is
 * never left half written.
 */
#ifndef SRV6_OUTPUT_H
#define SRV6_OUTPUT_H

#include <srv6/file.h>

/* Writes all the data, and retries after short writes. Returns 0, or -1 with errno set. */
int write_all(int fd, const void *data, size_t len);

bool file_is_regular(const char *path);
/*
 * Returns true if the path is written to in place instead of being replaced. That applies to a
 * pipe, a device, and one of our own descriptors such as /dev/stdout.
 */
bool file_is_stream(const char *path);
/*
 * Fails if file_replace() would be unable to write the path. Call it first, so that the error comes
 * before the work and not after it.
 */
int file_check_writable(const char *path, struct srv6_error *err);
/* Writes `text` to the path. A regular file is either replaced completely or left unchanged. */
int file_replace(const char *path, const char *text, struct srv6_error *err);
int file_replace_bytes(const char *path, const void *data, size_t len, struct srv6_error *err);
/* Like file_replace(), but only the file's owner gets any permissions. */
int file_replace_private(const char *path, const char *text, struct srv6_error *err);

#endif
