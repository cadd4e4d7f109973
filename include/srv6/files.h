/* SPDX-License-Identifier: GPL-2.0-only */
/* The files of a configuration, in memory. */
#ifndef SRV6_FILES_H
#define SRV6_FILES_H

#include <srv6/secret.h>
#include <srv6/words.h>

enum srv6_file_state {
	SRV6_FILE_READ,
	SRV6_FILE_FAULTY, /* it could not be read */
	SRV6_FILE_BUSY, /* it is still being written */
	/* These two are entries of a directory that are not read, because of their names. */
	SRV6_FILE_SKIPPED,
	SRV6_FILE_MISNAMED, /* its name or its contents suggest that it is meant to be read */
};

struct srv6_file {
	char *name;
	enum srv6_file_state state;
	char *text; /* its contents; the error if it is faulty or busy; or else NULL */
	size_t len; /* of the text */
	struct srv6_file_version version;
};

static inline bool srv6_file_is_skipped(const struct srv6_file *file)
{
	return file->state == SRV6_FILE_SKIPPED || file->state == SRV6_FILE_MISNAMED;
}

/* Zeroed, it has none. */
struct srv6_files {
	struct srv6_file *all;
	size_t count;
	struct srv6_key_files keys; /* those that its lines have named so far */
};

/*
 * A directory stands for its *.conf and *.json, by name. A file that cannot be read is listed with its
 * error, so this fails only for a lack of memory. Free the files after a failure too.
 */
int srv6_files_load(struct srv6_files *files, struct srv6_words paths,
		    struct srv6_writer_limits limits, struct srv6_error *err);
/* The first that was still being written, as far as is known by now; or NULL. */
const struct srv6_file *srv6_files_find_busy(const struct srv6_files *files);
/* Frees their contents, which may be large, and keeps their names. */
void srv6_files_drop_texts(struct srv6_files *files);
void srv6_files_free(struct srv6_files *files);

#endif
