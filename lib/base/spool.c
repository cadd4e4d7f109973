// SPDX-License-Identifier: GPL-2.0-only
/* Reading a pipe ahead of its use. An error of the pipe is met again when the stream gets there. */
#include <srv6/file.h>
#include <sys/param.h>

struct spool {
	FILE *pipe;
	size_t used, taken;
	char bytes[SRV6_SPOOL_MIB << 20]; /* only those in use are ever touched */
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
