/* SPDX-License-Identifier: GPL-2.0-only */
/* The counters of a kernel that is built with gcov. */
#ifndef AGENT_GCOV_H
#define AGENT_GCOV_H

#include <srv6/error.h>

/*
 * Writes a .tar.gz of the .gcda files, whose paths there start with that of the build directory.
 * `wanted` is a shell pattern for those paths, and may have the form @(ONE|OTHER).
 */
int gcov_pack(const char *wanted, FILE *to, struct srv6_error *err);

#endif
