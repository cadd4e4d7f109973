/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads the lines of a text file as people save it: with a byte-order mark or without, and with LF, CRLF or
 * CR as the line end. The file may also be endless or binary, so the limits are checked while reading.
 */
#ifndef SRV6_LINES_H
#define SRV6_LINES_H

#include <stdint.h>
#include <stdio.h>

#include <srv6/error.h>

/* Set the first two members, and leave the rest zero. */
struct srv6_lines {
	FILE *file;
	size_t max_len; /* of a line */

	uint32_t number; /* of the last line, from 1; after an error, of the line that has it */
	size_t len; /* of the last line */
	bool is_unended; /* the last line had no line end */

	char *buffer;
	size_t size, start, end;
	bool is_at_end, has_nul, ends_in_cr;
};

/* Returns 1 and the next line, 0 at the end, or -1. The line may be altered, and lasts until the next call. */
int srv6_lines_next(struct srv6_lines *lines, char **line, struct srv6_error *err);
/* It leaves the file open. */
void srv6_lines_free(struct srv6_lines *lines);

/* Returns 0 to go on, 1 to stop, or -1. */
typedef int srv6_line_visitor(char *line, void *arg, struct srv6_error *err);

/* Visits each line of a file, such as one of /proc. Returns as the visitor last did. */
int srv6_file_visit_lines(const char *path, srv6_line_visitor *visit, void *arg,
			  struct srv6_error *err);

#endif
