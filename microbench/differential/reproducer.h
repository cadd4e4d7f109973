/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Saves and loads reproducers. A reproducer is a JSON file with a sequence of steps that showed a
 * difference. docs/formats.md describes the format.
 */
#ifndef DIFFERENTIAL_REPRODUCER_H
#define DIFFERENTIAL_REPRODUCER_H

#include "differential/sequence.h"

struct reproducer {
	struct sequence *sequence;
	/* Describes the difference that the sequence showed when it was saved. */
	const char *summary;
	/*
	 * True if the difference was found on the build with sanitizers. Replaying it needs that
	 * build, which is also the one that has netfilter.
	 */
	bool needs_sanitizers;
};

/*
 * Creates the directory for reproducers if necessary, and returns its path, or NULL on failure. If
 * `directory` is NULL, a directory in the cache is used.
 */
const char *reproducer_make_directory(const char *directory, struct srv6_error *err);
/*
 * Saves a reproducer in a file that is named after a hash of its steps. Returns the file's path, or
 * NULL on failure.
 */
const char *reproducer_save(const struct reproducer *reproducer, const char *directory,
			    struct srv6_error *err);
/* Loads a reproducer. The pool owns its sequence, so the caller must not free that. */
int reproducer_load(const char *path, struct reproducer *reproducer, struct srv6_error *err);

#endif
