// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>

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

int srv6_write_line(const char *path, const char *line, struct srv6_error *err)
{
	const int fd = open(path, O_WRONLY | O_CLOEXEC);
	int ret = 0;

	if (fd < 0 || dprintf(fd, "%s\n", line) < 0)
		ret = srv6_refused(err, errno, "cannot set %s to %s", path, line);
	if (fd >= 0)
		close(fd);
	return ret;
}

static int copy_text(FILE *file, FILE *sink, struct srv6_error *err)
{
	char chunk[65536];
	size_t got;

	for (size_t total = 0; (got = fread(chunk, 1, sizeof(chunk), file)); total += got) {
		const bool marked = !total && got >= strlen(SRV6_BOM) &&
				    !memcmp(chunk, SRV6_BOM, strlen(SRV6_BOM));
		const size_t skip = marked ? strlen(SRV6_BOM) : 0;

		if (memchr(chunk, '\0', got))
			return srv6_bad_input(err, "this is not text; save the file as UTF-8");
		if (total + got > (size_t)SRV6_MAX_DOCUMENT_MIB << 20)
			return srv6_bad_input(err, "it is larger than %u MiB",
					      SRV6_MAX_DOCUMENT_MIB);
		if (fwrite(chunk + skip, 1, got - skip, sink) != got - skip)
			return srv6_no_memory(err);
	}
	return ferror(file) ? srv6_bad_file(err, errno, "cannot read it") : 0;
}

char *srv6_read_document(FILE *file, struct srv6_error *err)
{
	char *text = NULL;
	size_t len;
	FILE *sink = open_memstream(&text, &len);
	int ret = sink ? copy_text(file, sink, err) : srv6_no_memory(err);

	if (sink && fclose(sink) && !ret)
		ret = srv6_no_memory(err);
	if (!ret)
		return text;
	free(text);
	return NULL;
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
		const int wrong_way = fd == STDIN_FILENO ? O_WRONLY : O_RDONLY;

		/* open() gives the lowest number that is free, which is this one. */
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", wrong_way);
	}
}
