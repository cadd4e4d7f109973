/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A profile as folded stacks: each distinct stack of functions, as "outer;inner", with the number of
 * samples that were taken in it. It lives in the pool.
 */
#ifndef ANALYSIS_STACKS_H
#define ANALYSIS_STACKS_H

#include "base/fields.h"

struct stack {
	const char *functions;
	uint64_t samples;
};

/* Sorted so that the stacks through one frame stand together. */
struct stacks {
	struct stack *items;
	size_t count;
};

/* The percentage of samples that a function is anywhere in. */
struct share {
	const char *function;
	double before; /* in an earlier profile; 0 if there is none */
	double after;
};

struct shares {
	struct share *items;
	size_t count;
};

/* Sorts them, and adds up those that are equal. */
struct stacks stacks_merge(struct stacks *all);
/* From the output of `perf script -F ip,sym`, which it cuts up. */
struct stacks stacks_fold(char *script);
int stacks_load(const char *path, struct stacks *stacks, struct srv6_error *err);
int stacks_save(const struct stacks *stacks, const char *path, struct srv6_error *err);

uint64_t stacks_total(const struct stacks *stacks);
/* Of every function in either, the largest change first. `before` may be empty. */
struct shares stacks_shares(const struct stacks *before, const struct stacks *after);

#endif
