/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A profile in the "folded stacks" format of flame graphs. Each distinct call stack is a string
 * such as "outer;inner", with the number of samples that were taken in it. All memory comes from
 * the pool (base/pool.h).
 */
#ifndef ANALYSIS_STACKS_H
#define ANALYSIS_STACKS_H

#include "base/fields.h"

struct stack {
	const char *functions;
	uint64_t samples;
};

/* A list of stacks, sorted so that those which start with the same functions are adjacent. */
struct stacks {
	struct stack *items;
	size_t count;
};

/* The percentage of samples that have a function anywhere in their call stack. */
struct share {
	const char *function;
	double before; /* the percentage in an earlier profile; 0 if there is no earlier profile */
	double after;
};

struct shares {
	struct share *items;
	size_t count;
};

/*
 * Sorts `all`, and returns a list in which equal stacks are merged and their samples are added up.
 */
struct stacks stacks_merge(struct stacks *all);
/* Parses the output of `perf script -F ip,sym` into folded stacks. It modifies `script`. */
struct stacks stacks_fold(char *script);
int stacks_load(const char *path, struct stacks *stacks, struct srv6_error *err);
int stacks_save(const struct stacks *stacks, const char *path, struct srv6_error *err);

uint64_t stacks_total(const struct stacks *stacks);
/*
 * Returns the share of every function that is in either profile, the largest change first. `before`
 * may be empty.
 */
struct shares stacks_shares(const struct stacks *before, const struct stacks *after);

#endif
