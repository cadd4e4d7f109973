/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads a text file line by line. The file may start with a byte-order mark, and its lines may end
 * in LF, CRLF or CR. A user may also pass a binary file or an endless stream, so line lengths and
 * NUL bytes are checked while reading.
 */
#ifndef SRV6_LINES_H
#define SRV6_LINES_H

#include <stdint.h>
#include <stdio.h>

#include <srv6/error.h>

/* The state of a line reader. The caller sets the first two members, and leaves the rest zero. */
struct srv6_lines {
	FILE *file;
	size_t max_len; /* the maximum length of a line, in bytes */

	/*
	 * The number of the line that was just read, counted from 1. After an error, the number of
	 * the bad line.
	 */
	uint32_t number;
	size_t len; /* the length of the line that was just read */
	bool is_unended; /* the line that was just read had no line terminator */

	char *buffer;
	size_t size, start, end;
	bool is_at_end, has_nul, ends_in_cr;
};

/*
 * Reads the next line into `*line`. Returns 1, or 0 at the end of the file, or -1 on an error. The
 * caller may modify the line, which is valid until the next call.
 */
int srv6_lines_next(struct srv6_lines *lines, char **line, struct srv6_error *err);
/* Frees the reader's buffer. It does not close the file. */
void srv6_lines_free(struct srv6_lines *lines);

/* A callback that gets one line. It returns 0 to continue, 1 to stop, or -1 on an error. */
typedef int srv6_line_visitor(char *line, void *arg, struct srv6_error *err);

/*
 * Calls `visit` for each line of a file, such as a file in /proc. Returns the last result of
 * `visit`, or -1 if the file cannot be read.
 */
int srv6_file_visit_lines(const char *path, srv6_line_visitor *visit, void *arg,
			  struct srv6_error *err);

#endif
