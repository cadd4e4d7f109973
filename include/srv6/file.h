/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Helpers for building paths, for the one-line files in /proc and /sys, and for reading a whole
 * file into memory.
 */
#ifndef SRV6_FILE_H
#define SRV6_FILE_H

#include <limits.h>
#include <srv6/error.h>

/* The size limit for a file that is read whole. A million routes in JSON take a third of it. */
#define SRV6_MAX_DOCUMENT_MIB 512U

/*
 * Formats a path into `path`, and returns `path`. If the result is too long it becomes an empty
 * string, so that opening it fails.
 */
SRV6_PRINTF(2, 3) char *srv6_path(char path[PATH_MAX], const char *format, ...);
/*
 * Reads the first line of a file into `line`, without the newline. Returns `line`, or NULL on
 * failure.
 */
char *srv6_read_line(const char *path, char *line, size_t size);
int srv6_write_line(const char *path, const char *line, struct srv6_error *err);
/*
 * Reads the rest of a text file, and removes any byte-order mark. Returns a string that the caller
 * must free, or NULL.
 */
char *srv6_read_document(FILE *file, struct srv6_error *err);
/* Like srv6_read_document(), but opens the file by its path. The path "-" means stdin. */
char *srv6_load_document(const char *path, struct srv6_error *err);

/*
 * Reads a pipe into memory until it ends, or until SRV6_SPOOL_MIB have been read. Returns a stream
 * that gives the buffered data and then the rest of the pipe, or NULL on failure. Closing the
 * stream does not close the pipe.
 */
#define SRV6_SPOOL_MIB 64U
FILE *srv6_spool(FILE *pipe, struct srv6_error *err);

/*
 * Closes a stream from open_memstream() and checks it for errors, so that the individual writes
 * need no checks. `ret` is the result of the code that wrote to the stream. Returns `ret`, or -1 if
 * memory ran out.
 */
int srv6_memstream_close(FILE *stream, int ret, struct srv6_error *err);

/*
 * Call this first in main(). If stdin, stdout or stderr is closed, the next socket to be opened
 * would get its descriptor number. This function fills each such gap with a descriptor on which the
 * stream's reads or writes fail.
 */
void srv6_reserve_std_fds(void);

#endif
