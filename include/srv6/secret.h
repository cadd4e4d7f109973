/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the secret of an HMAC key from a key file, from stdin or from the terminal. */
#ifndef SRV6_SECRET_H
#define SRV6_SECRET_H

#include <srv6/hmac.h>
#include <srv6/writers.h>

/*
 * A cache of the key files that a configuration names. Each file is read only once. `apply --watch`
 * therefore repairs a key with the secret that it originally loaded, even if the file has changed
 * since.
 */
struct srv6_key_files {
	struct srv6_writer_limits limits;
	/*
	 * Accept only regular files, because reading a FIFO or a terminal could block `apply
	 * --watch` for ever.
	 */
	bool refuses_streams;
	struct srv6_key_file *first;
	/*
	 * A warning that is set when a cached secret is used although its file can no longer be
	 * opened.
	 */
	char warning[256];
};

/*
 * Reads a secret from the stream into `key`. An empty line gives an empty secret, which
 * srv6_secret_load() would reject.
 */
int srv6_secret_read(FILE *stream, struct srv6_hmac *key, struct srv6_error *err);
/*
 * Reads a secret from a key file into `key`. A relative `path` starts at the directory that
 * contains the file `beside`. Both `beside` and `files` may be NULL. Every failure sets
 * err->errnum, which tells the caller that the key file is at fault and not the configuration line.
 */
int srv6_secret_load(struct srv6_key_files *files, const char *beside, const char *path,
		     struct srv6_hmac *key, struct srv6_error *err);

/*
 * Returns true if `path` is one of the key files that were read, or is a directory that contains
 * such a file.
 */
bool srv6_key_files_include(const struct srv6_key_files *files, const char *path);
void srv6_key_files_free(struct srv6_key_files *files);

#endif
