/* SPDX-License-Identifier: GPL-2.0-only */
/* Writing a file that the user has named: whole, or not at all. */
#ifndef SRV6_OUTPUT_H
#define SRV6_OUTPUT_H

#include <srv6/file.h>

/* Returns 0, or -1 with errno set. */
int write_all(int fd, const void *data, size_t len);

bool file_is_regular(const char *path);
/* Whether each write adds to it: a pipe, a device, or a descriptor of ours such as /dev/stdout. */
bool file_is_stream(const char *path);
/* Fails now if file_replace() would fail later, after the work is done. */
int file_check_writable(const char *path, struct srv6_error *err);
/* A regular file is either wholly replaced or left as it was. */
int file_replace(const char *path, const char *text, struct srv6_error *err);
int file_replace_bytes(const char *path, const void *data, size_t len, struct srv6_error *err);
/* The same, and only its owner may then use the file. */
int file_replace_private(const char *path, const char *text, struct srv6_error *err);

#endif
