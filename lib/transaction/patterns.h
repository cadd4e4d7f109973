/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A large table has few next hops, so most of its lines are an earlier one with another prefix. Such
 * a line is not parsed again: it gets a copy of that one's step.
 */
#ifndef LIB_TRANSACTION_PATTERNS_H
#define LIB_TRANSACTION_PATTERNS_H

#include "transaction.h"

/* Zeroed, it has none. */
struct patterns {
	struct pattern *slots;
	uint32_t generation; /* a slot of another is empty */
	size_t lines;
};

/* Parses a line into a step at the end of the list. Returns that, or NULL. */
typedef struct step *step_maker(struct srv6_words *words, uint32_t line, void *arg,
				struct srv6_error *err);

/* Adds the step that `make` would add to the list, and calls it only if it must. */
int patterns_add_line(struct patterns *patterns, struct steps *steps, struct srv6_words *words,
		      uint32_t line, step_maker *make, void *arg, struct srv6_error *err);
void patterns_free(struct patterns *patterns);

#endif
