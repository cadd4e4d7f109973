/* SPDX-License-Identifier: GPL-2.0-only */
/* Loads the files that make up a configuration into memory. */
#ifndef SRV6_FILES_H
#define SRV6_FILES_H

#include <srv6/secret.h>
#include <srv6/words.h>

enum srv6_file_state {
	SRV6_FILE_READ,
	SRV6_FILE_FAULTY, /* the file could not be read */
	SRV6_FILE_BUSY, /* another program is still writing the file */
	/*
	 * The last two states are for files in a directory that are skipped because of their names.
	 */
	SRV6_FILE_SKIPPED,
	/* The file is skipped, but its name or contents suggest that it was meant to be read. */
	SRV6_FILE_MISNAMED,
};

struct srv6_file {
	char *name;
	enum srv6_file_state state;
	/*
	 * The file's contents, or the error message if the file is faulty or busy. NULL for a
	 * skipped file.
	 */
	char *text;
	size_t len; /* the length of `text` */
	struct srv6_file_version version;
};

static inline bool srv6_file_is_skipped(const struct srv6_file *file)
{
	return file->state == SRV6_FILE_SKIPPED || file->state == SRV6_FILE_MISNAMED;
}

/* All the files of a configuration. A zeroed struct is an empty list. */
struct srv6_files {
	struct srv6_file *all;
	size_t count;
	struct srv6_key_files keys; /* the HMAC key files that the lines have named so far */
};

/*
 * Loads the files at `paths`. For a directory it loads the *.conf and *.json files, sorted by name.
 * A file that cannot be read is still listed, with its error, so this function fails only if memory
 * runs out. Call srv6_files_free() even after a failure.
 */
int srv6_files_load(struct srv6_files *files, struct srv6_words paths,
		    struct srv6_writer_limits limits, struct srv6_error *err);
/*
 * Returns the first file that is known to have been read while it was still being written, or NULL.
 */
const struct srv6_file *srv6_files_find_busy(const struct srv6_files *files);
/* Frees the contents of the files, which may be large, but keeps their names. */
void srv6_files_drop_texts(struct srv6_files *files);
void srv6_files_free(struct srv6_files *files);

#endif
