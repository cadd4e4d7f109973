/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a file that may be compressed with gzip, bzip2, xz or zstd. Errors do not name the file. */
#ifndef MICROBENCH_BASE_UNPACK_H
#define MICROBENCH_BASE_UNPACK_H

#include <archive.h>

#include <srv6/error.h>

struct unpack {
	struct archive *archive;
	off_t size; /* of a regular file; otherwise 0 */
};

/* "-" is stdin. Close it also after a failure. */
int unpack_open(struct unpack *file, const char *path, struct srv6_error *err);
void unpack_close(struct unpack *file);
/* Like read(). */
ssize_t unpack_read(struct unpack *file, void *buffer, size_t size, struct srv6_error *err);

#endif
