/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A document is the content of a file that srv6bench saves and loads: a result set, a comparison, a
 * sweep or profiles. docs/formats.md describes the files. A document that was loaded is saved again
 * as it was, including any keys that only a newer srv6bench knows.
 */
#ifndef MICROBENCH_RESULT_DOCUMENT_H
#define MICROBENCH_RESULT_DOCUMENT_H

#include "result/sweep.h"

/*
 * Enumerates the kinds of result that a file may hold. Returns the kind at `index`, or NULL after
 * the last kind.
 */
typedef const struct result_kind *result_kind_table(size_t index);

/* Exactly one of the members is not NULL. */
struct document {
	const struct result_set *set;
	const struct comparison *comparison;
	const struct sweep *sweep;
	const struct profiles *profiles;
};

/*
 * Loads a file, or stdin for "-". The content is validated, so the code that prints the document
 * can rely on it.
 */
int document_load(const char *path, result_kind_table *kinds, struct document *document,
		  struct srv6_error *err);
/* Saves the document as JSON, or prints it on stdout if `path` is NULL. */
int document_save(const struct document *document, const char *path, struct srv6_error *err);

#endif
