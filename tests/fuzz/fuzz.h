/* SPDX-License-Identifier: GPL-2.0-only */
/* Helpers that the fuzz harnesses share. require() aborts if an expected property does not hold. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <sys/mman.h>
#include <sys/param.h>

#include <srv6/error.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define require(condition)                                                                         \
	do {                                                                                       \
		if (!(condition)) {                                                                \
			fprintf(stderr, "not true: %s (%s:%d)\n", #condition, __FILE__, __LINE__); \
			abort();                                                                   \
		}                                                                                  \
	} while (0)

/* Writes the input to an in-memory file and returns its path. The next call overwrites the file. */
static inline char *fuzz_file(const uint8_t *data, size_t size)
{
	static char path[32];
	static int fd = -1;

	if (fd < 0)
		fd = memfd_create("input", 0);
	require(!ftruncate(fd, 0) && pwrite(fd, data, size, 0) == (ssize_t)size);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	return path;
}

#endif
