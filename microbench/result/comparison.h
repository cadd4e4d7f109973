/* SPDX-License-Identifier: GPL-2.0-only */
/* Two result sets side by side: how each metric changed from one to the other. */
#ifndef MICROBENCH_RESULT_COMPARISON_H
#define MICROBENCH_RESULT_COMPARISON_H

#include "result/profile.h"
#include "result/result.h"

/* How a change and its interval were found. docs/comparing.md has the statistics. */
enum method {
	METHOD_NONE, /* one timed run a side, which gives no interval */
	METHOD_EXACT,
	METHOD_PAIRED,
	METHOD_UNPAIRED,
};

enum verdict {
	VERDICT_NONE,
	VERDICT_SAME, /* the interval includes 0 */
	VERDICT_FASTER,
	VERDICT_SLOWER,
};

/* What the two figures of a change are. */
enum figure {
	FIGURE_TYPICAL, /* the median, the mean of the middle half, or a rate */
	FIGURE_CAPPED_MEAN, /* of all samples, each capped at the 99th percentile */
	FIGURE_MEAN,
	NFIGURES,
};

/* Both end with NULL. */
extern const char *const method_names[];
extern const char *const verdict_names[];

struct change_side {
	double value; /* the median of all samples, or the mean rate */
	uint64_t runs;
	struct counters counters;
	double estimate; /* the figure that the change is of; NAN in a file that lacks it */
	double deferred; /* the part of that which is deferred work; NAN if it has none counted */
	double scaling; /* NAN unless other CPUs were at work */
	double good_runs; /* that the change rests on; NAN if it rests on all */
};

struct change {
	const char *name; /* the scenario's, and then the metric's if that has one */
	struct change_side before, after;
	double percent;
	struct interval interval; /* in percent */
	enum method method;
	enum verdict verdict;
	bool regression; /* slower, by more than the threshold */
	enum figure figure; /* files do not have it */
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
	double threshold; /* percent */
	struct changes changes; /* at least one */
	struct texts warnings;
	struct texts output_differences; /* that --output-differs has accepted; may be absent */
	struct causes causes; /* of the scenarios that were traced; may be absent */
	struct texts untraced; /* sentences on why other scenarios have no cause; may be absent */
	/* The metrics that could not be compared, and may have got worse. It is not stored. */
	struct texts left_out;
	const struct result_set *before, *after;
	bool omits_estimates; /* from its JSON, as the file that it came from does */
};

/* Whether the two sides' kernels are different builds, as far as their environments tell. */
bool comparison_is_of_builds(const struct comparison *comparison);
/* They are, and one of them was timed in a single layout of its code. */
bool comparison_has_fixed_layouts(const struct comparison *comparison);
/* Whether it is of that scenario, or of one of the scenario's metrics. */
bool change_is_of(const struct change *change, const char *scenario);
/* Returns NULL if none has the name. */
const struct change *changes_find(const struct changes *changes, const char *name);

/* The fields of a struct change, and the type of a field that points to a struct comparison. */
extern const struct field change_fields[];
extern const struct field_type field_comparison;

#endif
