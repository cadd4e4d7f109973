/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a file that may be compressed with gzip, bzip2, xz or zstd. Errors do not name the file. */
#ifndef MICROBENCH_BASE_UNPACK_H
#define MICROBENCH_BASE_UNPACK_H

#include <archive.h>

#include <srv6/error.h>

struct unpack {
	struct archive *archive;
	off_t size; /* the size on disk, if it is a regular file; otherwise 0 */
};

/* Opens a file, or stdin for "-". The caller must call unpack_close() even if this fails. */
int unpack_open(struct unpack *file, const char *path, struct srv6_error *err);
void unpack_close(struct unpack *file);
/* Reads decompressed data. Returns the number of bytes, 0 at the end, or -1 on an error. */
ssize_t unpack_read(struct unpack *file, void *buffer, size_t size, struct srv6_error *err);

#endif
