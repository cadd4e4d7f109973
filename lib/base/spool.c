// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads a pipe into memory before its data is used. If reading the pipe fails, the error is
 * reported only when the user of the returned stream has consumed the data before it.
 */
#include <srv6/file.h>
#include <sys/param.h>

struct spool {
	FILE *pipe;
	size_t used, taken;
	/* Large, but pages that are never written use no physical memory. */
	char bytes[SRV6_SPOOL_MIB << 20];
};

static ssize_t read_spool(void *cookie, char *buffer, size_t size)
{
	struct spool *spool = cookie;
	size_t len = MIN(size, spool->used - spool->taken);

	memcpy(buffer, spool->bytes + spool->taken, len);
	spool->taken += len;
	if (len || feof(spool->pipe))
		return (ssize_t)len;
	len = fread(buffer, 1, size, spool->pipe);
	return !len && ferror(spool->pipe) ? -1 : (ssize_t)len;
}

static int close_spool(void *spool)
{
	free(spool);
	return 0;
}

FILE *srv6_spool(FILE *pipe, struct srv6_error *err)
{
	const cookie_io_functions_t functions = { .read = read_spool, .close = close_spool };
	struct spool *spool = malloc(sizeof(*spool));
	FILE *stream = spool ? fopencookie(spool, "r", functions) : NULL;

	if (!stream) {
		free(spool);
		srv6_no_memory(err);
		return NULL;
	}
	spool->pipe = pipe;
	spool->taken = 0;
	spool->used = fread(spool->bytes, 1, sizeof(spool->bytes), pipe);
	return stream;
}
