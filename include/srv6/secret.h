/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading the secret of an HMAC key, from a key file, from stdin or from the terminal. */
#ifndef SRV6_SECRET_H
#define SRV6_SECRET_H

#include <srv6/hmac.h>
#include <srv6/writers.h>

/*
 * The key files of one configuration. Each is read once, and its secret is then remembered, so that a
 * watch repairs a key with the secret that it was given and not with what the file holds by then.
 */
struct srv6_key_files {
	struct srv6_writer_limits limits;
	bool refuses_streams; /* a FIFO or a terminal could hold a watch up for good */
	struct srv6_key_file *first;
	/* Is set if a remembered secret was used, though its file can no longer be opened. */
	char warning[256];
};

/* These two set the key's secret. Only from a stream may it be empty, which is an empty line. */
int srv6_secret_read(FILE *stream, struct srv6_hmac *key, struct srv6_error *err);
/*
 * A relative `path` starts at the directory of the file `beside`. That and `files` may be NULL. Every
 * failure has an errnum, since the fault is the key file's and not the line's.
 */
int srv6_secret_load(struct srv6_key_files *files, const char *beside, const char *path,
		     struct srv6_hmac *key, struct srv6_error *err);

/* Whether the path is one of the key files that were read, or a directory that holds one. */
bool srv6_key_files_include(const struct srv6_key_files *files, const char *path);
void srv6_key_files_free(struct srv6_key_files *files);

#endif
