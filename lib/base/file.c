// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads and writes one-line files, and reads a user's file into memory. A user's file may be binary
 * or endless, so its contents and its size are checked.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/param.h>

#include <srv6/file.h>
#include <srv6/words.h>

char *srv6_path(char path[PATH_MAX], const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (vsnprintf(path, PATH_MAX, format, args) >= PATH_MAX)
		path[0] = '\0';
	va_end(args);
	return path;
}

char *srv6_read_line(const char *path, char *line, size_t size)
{
	FILE *file = fopen(path, "re");

	if (!file)
		return NULL;
	line = fgets(line, (int)size, file);
	fclose(file);
	if (line)
		line[strcspn(line, "\n")] = '\0';
	return line;
}

/*
 * Files in /proc and /sys take their value from a single write(), so a short write is not an error
 * and is not retried. Linux 6.1 always reports a short write for IPv6's
 * ignore_routes_with_linkdown, and would reject the remaining bytes.
 */
int srv6_write_line(const char *path, const char *line, struct srv6_error *err)
{
	char *text;
	const int len = asprintf(&text, "%s\n", line);
	int fd, ret = 0;

	if (len < 0)
		return srv6_no_memory(err);
	fd = open(path, O_WRONLY | O_CLOEXEC);
	if (fd < 0 || write(fd, text, len) < 0)
		ret = srv6_refused(err, errno, "cannot set %s to %s", path, line);
	free(text);
	if (fd >= 0)
		close(fd);
	return ret;
}

int srv6_memstream_close(FILE *stream, int ret, struct srv6_error *err)
{
	const bool write_failed = ferror(stream);
	const bool close_failed = fclose(stream);

	if (!ret && (write_failed || close_failed))
		return srv6_no_memory(err);
	return ret;
}

/*
 * Reads the rest of the file into a growing buffer. It uses realloc(), which can move a large block
 * without copying it, whereas open_memstream() would hold two copies while it grows.
 */
static int read_text(FILE *file, char **text, size_t *len, struct srv6_error *err)
{
	for (size_t room = 4096;; room = MIN(*len, (size_t)1 << 24)) {
		char *larger = realloc(*text, *len + room + 1);
		size_t got;

		if (!larger)
			return srv6_no_memory(err);
		*text = larger;
		got = fread(*text + *len, 1, room, file);
		if (memchr(*text + *len, '\0', got))
			return srv6_bad_input(err, "this is not text; save the file as UTF-8");
		*len += got;
		if (*len > (size_t)SRV6_MAX_DOCUMENT_MIB << 20)
			return srv6_bad_input(err, "it is larger than %u MiB",
					      SRV6_MAX_DOCUMENT_MIB);
		if (got < room)
			return ferror(file) ? srv6_bad_file(err, errno, "cannot read it") : 0;
	}
}

char *srv6_read_document(FILE *file, struct srv6_error *err)
{
	char *text = NULL;
	size_t len = 0, mark;

	if (read_text(file, &text, &len, err)) {
		free(text);
		return NULL;
	}
	text[len] = '\0';
	mark = srv6_bom_length(text, len);
	return mark ? memmove(text, text + mark, len - mark + 1) : text;
}

char *srv6_load_document(const char *path, struct srv6_error *err)
{
	FILE *file = streq(path, "-") ? stdin : fopen(path, "re");
	char *text;

	if (!file) {
		srv6_bad_file(err, errno, "cannot read it");
		return NULL;
	}
	text = srv6_read_document(file, err);
	if (file != stdin)
		fclose(file);
	return text;
}

void srv6_reserve_std_fds(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		const int useless_mode = fd == STDIN_FILENO ? O_WRONLY : O_RDONLY;

		/* open() returns the lowest free descriptor, which is `fd`. */
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", useless_mode);
	}
}
