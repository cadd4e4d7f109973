/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What was measured, whatever the kind of measurement.
 *
 * A result belongs to one scenario, and holds metrics: figures that can be compared, such as the
 * median cost of a packet or the rate that loses none. Comparing and reporting work on the metrics.
 * What is particular to a kind is in the result's details, which its struct result_kind describes.
 * A result set is the results of one command on one kernel, and is what a result file holds.
 *
 * All of it lives in the pool.
 */
#ifndef MICROBENCH_RESULT_RESULT_H
#define MICROBENCH_RESULT_RESULT_H

#include <srv6bench/stats.h>

#include "base/unit.h"
#include "result/environment.h"

/* Of runs, and of the rounds in one run. */
#define RESULT_MAX_SERIES 1000

enum direction {
	LOWER_IS_BETTER,
	HIGHER_IS_BETTER,
};

enum metric_form {
	METRIC_SAMPLES, /* the median of many samples, which have a histogram */
	METRIC_RATE, /* the mean of one figure a run */
};

struct metric_type {
	const char *name; /* NULL for the metric that stands for the whole scenario */
	enum direction better;
	/* Of its object in a file. With NULL its fields are among the result's own. */
	const char *key;
	const char *mean_key; /* of a rate, whose mean stands beside that object */
};

/* A list for each run. */
struct round_figures {
	struct numbers *items;
	size_t count;
};

struct metric {
	const struct metric_type *type;
	double value; /* the median or the mean; NAN if a run found no rate */
	struct numbers runs; /* each run's own value */

	/* Of METRIC_SAMPLES. */
	struct stats stats;
	double p50_ns, p90_ns, p99_ns; /* NAN if the clock has no rate */
	/* The mean of each run's samples, capped at their 99th percentile. It may be absent. */
	struct numbers run_means;
	/* If it took turns with another kernel: for each run, each good round's figure. */
	struct round_figures rounds;
	/* The capped means of the same rounds. A mixture has none, since its rounds are such means. */
	struct round_figures round_means;
	struct numbers disturbed_runs; /* their places in `runs`, from 0 */

	/* Of METRIC_RATE. */
	double deviation;
	struct interval interval;
	bool generator_bound; /* it is the generator's limit, and the forwarder's is higher */
	bool link_bound; /* that limit is the outgoing link's */
	bool unconfirmed; /* long trials did not bear it out */
	bool unsettled; /* the trials ran out, so it is only a lower bound */
};

/* A key of a scenario, such as segs=8 or tunsrc=off. */
struct key_value {
	const char *name;
	const char *word; /* NULL if the value is a number */
	double number; /* NAN if it is a word */
};

struct key_values {
	struct key_value *items;
	size_t count;
};

/* For each packet; NAN where they cannot be counted. */
struct counters {
	double reallocs, lookups;
};

/* A scenario's cost over that of another, as medians over rounds that took turns. */
struct baseline {
	const char *scenario;
	double p50; /* of that other one */
	double extra, ratio;
};

/* The work that an operation leaves for later. In the result's unit. */
struct deferred {
	double value; /* NAN if it was not counted */
	struct numbers runs;
	/*
	 * Some of it runs within later samples of the control plane. This much of it is in the samples' plain
	 * mean, and this much in each run's capped mean. They are NAN and empty in other results.
	 */
	double overlap;
	struct numbers overlap_runs;
	/*
	 * If `value` is an exact count of operations that were taken one at a time, this is the mean over a
	 * long row of them. It is NAN if `value` is 0, or is such a mean itself.
	 */
	double sustained;
};

#define DEFERRED_UNKNOWN ((struct deferred){ NAN, .overlap = NAN, .sustained = NAN })

/* Whether an amount of deferred work is known, and is not printed as 0. */
static inline bool is_some_work(double amount)
{
	return amount > 0.5;
}

/* The part that is in the runs' capped means too. */
double deferred_mean_overlap(const struct deferred *deferred);

/* How many times one CPU's work all CPUs get done. */
struct scaling {
	uint64_t cpus;
	double alone; /* the median sample on one CPU */
	double factor;
};

/* Of the rounds of all runs. */
struct disturbance {
	uint64_t rounds;
	uint64_t repeats; /* how often a disturbed one was taken again */
	uint64_t disturbed; /* that are so still */
};

struct result {
	const struct result_kind *kind;
	const char *scenario;
	struct key_values keys;
	/* Of a scenario file: its text, and a hash of all that it reads. Otherwise NULL. */
	const char *scenario_text, *inputs_hash;
	const struct unit *unit; /* of all its metrics */
	LIST_OF(struct metric) metrics; /* at least one, in the order of the kind's */
	struct counters counters;
	/* On if its samples differ in cost by nature. The figures of its rounds are then capped means. */
	enum switch_state mixture;
	double empty_window; /* where it is not the environment's; otherwise NAN */
	struct deferred deferred;
	const struct baseline *baseline; /* may be NULL */
	const struct scaling *scaling; /* NULL unless other CPUs were at work */
	const struct disturbance *disturbance; /* NULL where time is not real, or it is not known */
	struct texts verified; /* a clause for each thing that was; absent if that is not known */
	void *details; /* a struct of the kind's own */
	const struct json_t *stored; /* what it was read from, with the keys that we do not know */
};

struct result_kind {
	const char *name;
	const struct unit *const *units; /* that it may be in */
	enum metric_form form;
	/* Of METRIC_SAMPLES, any but the first may be absent. */
	const struct metric_type *metrics;
	size_t nmetrics;
	bool has_counters;
	bool can_take_turns; /* with another kernel, in `srv6bench ab` */
	bool is_never_exact; /* even its instruction counts differ from boot to boot */

	const struct field *fields; /* of the details */
	size_t details_size;
	/* These are lists of keys, which end with NULL, or NULL for none. */
	const char *const *input_keys; /* texts of the details that tell which input was used */
	const char *const *environment_keys; /* that must be known */

	/* All five may be NULL. This one refuses a stored result that contradicts itself. */
	int (*check)(const struct result *result, struct srv6_error *err);
	/* Adds a warning for each way in which the two did different work. */
	void (*warn)(const struct result *before, const struct result *after,
		     struct texts *warnings);
	/* Prints whole lines on what was done and verified, to follow the scenario's name. */
	void (*describe)(const struct result *result);
	/* What was measured, in a phrase for someone who does not know the scenario. */
	const char *(*explain)(const struct result *result);
	/* What a chart's title must add so as not to mislead, or "". */
	const char *(*remark)(const struct result *result);
};

/* A scenario that the kernel lacks. */
struct skipped {
	const char *scenario, *reason;
};

struct result_set {
	struct environment environment;
	/* At least one, of one unit and one form, with no name twice. */
	LIST_OF(struct result) results;
	LIST_OF(struct skipped) skipped;
	const struct json_t *stored;
};

/* With no metric yet, and everything optional absent. */
void result_init(struct result *result, const struct result_kind *kind);
/* Adds the kind's metric at that index, with everything absent. */
struct metric *result_add_metric(struct result *result, size_t index);
/* Returns NULL if the result lacks it. */
const struct metric *result_metric(const struct result *result, const struct metric_type *type);

/* The value of a key, or NULL. */
const struct key_value *result_key(const struct result *result, const char *name);
bool key_values_equal(const struct key_values *a, const struct key_values *b);
/* How many operations each sample is the mean of: 1 unless batch= or burst= says otherwise. */
double result_batch(const struct result *result);
/* A number of its details by its key in a file, or NAN if its kind has none. */
double result_number(const struct result *result, const char *key);

/* Both return NULL if the set, which may be NULL, has no such scenario. */
const struct result *result_set_find(const struct result_set *set, const char *scenario);
const struct skipped *result_set_find_skipped(const struct result_set *set, const char *scenario);

/* Of METRIC_SAMPLES, the metric of the whole scenario. Any others are of parts of its samples. */
static inline const struct metric *result_whole(const struct result *result)
{
	return &result->metrics.items[0];
}

/* Whether another boot would give the same figures, so that one run is enough for a verdict. */
static inline bool result_is_exact(const struct result *result)
{
	return result->unit->is_exact && !result->kind->is_never_exact;
}

/* The index of the first histogram to show. Where there are parts, they take the whole's place. */
static inline size_t result_first_part(const struct result *result)
{
	return result->metrics.count > 1 ? 1 : 0;
}

/* The first result stands for the set's unit and form. */
static inline const struct result *result_set_first(const struct result_set *set)
{
	return &set->results.items[0];
}

#endif
