/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Lists the functions of a perf profile by their share of the samples. If the earlier profile
 * `before` is not empty, they are listed by the change in their share.
 */
#ifndef REPORT_SHARES_H
#define REPORT_SHARES_H

#include "analysis/stacks.h"

/* Prints only the first 25 functions. print_shares_json() prints them all. */
void print_shares(const struct stacks *before, const struct stacks *after);
int print_shares_json(const struct stacks *before, const struct stacks *after,
		      struct srv6_error *err);

#endif
