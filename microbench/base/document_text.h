/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads a user's file in a way that lets a pipe be read twice. Some commands must look into a file
 * to learn what type it is, and then load it.
 */
#ifndef BASE_DOCUMENT_TEXT_H
#define BASE_DOCUMENT_TEXT_H

#include <srv6/error.h>

/*
 * Returns the file's text like srv6_load_document(), but allocated in the pool (base/pool.h). If
 * the path is the pipe or stdin that was read last, returns the same text again.
 */
char *document_text(const char *path, struct srv6_error *err);

#endif
