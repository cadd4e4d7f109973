/* SPDX-License-Identifier: GPL-2.0-only */
/* Text within the 72 columns of a commit message. */
#ifndef REPORT_WRAP_H
#define REPORT_WRAP_H

#include "base/pool.h"

#define COMMIT_COLUMNS 72

/* Breaks the text at blanks, and inside a word only if that is longer than a line. */
void print_wrapped(const char *indent, const char *text);
/* How many lines that makes with no indent. */
size_t count_wrapped_lines(const char *text);
/* A command line of srv6bench, quoted and continued so that a shell reads the same words. */
struct texts command_lines(const struct texts *words);
/* The word, quoted if a shell needs that. */
const char *shell_word(const char *word);

#endif
