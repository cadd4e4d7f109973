/* SPDX-License-Identifier: GPL-2.0-only */
/* Paths, the one-line files of /proc and /sys, and documents. */
#ifndef SRV6_FILE_H
#define SRV6_FILE_H

#include <limits.h>
#include <srv6/error.h>

/* A million routes take a third of this as JSON. */
#define SRV6_MAX_DOCUMENT_MIB 512U

/* Returns path. Paths too long for it come out empty, so that opening them fails. */
SRV6_PRINTF(2, 3) char *srv6_path(char path[PATH_MAX], const char *format, ...);
/* The first line, or NULL. */
char *srv6_read_line(const char *path, char *line, size_t size);
int srv6_write_line(const char *path, const char *line, struct srv6_error *err);
/* The rest of a user's file, less a byte-order mark, as a new string. */
char *srv6_read_document(FILE *file, struct srv6_error *err);
/* The same, by its path. "-" is stdin. */
char *srv6_load_document(const char *path, struct srv6_error *err);

/*
 * Reads a pipe to its end, or SRV6_SPOOL_MIB of it. Returns a stream of that and then the rest, or
 * NULL. Closing the stream leaves the pipe open.
 */
#define SRV6_SPOOL_MIB 64U
FILE *srv6_spool(FILE *pipe, struct srv6_error *err);

/*
 * Closes a stream of open_memstream(), whose writes need not be checked one by one. `ret` is the
 * outcome of the work that wrote to it. Returns that, or -1 if memory ran out.
 */
int srv6_memstream_close(FILE *stream, int ret, struct srv6_error *err);

/*
 * Call first in main(). If stdin, stdout or stderr is closed, the next socket opened would take its
 * place. This holds the place with a descriptor on which every read or write fails.
 */
void srv6_reserve_std_fds(void);

#endif
