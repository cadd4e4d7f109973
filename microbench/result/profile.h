/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An exact profile says where the instructions of one operation, such as forwarding a packet, are
 * spent. If a scenario's operations differ from each other, several are traced and each figure is
 * their mean. docs/formats.md explains the members.
 */
#ifndef MICROBENCH_RESULT_PROFILE_H
#define MICROBENCH_RESULT_PROFILE_H

#include "result/environment.h"

struct profile_counts {
	double instructions, returns, indirect_calls, atomics;
	double code_cachelines, data_cachelines, written_cachelines;
};

/*
 * One call of a function. In a profile's list, the calls that it makes follow it, with a depth that
 * is greater by one.
 */
struct call {
	uint32_t operation, depth;
	const char *function;
	uint32_t self;
};

struct function_cost {
	const char *function;
	double self, total, calls;
};

struct source_line {
	const char *function; /* the function that contains this line in the source */
	/*
	 * The function whose machine code contains the line. It differs from `function` only if
	 * `function` was inlined.
	 */
	const char *within;
	const char *file;
	uint32_t line;
	const char *text; /* the text of the line; NULL if the source is not available */
	double self, total;
};

/* A cache line that one CPU writes and another CPU also accesses. */
struct shared_line {
	const char *function; /* the first function that writes the cache line */
	struct texts functions; /* all functions that access the cache line */
	const char *symbol; /* the variable that is written; NULL if it has no symbol */
	bool is_atomic;
};

/*
 * The name of the pseudo-call at the root of each operation's deferred work. It is not a real
 * function, and has no instructions of its own.
 */
#define DEFERRED_ROOT "[deferred]"

struct profile {
	const char *scenario;
	const struct environment *environment;
	uint32_t operations;
	double burst; /* the number of packets in one operation with burst=; otherwise NAN */
	struct profile_counts counts;
	LIST_OF(struct call) calls;
	LIST_OF(struct function_cost) functions; /* sorted by `self`, the most expensive first */
	/* These two lists may be absent (their `items` are NULL). */
	LIST_OF(struct source_line) lines;
	LIST_OF(struct shared_line) shared_lines;
	/*
	 * The members above exclude the work that the operation defers, such as RCU callbacks.
	 * These two describe that work.
	 */
	double deferred_instructions; /* NAN if deferred work was not counted */
	/* A profile of the deferred work, with only counts, calls, functions and lines; or NULL. */
	const struct profile *deferred;
	/* The JSON that this was loaded from, including unknown keys, or NULL. */
	const struct json_t *stored;
};

/* Either one profile, or two profiles that are to be compared. */
struct profiles {
	struct profile *items;
	size_t count;
};

/* A function's instruction count, without its callees, in each of two profiles. */
struct function_change {
	const char *function;
	double before, after, change;
};

/* A source line's instruction count, including the calls that it makes, in each of two profiles. */
struct line_cause {
	const char *function, *file;
	uint32_t line;
	const char *text; /* the text of the line; NULL if the source is not available */
	double before, after, change;
};

/*
 * The difference between two profiles, which shows the cause of a change in cost. The changes in
 * `functions` add up to `change`.
 */
struct cause {
	const char *scenario; /* the scenario of the second profile */
	uint32_t operations; /* the number of operations traced for the second profile */
	double before, after, change;
	/*
	 * The parts of `before` and `after` that are deferred work. They are NAN unless both sides
	 * counted deferred work and at least one has some.
	 */
	double deferred_before, deferred_after;
	/*
	 * A description of each cache line that the CPUs contend for in the second profile but not
	 * in the first. May be absent.
	 */
	struct texts shared;
	/* The functions that changed, with the largest change first. */
	LIST_OF(struct function_change) functions;
	/* The source lines that changed, with the largest change first. May be absent. */
	LIST_OF(struct line_cause) lines;
};

extern const struct field cause_fields[];

/* Computes the profile's `functions` from its `calls` and its number of operations. */
void profile_add_functions(struct profile *profile);
/* Returns the instructions of a call, including those of the calls that it makes. */
uint64_t profile_call_total(const struct profile *profile, const struct call *call);
/*
 * Returns a copy of the profile with the deferred work merged in, as the last call of each
 * operation. The counts of cache lines still exclude the deferred work.
 */
struct profile profile_whole(const struct profile *profile);
/*
 * Returns copies of two profiles that can be compared. They include the deferred work (see
 * profile_whole()) only if both profiles have counted it.
 */
struct profiles profiles_comparable(const struct profile *before, const struct profile *after);
/* Describes a shared cache line, in the form "NAME, written by FUNCTION". */
const char *shared_line_text(const struct shared_line *line);
struct cause profile_difference(const struct profile *before, const struct profile *after);

#endif
