/* SPDX-License-Identifier: GPL-2.0-only */
/* The functions of a profile by their shares or, if `before` is not empty, by their changes. */
#ifndef REPORT_SHARES_H
#define REPORT_SHARES_H

#include "analysis/stacks.h"

/* Only the first few. */
void print_shares(const struct stacks *before, const struct stacks *after);
int print_shares_json(const struct stacks *before, const struct stacks *after,
		      struct srv6_error *err);

#endif
