/* SPDX-License-Identifier: GPL-2.0-only */
/* A sequence in a file, which docs/formats.md describes. */
#ifndef DIFFERENTIAL_REPRODUCER_H
#define DIFFERENTIAL_REPRODUCER_H

#include "differential/sequence.h"

struct reproducer {
	struct sequence *sequence;
	const char *summary; /* of what it showed when it was saved */
	bool needs_sanitizers; /* it was found on the build that has them, and netfilter */
};

/* `directory` is NULL for the one in the cache. Returns its path, or NULL. */
const char *reproducer_make_directory(const char *directory, struct srv6_error *err);
/* Names the file after its contents. Returns the path, or NULL. */
const char *reproducer_save(const struct reproducer *reproducer, const char *directory,
			    struct srv6_error *err);
/* The pool keeps the sequence. */
int reproducer_load(const char *path, struct reproducer *reproducer, struct srv6_error *err);

#endif
