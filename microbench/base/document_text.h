/* SPDX-License-Identifier: GPL-2.0-only */
/* The text of a user's file, for commands that must look into an operand to learn what it is. */
#ifndef BASE_DOCUMENT_TEXT_H
#define BASE_DOCUMENT_TEXT_H

#include <srv6/error.h>

/* As srv6_load_document(), but the pool keeps the text, and a pipe or stdin can be read again. */
char *document_text(const char *path, struct srv6_error *err);

#endif
