/* SPDX-License-Identifier: GPL-2.0-only */
/* Only some scenarios of a document, as `show FILE SCENARIO...` asks for. */
#ifndef RESULT_SELECT_H
#define RESULT_SELECT_H

#include "result/document.h"

/* `names` ends with NULL. The two sides of a comparison are narrowed, but not its changes. */
int document_select(struct document *document, char *const *names, struct srv6_error *err);
bool document_has_scenario(const struct document *document, const char *name);

#endif
