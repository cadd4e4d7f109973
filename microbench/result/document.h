/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The files that srv6bench saves and loads: result sets, comparisons, sweeps and profiles. docs/formats.md
 * describes them. What was loaded is saved as it was, with the keys that only a newer srv6bench knows.
 */
#ifndef MICROBENCH_RESULT_DOCUMENT_H
#define MICROBENCH_RESULT_DOCUMENT_H

#include "result/sweep.h"

/* The kinds of result that a file may hold: the one at each index, and NULL after the last. */
typedef const struct result_kind *result_kind_table(size_t index);

/* One of these is set. */
struct document {
	const struct result_set *set;
	const struct comparison *comparison;
	const struct sweep *sweep;
	const struct profiles *profiles;
};

/* "-" is stdin. Whatever it gives is safe to print. */
int document_load(const char *path, result_kind_table *kinds, struct document *document,
		  struct srv6_error *err);
/* To stdout if path is NULL. */
int document_save(const struct document *document, const char *path, struct srv6_error *err);

#endif
