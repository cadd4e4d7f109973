// SPDX-License-Identifier: GPL-2.0-only
/* Reads whole files, which may be binary. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/io.h"

char *read_all(int fd, size_t *len)
{
	char *data = NULL, chunk[16384];
	FILE *sink = open_memstream(&data, len);
	ssize_t got;
	int errnum;

	if (!sink)
		return NULL;
	do {
		got = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof(chunk)));
		if (got > 0 && fwrite(chunk, got, 1, sink) != 1)
			got = -1;
	} while (got > 0);
	errnum = errno;
	if (fclose(sink) == 0 && got == 0)
		return data;
	free(data);
	errno = errnum;
	return NULL;
}

char *read_file_at(int dir, const char *name, size_t *len)
{
	const int fd = openat(dir, name, O_RDONLY | O_CLOEXEC);
	char *data;

	if (fd < 0)
		return NULL;
	data = read_all(fd, len);
	close(fd);
	return data;
}

void close_if_open(int fd)
{
	if (fd >= 0)
		close(fd);
}

bool files_are_same(const char *first, const char *second)
{
	struct stat a, b;

	return !stat(first, &a) && !stat(second, &b) && a.st_dev == b.st_dev &&
	       a.st_ino == b.st_ino;
}
