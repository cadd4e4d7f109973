/* SPDX-License-Identifier: GPL-2.0-only */
/* Wraps text and command lines to the 72 columns of a commit message. */
#ifndef REPORT_WRAP_H
#define REPORT_WRAP_H

#include "base/pool.h"

#define COMMIT_COLUMNS 72

/* Prints the text, wrapped at spaces. A word is split only if it is longer than a line. */
void print_wrapped(const char *indent, const char *text);
/* Returns the number of lines that print_wrapped() would print with no indent. */
size_t count_wrapped_lines(const char *text);
/*
 * Formats the arguments as a command line of srv6bench. It uses quotes and continuation lines, so
 * that a shell reads back the same arguments.
 */
struct texts command_lines(const struct texts *words);
/* Returns the word, in quotes if a shell needs them. */
const char *shell_word(const char *word);

#endif
