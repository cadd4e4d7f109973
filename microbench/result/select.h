/* SPDX-License-Identifier: GPL-2.0-only */
/* Narrows a document to some of its scenarios, for `srv6bench show FILE SCENARIO...`. */
#ifndef RESULT_SELECT_H
#define RESULT_SELECT_H

#include "result/document.h"

/*
 * Keeps only the scenarios in `names`, which ends with NULL. In a comparison, only the two result
 * sets are narrowed, and its list of changes stays complete.
 */
int document_select(struct document *document, char *const *names, struct srv6_error *err);
bool document_has_scenario(const struct document *document, const char *name);

#endif
