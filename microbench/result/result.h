/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The structs that hold results, for every kind of measurement.
 *
 * A result belongs to one scenario and holds metrics. A metric is a figure that can be compared,
 * such as the median cost of a packet or the highest rate without loss. Comparing and reporting
 * work on the metrics. Data that is specific to one kind of measurement is in the result's
 * `details`, which its struct result_kind describes. A result set holds the results of one command
 * on one kernel, and is the content of a result file.
 *
 * All of these are allocated in the pool (base/pool.h).
 */
#ifndef MICROBENCH_RESULT_RESULT_H
#define MICROBENCH_RESULT_RESULT_H

#include <srv6bench/stats.h>

#include "base/unit.h"
#include "result/environment.h"

/* The maximum number of runs, and also the maximum number of rounds in one run. */
#define RESULT_MAX_SERIES 1000

enum direction {
	LOWER_IS_BETTER,
	HIGHER_IS_BETTER,
};

enum metric_form {
	METRIC_SAMPLES, /* the median of many timed samples, with their histogram */
	METRIC_RATE, /* a packet rate: each run finds one rate, and the metric is their mean */
};

struct metric_type {
	const char *name; /* NULL for the metric that covers the whole scenario */
	enum direction better;
	/*
	 * The JSON key of the metric's object. If it is NULL, the metric's fields are stored
	 * directly in the result's object.
	 */
	const char *key;
	/* For a rate, the JSON key of its mean, which is stored in the result's object. */
	const char *mean_key;
};

/* One list for each run, with a figure for each round of that run. */
struct round_figures {
	struct numbers *items;
	size_t count;
};

struct metric {
	const struct metric_type *type;
	double value; /* the median sample or the mean rate; NAN if a run found no rate */
	struct numbers runs; /* the median or the rate of each run */

	/* These members are used only for METRIC_SAMPLES. */
	struct stats stats;
	/* Percentiles in nanoseconds; NAN if the clock has no rate. */
	double p50_ns, p90_ns, p99_ns;
	/*
	 * The mean of each run's samples, with each sample capped at the run's 99th percentile. The
	 * list may be absent.
	 */
	struct numbers run_means;
	/*
	 * The average of each undisturbed round of each run. It is set only if the metric was
	 * measured in turns with another kernel.
	 */
	struct round_figures rounds;
	/*
	 * The capped means of the same rounds. They are absent if the result's `mixture` is on,
	 * because `rounds` then holds capped means already.
	 */
	struct round_figures round_means;
	struct numbers disturbed_runs; /* the indexes in `runs` of the runs that were disturbed */

	/* These members are used only for METRIC_RATE. */
	double deviation;
	struct interval interval;
	/* The traffic generator limited the rate; the forwarder could do more. */
	bool generator_bound;
	bool link_bound; /* the capacity of the outgoing link limited the rate */
	bool unconfirmed; /* the longer trials that should confirm the rate failed */
	bool unsettled; /* the search ran out of trials, so the rate is only a lower bound */
};

/* A key of a scenario, such as segs=8 or tunsrc=off. */
struct key_value {
	const char *name;
	const char *word; /* the value as a word; NULL if it is a number */
	double number; /* the value as a number; NAN if it is a word */
};

struct key_values {
	struct key_value *items;
	size_t count;
};

/* The skb head reallocations and FIB look-ups per packet. Each is NAN if it cannot be counted. */
struct counters {
	double reallocs, lookups;
};

/*
 * A scenario's cost relative to a baseline scenario, such as plain forwarding. `extra` (the
 * difference) and `ratio` are medians over pairs of rounds that were measured in turns.
 */
struct baseline {
	const char *scenario;
	double p50; /* the median sample of the baseline scenario */
	double extra, ratio;
};

/*
 * The cost of the work that an operation leaves for later, such as RCU callbacks and work items. It
 * is per operation, in the result's unit.
 */
struct deferred {
	double value; /* the median over the runs; NAN if deferred work was not counted */
	struct numbers runs;
	/*
	 * In control-plane scenarios, some deferred work runs while a later operation is being
	 * timed, and so is also counted in that operation's sample. `overlap` is how much this
	 * raises the plain mean of the samples. `overlap_runs` is how much it raises each run's
	 * capped mean. In other results they are NAN and empty.
	 */
	double overlap;
	struct numbers overlap_runs;
	/*
	 * The deferred work per operation in a long sequence of operations, which includes work
	 * that the kernel does in batches. It is set only if `value` is an exact count from
	 * operations that were run one at a time, and is not 0. Otherwise it is NAN.
	 */
	double sustained;
};

#define DEFERRED_UNKNOWN ((struct deferred){ NAN, .overlap = NAN, .sustained = NAN })

/* Returns true if an amount of deferred work is known and does not round to 0. */
static inline bool is_some_work(double amount)
{
	return amount > 0.5;
}

/*
 * Returns the mean of `overlap_runs`, or 0 if that list is empty. This much of the deferred work is
 * already included in the runs' capped means.
 */
double deferred_mean_overlap(const struct deferred *deferred);

/*
 * How well a scenario scales: together, the `cpus` CPUs do `factor` times the work of one CPU that
 * runs alone.
 */
struct scaling {
	uint64_t cpus;
	double alone; /* the median sample when only one CPU is busy */
	double factor;
};

/* Counts, over all runs, the rounds that other load on the machine has disturbed. */
struct disturbance {
	uint64_t rounds;
	uint64_t repeats; /* how many times a disturbed round was repeated */
	uint64_t disturbed; /* the rounds that were still disturbed after the repeats */
};

struct result {
	const struct result_kind *kind;
	const char *scenario;
	struct key_values keys;
	/*
	 * For a scenario file, its text and a hash of all its input files. Otherwise both are NULL.
	 */
	const char *scenario_text, *inputs_hash;
	const struct unit *unit; /* the unit of all the metrics */
	LIST_OF(struct metric) metrics; /* at least one, in the order of kind->metrics */
	struct counters counters;
	/*
	 * SWITCH_ON if the samples inherently differ in cost, as with several flows or addresses.
	 * The figures in a metric's `rounds` are then capped means (see `run_means`).
	 */
	enum switch_state mixture;
	/*
	 * The overhead of the timing itself, which is the sample that an empty operation would
	 * give. It is set if the kernel module did not time the result. Otherwise it is NAN, and
	 * the environment's timer_overhead applies.
	 */
	double empty_window;
	struct deferred deferred;
	const struct baseline *baseline; /* NULL if no baseline scenario was measured */
	const struct scaling *scaling; /* NULL unless other CPUs were busy during the measurement */
	/*
	 * NULL if the machine does not measure real time, or if a loaded file lacks these counts.
	 */
	const struct disturbance *disturbance;
	/* A phrase for each thing that was verified. It is absent if a loaded file does not say. */
	struct texts verified;
	void *details; /* a struct specific to the kind, which kind->fields describes */
	/* The JSON that this was loaded from, including unknown keys, or NULL. */
	const struct json_t *stored;
};

struct result_kind {
	const char *name;
	const struct unit *const *units; /* the units that its results may have; ends with NULL */
	enum metric_form form;
	/* The types of its metrics. With METRIC_SAMPLES, a result may lack any but the first. */
	const struct metric_type *metrics;
	size_t nmetrics;
	bool has_counters;
	bool can_take_turns; /* `srv6bench ab` can measure it on two kernels in turns */
	bool is_never_exact; /* even its instruction counts differ from boot to boot */

	const struct field *fields; /* the JSON fields of a result's `details` */
	size_t details_size;
	/* The next two are NULL-terminated lists of JSON keys. Either list may itself be NULL. */
	const char *const *input_keys; /* the strings in `details` that identify the input data */
	const char *const *environment_keys; /* the keys that a loaded environment must have */

	/*
	 * Fails if a loaded result contradicts itself. This callback and the four below are
	 * optional.
	 */
	int (*check)(const struct result *result, struct srv6_error *err);
	/* Adds a warning for each way in which the two results measured different work. */
	void (*warn)(const struct result *before, const struct result *after,
		     struct texts *warnings);
	/*
	 * Prints whole lines that say what was done and verified. They follow the scenario's name
	 * in a report.
	 */
	void (*describe)(const struct result *result);
	/* Returns a phrase that tells a reader who does not know the scenario what was measured. */
	const char *(*explain)(const struct result *result);
	/* Returns a remark that a chart's title needs in order not to mislead, or "". */
	const char *(*remark)(const struct result *result);
};

/* A scenario that was not measured, because the kernel lacks a feature that it needs. */
struct skipped {
	const char *scenario, *reason;
};

struct result_set {
	struct environment environment;
	/*
	 * There is at least one result. All have the same unit and the same enum metric_form, and
	 * their scenario names are unique.
	 */
	LIST_OF(struct result) results;
	LIST_OF(struct skipped) skipped;
	const struct json_t *stored;
};

/* Initialises a result with no metrics, and with every optional member absent. */
void result_init(struct result *result, const struct result_kind *kind);
/* Adds a metric of the type kind->metrics[index], with all its figures absent, and returns it. */
struct metric *result_add_metric(struct result *result, size_t index);
/* Returns the result's metric of that type, or NULL. */
const struct metric *result_metric(const struct result *result, const struct metric_type *type);

/* Returns the scenario key with this name, such as "segs", or NULL. */
const struct key_value *result_key(const struct result *result, const char *name);
bool key_values_equal(const struct key_values *a, const struct key_values *b);
/*
 * Returns the number of operations that each sample is the mean of. That is 1 unless the scenario
 * has batch= or burst=.
 */
double result_batch(const struct result *result);
/* Returns the number in the result's `details` that has this JSON key, or NAN if there is none. */
double result_number(const struct result *result, const char *key);

/* Both functions return NULL if the set has no such scenario, or if `set` is NULL. */
const struct result *result_set_find(const struct result_set *set, const char *scenario);
const struct skipped *result_set_find_skipped(const struct result_set *set, const char *scenario);

/*
 * Returns the metric that covers all samples of a METRIC_SAMPLES result. Any further metrics cover
 * subsets of the samples, such as the hits and the misses of a look-up.
 */
static inline const struct metric *result_whole(const struct result *result)
{
	return &result->metrics.items[0];
}

/*
 * Returns true if every boot would give the same figures, so that one run is enough for a verdict.
 */
static inline bool result_is_exact(const struct result *result)
{
	return result->unit->is_exact && !result->kind->is_never_exact;
}

/*
 * Returns the index of the first metric whose histogram a report shows. If the result has metrics
 * for subsets of its samples, those are shown instead of metric 0, which covers all samples.
 */
static inline size_t result_first_part(const struct result *result)
{
	return result->metrics.count > 1 ? 1 : 0;
}

/* Returns the set's first result, which has the same unit and form as all the others. */
static inline const struct result *result_set_first(const struct result_set *set)
{
	return &set->results.items[0];
}

#endif
