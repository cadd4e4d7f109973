/* SPDX-License-Identifier: GPL-2.0-only */
/* Collects the coverage counters of a kernel that was built with gcov. */
#ifndef AGENT_GCOV_H
#define AGENT_GCOV_H

#include <srv6/error.h>

/*
 * Writes a .tar.gz of the kernel's .gcda files to `to`. The paths in the archive start with the
 * path of the kernel's build directory. `wanted` is a shell pattern that selects among those paths,
 * and may use the form @(ONE|OTHER).
 */
int gcov_pack(const char *wanted, FILE *to, struct srv6_error *err);

#endif
