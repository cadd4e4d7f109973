/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An exact profile: where the instructions of one operation go. Where operations differ, a sample of
 * them was traced, and each figure is their mean. docs/formats.md explains the members.
 */
#ifndef MICROBENCH_RESULT_PROFILE_H
#define MICROBENCH_RESULT_PROFILE_H

#include "result/environment.h"

struct profile_counts {
	double instructions, returns, indirect_calls, atomics;
	double code_cachelines, data_cachelines, written_cachelines;
};

/* One call of a function. Those that it makes follow it, one level deeper. */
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
	const char *function; /* as in the source */
	const char *within; /* the function that has the code: the same, unless that was inlined */
	const char *file;
	uint32_t line;
	const char *text; /* NULL if the source is not at hand */
	double self, total;
};

struct shared_line {
	const char *function; /* the first that writes it */
	struct texts functions; /* all that touch it */
	const char *symbol; /* may be NULL */
	bool is_atomic;
};

/* The first call of each operation's deferred work. It is no function, and has no instructions. */
#define DEFERRED_ROOT "[deferred]"

struct profile {
	const char *scenario;
	const struct environment *environment;
	uint32_t operations;
	double burst; /* the packets of one operation, if it is a burst; otherwise NAN */
	struct profile_counts counts;
	LIST_OF(struct call) calls;
	LIST_OF(struct function_cost) functions; /* the dearest first */
	/* These two may be absent. */
	LIST_OF(struct source_line) lines;
	LIST_OF(struct shared_line) shared_lines;
	/* None of the above has the deferred work. */
	double deferred_instructions; /* NAN if it was not counted */
	const struct profile
		*deferred; /* with only the counts, calls, functions and lines; or NULL */
	const struct json_t *stored; /* what it was read from, with the keys that we do not know */
};

/* One, or two whose difference is meant. */
struct profiles {
	struct profile *items;
	size_t count;
};

/* A function's own instructions on each side. */
struct function_change {
	const char *function;
	double before, after, change;
};

/* The instructions of a source line, with those of the calls that it makes, on each side. */
struct line_cause {
	const char *function, *file;
	uint32_t line;
	const char *text; /* NULL if the source is not at hand */
	double before, after, change;
};

/* The difference of two profiles. Its functions add up to the change in all. */
struct cause {
	const char *scenario; /* of the second */
	uint32_t operations; /* likewise */
	double before, after, change;
	double deferred_before, deferred_after; /* parts of those; NAN unless a side has any */
	struct texts
		shared; /* cache lines that only the second's CPUs contend for; may be absent */
	LIST_OF(struct function_change)
	functions; /* those that changed, the largest change first */
	LIST_OF(struct line_cause) lines; /* likewise; may be absent */
};

extern const struct field cause_fields[];

/* From its calls and its number of operations. */
void profile_add_functions(struct profile *profile);
/* The instructions of a call, with those of the calls that it makes. */
uint64_t profile_call_total(const struct profile *profile, const struct call *call);
/* With its deferred work as the last call of each operation. The counts of cache lines stay its own. */
struct profile profile_whole(const struct profile *profile);
/* Both whole, unless the deferred work of one was not counted. */
struct profiles profiles_comparable(const struct profile *before, const struct profile *after);
/* As "NAME, written by FUNCTION". */
const char *shared_line_text(const struct shared_line *line);
struct cause profile_difference(const struct profile *before, const struct profile *after);

#endif
