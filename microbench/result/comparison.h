/* SPDX-License-Identifier: GPL-2.0-only */
/* A comparison of two result sets, "before" and "after": how much each metric has changed. */
#ifndef MICROBENCH_RESULT_COMPARISON_H
#define MICROBENCH_RESULT_COMPARISON_H

#include "result/profile.h"
#include "result/result.h"

/* How a change and its confidence interval were computed. docs/comparing.md has the statistics. */
enum method {
	METHOD_NONE, /* a side has only one timed run, so there is no confidence interval */
	METHOD_EXACT,
	METHOD_PAIRED,
	METHOD_UNPAIRED,
};

enum verdict {
	VERDICT_NONE,
	VERDICT_SAME, /* the confidence interval includes 0 */
	VERDICT_FASTER,
	VERDICT_SLOWER,
};

/* The statistic that a change compares between the two sides. */
enum figure {
	FIGURE_TYPICAL, /* the median, the mean of the middle half, or a rate */
	FIGURE_CAPPED_MEAN, /* the mean of all samples, each capped at the 99th percentile */
	FIGURE_MEAN,
	NFIGURES,
};

/* The names of the values of enum method and enum verdict. Both arrays end with NULL. */
extern const char *const method_names[];
extern const char *const verdict_names[];

struct change_side {
	double value; /* the median of all samples, or the mean rate */
	uint64_t runs;
	struct counters counters;
	/* The figure that the change is computed from. It is NAN if a loaded file lacks it. */
	double estimate;
	/* The part of `estimate` that is deferred work; NAN if that was not counted. */
	double deferred;
	/*
	 * How many times the work of one CPU all the busy CPUs did (see struct scaling). It is NAN
	 * if only one CPU was busy.
	 */
	double scaling;
	/* The number of runs used, if disturbed runs were left out; otherwise NAN. */
	double good_runs;
};

struct change {
	/* The scenario's name, followed by " (METRIC)" if the metric has a name. */
	const char *name;
	struct change_side before, after;
	double percent;
	struct interval interval; /* in percent */
	enum method method;
	enum verdict verdict;
	bool regression; /* the verdict is "slower", by more than the comparison's threshold */
	enum figure figure; /* the statistic that was compared; it is not saved in files */
};

struct changes {
	struct change *items;
	size_t count;
};

struct causes {
	struct cause *items;
	size_t count;
};

struct comparison {
	double threshold; /* a slowdown of more than this percentage is a regression */
	struct changes changes; /* there is at least one change */
	struct texts warnings;
	/*
	 * How the packets that came out of the two kernels differed, if --output-differs has
	 * allowed that. May be absent.
	 */
	struct texts output_differences;
	struct causes causes; /* the changes by function, for each traced scenario; may be absent */
	/* Sentences that say why a scenario has no entry in `causes`. May be absent. */
	struct texts untraced;
	/*
	 * The names of metrics that could not be compared, and so may have got worse unnoticed.
	 * They are not saved in files.
	 */
	struct texts left_out;
	const struct result_set *before, *after;
	/*
	 * The comparison was loaded from a file without "estimate" keys, so it is also saved
	 * without them.
	 */
	bool omits_estimates;
};

/* Returns true if the environments show that the two sides' kernels are different builds. */
bool comparison_is_of_builds(const struct comparison *comparison);
/*
 * Returns true if the kernels are different builds, and at least one of them was timed with only
 * one link order of its code. See "Layout" in docs/comparing.md.
 */
bool comparison_has_fixed_layouts(const struct comparison *comparison);
/* Returns true if the change belongs to that scenario, as a whole or as one of its metrics. */
bool change_is_of(const struct change *change, const char *scenario);
/* Returns the change with this name, or NULL. */
const struct change *changes_find(const struct changes *changes, const char *name);

/* The JSON fields of a struct change, and the field type for a pointer to a struct comparison. */
extern const struct field change_fields[];
extern const struct field_type field_comparison;

#endif
