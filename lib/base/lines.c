// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads a text file line by line; see <srv6/lines.h>. The file is read in chunks. All line endings
 * in a chunk are converted to LF, so that memchr() can then find them quickly.
 */
#include <errno.h>
#include <stdlib.h>

#include <srv6/lines.h>
#include <srv6/words.h>

#define CHUNK_BYTES 65536
#define MAX_SYSTEM_LINE_BYTES (1U << 20)

/* Converts each CRLF and CR in the chunk to LF, in place. Returns the chunk's new length. */
static size_t unify_line_ends(struct srv6_lines *lines, char *chunk, size_t len)
{
	size_t kept = 0;

	if (!lines->ends_in_cr && !memchr(chunk, '\r', len))
		return len;
	for (size_t i = 0; i < len; i++) {
		const char byte = chunk[i];

		if (byte != '\n' || !lines->ends_in_cr)
			chunk[kept++] = (char)(byte == '\r' ? '\n' : byte);
		lines->ends_in_cr = byte == '\r';
	}
	return kept;
}

/* Moves the incomplete last line to the start of the buffer, and reads the next chunk after it. */
static int refill(struct srv6_lines *lines, struct srv6_error *err)
{
	const size_t left = lines->end - lines->start;
	const bool is_first = !lines->buffer;
	char *chunk;
	size_t got;

	if (!is_first)
		memmove(lines->buffer, lines->buffer + lines->start, left);
	lines->start = 0;
	lines->end = left;
	if (left + CHUNK_BYTES + 1 > lines->size) {
		char *buffer = realloc(lines->buffer, 2 * (left + CHUNK_BYTES));

		if (!buffer)
			return srv6_no_memory(err);
		lines->buffer = buffer;
		lines->size = 2 * (left + CHUNK_BYTES);
	}

	chunk = lines->buffer + left;
	got = fread(chunk, 1, CHUNK_BYTES, lines->file);
	if (ferror(lines->file))
		return srv6_bad_file(err, errno, "cannot read it");
	lines->is_at_end = got < CHUNK_BYTES;
	lines->has_nul |= memchr(chunk, '\0', got) != NULL;
	lines->end += unify_line_ends(lines, chunk, got);
	if (is_first)
		lines->start = srv6_bom_length(chunk, lines->end);
	return 0;
}

int srv6_lines_next(struct srv6_lines *lines, char **line, struct srv6_error *err)
{
	lines->number++;
	for (;;) {
		char *start = lines->buffer ? lines->buffer + lines->start : NULL;
		const size_t left = lines->end - lines->start;
		const char *end = start ? memchr(start, '\n', left) : NULL;

		lines->len = end ? (size_t)(end - start) : left;
		if (start && lines->has_nul && memchr(start, '\0', lines->len))
			return srv6_bad_input(err, "this is not text; save the file as UTF-8");
		if (lines->len > lines->max_len)
			return srv6_bad_input(err, "a line takes at most %zu bytes",
					      lines->max_len);
		if (start && (end || (lines->is_at_end && left))) {
			start[lines->len] = '\0';
			lines->start += lines->len + (end != NULL);
			lines->is_unended = !end;
			*line = start;
			return 1;
		}
		if (lines->is_at_end) {
			lines->number--;
			return 0;
		}
		if (refill(lines, err))
			return -1;
	}
}

void srv6_lines_free(struct srv6_lines *lines)
{
	free(lines->buffer);
	lines->buffer = NULL;
}

int srv6_file_visit_lines(const char *path, srv6_line_visitor *visit, void *arg,
			  struct srv6_error *err)
{
	struct srv6_lines lines = { fopen(path, "re"), MAX_SYSTEM_LINE_BYTES };
	int ret = 0, got = 0;
	char *line;

	if (!lines.file)
		return srv6_bad_file(err, errno, "cannot read %s", path);
	while (!ret && (got = srv6_lines_next(&lines, &line, err)) > 0)
		ret = visit(line, arg, err);
	srv6_lines_free(&lines);
	fclose(lines.file);
	return got < 0 ? srv6_context(err, "%s", path) : ret;
}
