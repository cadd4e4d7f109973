// SPDX-License-Identifier: GPL-2.0-only
/*
 * Converts a metric to JSON and back, with one layout for samples and another for rates. Reading
 * checks that a metric's figures are consistent, since reports print them side by side.
 */
#include "result/json.h"

#define HISTOGRAM_AT(member) offsetof(struct stats_histogram, member)

static const struct field histogram_fields[] = {
	{ "start", &field_count32, HISTOGRAM_AT(start) },
	{ "width", &field_count32, HISTOGRAM_AT(width) },
	{ "tail", &field_count32, HISTOGRAM_AT(tail) },
	{},
};

static int read_histogram(const struct field *field, const json_t *value, void *member,
			  struct srv6_error *err)
{
	const struct field count_field = { "counts" };
	const json_t *counts = json_object_get(value, count_field.key);
	const size_t rows = json_array_size(counts);
	struct stats_histogram *histogram = member;

	if (rows < 1 || rows > STATS_MAX_ROWS)
		return srv6_bad_input(err, "'%s' must have 1 to %d counts", field->key,
				      STATS_MAX_ROWS);
	histogram->rows = rows;
	for (size_t row = 0; row < rows; row++)
		if (field_count32.read(&count_field, json_array_get(counts, row),
				       &histogram->counts[row], err))
			return -1;
	return fields_read(histogram_fields, value, histogram, err);
}

static json_t *write_histogram(const struct field *field, const void *member)
{
	const struct stats_histogram *histogram = member;
	json_t *object = fields_write(histogram_fields, histogram, NULL);
	json_t *counts = json_array();

	for (uint32_t row = 0; row < histogram->rows; row++)
		json_array_append_new(counts, json_integer(histogram->counts[row]));
	json_object_set_new(object, "counts", counts);
	return object;
}

static const struct field_type field_histogram = { read_histogram, write_histogram };

static const struct field median_item = { "", &field_whole };
static const struct field round_item = { "", &field_real };
static const struct field rounds_item = { "", &field_list, .inner = &round_item, sizeof(double) };
static const struct field rate_item = { "", &field_whole, .presence = REQUIRED_OR_NULL };
static const struct field interval_end = { "", &field_signed_whole };

#define AT(member) offsetof(struct metric, member)

static const struct field sample_fields[] = {
	{ "samples", &field_count32, AT(stats.summary.count) },
	{ "min", &field_count32, AT(stats.summary.min) },
	{ "p50", &field_count32, AT(stats.summary.p50) },
	{ "p90", &field_count32, AT(stats.summary.p90) },
	{ "p95", &field_count32, AT(stats.summary.p95) },
	{ "p99", &field_count32, AT(stats.summary.p99) },
	{ "p999", &field_count32, AT(stats.summary.p999) },
	{ "max", &field_count32, AT(stats.summary.max) },
	{ "mean", &field_count32, AT(stats.summary.average) },
	{ "mad", &field_count32, AT(stats.summary.mad) },
	{ "histogram", &field_histogram, AT(stats.histogram) },
	{ "p50_ns", &field_real, AT(p50_ns), OPTIONAL },
	{ "p90_ns", &field_real, AT(p90_ns), OPTIONAL },
	{ "p99_ns", &field_real, AT(p99_ns), OPTIONAL },
	{ "runs", &field_list, AT(runs), REQUIRED, &median_item, sizeof(double) },
	{ "run_means", &field_list, AT(run_means), OPTIONAL, &round_item, sizeof(double) },
	{ "rounds", &field_list, AT(rounds), OPTIONAL, &rounds_item, sizeof(struct numbers) },
	{ "round_means", &field_list, AT(round_means), OPTIONAL, &rounds_item,
	  sizeof(struct numbers) },
	{ "disturbed_runs", &field_list, AT(disturbed_runs), OPTIONAL, &median_item,
	  sizeof(double) },
	{},
};

static const struct field rate_fields[] = {
	{ "runs", &field_list, AT(runs), REQUIRED, &rate_item, sizeof(double) },
	{ "deviation", &field_whole, AT(deviation), OPTIONAL_NULL },
	{ "interval", &field_interval, AT(interval), OPTIONAL_NULL, &interval_end },
	{ "generator_bound", &field_flag, AT(generator_bound) },
	{ "unsettled", &field_flag, AT(unsettled) },
	{ "link_bound", &field_flag, AT(link_bound), OPTIONAL },
	{ "unconfirmed", &field_flag, AT(unconfirmed), OPTIONAL },
	{},
};

/*
 * Builds the table of the two fields that a rate adds to its result's JSON: the mean, and an object
 * with the other figures.
 */
static void lay_out_rate(const struct metric_type *type, struct field fields[3])
{
	fields[0] = (struct field){ type->mean_key, &field_whole, AT(value), REQUIRED_OR_NULL };
	fields[1] = (struct field){ type->key, &field_struct, 0, REQUIRED, rate_fields };
	fields[2] = (struct field){};
}

static int check_stats(const struct stats *stats, struct srv6_error *err)
{
	const struct stats_summary *summary = &stats->summary;
	const uint32_t ascending[] = { summary->min, summary->p50,  summary->p90, summary->p95,
				       summary->p99, summary->p999, summary->max };
	uint64_t total = stats->histogram.tail;

	for (uint32_t row = 0; row < stats->histogram.rows; row++)
		total += stats->histogram.counts[row];
	if (!total || total != summary->count || !stats->histogram.width)
		return srv6_bad_input(err, "the histogram does not add up to 'samples'");
	for (size_t i = 1; i < ARRAY_SIZE(ascending); i++)
		if (ascending[i - 1] > ascending[i])
			return srv6_bad_input(err, "the percentiles are out of order");
	return 0;
}

static int check_series(const struct numbers *medians, const char *key, struct srv6_error *err)
{
	if (medians->count < 1 || medians->count > RESULT_MAX_SERIES)
		return srv6_bad_input(err, "'%s' must have 1 to %d medians", key,
				      RESULT_MAX_SERIES);
	return 0;
}

static int check_rounds(const struct round_figures *figures, const char *key, size_t runs,
			struct srv6_error *err)
{
	if (figures->items && figures->count != runs)
		return srv6_bad_input(err, "'%s' and 'runs' differ in length", key);
	list_for_each(rounds, figures)
		if (check_series(rounds, key, err))
			return -1;
	return 0;
}

static int read_samples(const json_t *object, struct metric *metric, struct srv6_error *err)
{
	if (fields_read(sample_fields, object, metric, err))
		return -1;
	metric->value = metric->stats.summary.p50;
	if (check_stats(&metric->stats, err))
		return -1;
	if (check_rounds(&metric->rounds, "rounds", metric->runs.count, err) ||
	    check_rounds(&metric->round_means, "round_means", metric->runs.count, err))
		return -1;
	if (metric->run_means.items && metric->run_means.count != metric->runs.count)
		return srv6_bad_input(err, "'run_means' and 'runs' differ in length");
	list_for_each(run, &metric->disturbed_runs)
		if (*run >= (double)metric->runs.count)
			return srv6_bad_input(err, "'disturbed_runs' has a run that 'runs' lacks");
	return check_series(&metric->runs, "runs", err);
}

/* Checks a loaded rate. It may have a mean only if it has runs, and every run found a rate. */
static bool is_sound_rate(const struct metric *metric)
{
	if (metric->runs.count > RESULT_MAX_SERIES)
		return false;
	if (!is_known(metric->value))
		return true;
	list_for_each(rate, &metric->runs)
		if (!is_known(*rate) || *rate == 0)
			return false;
	return metric->value > 0 && metric->runs.count > 0;
}

static int read_rate(const json_t *object, struct metric *metric, struct srv6_error *err)
{
	struct field fields[3];

	lay_out_rate(metric->type, fields);
	if (fields_read(fields, object, metric, err))
		return -1;
	if (!is_sound_rate(metric))
		return srv6_bad_input(err, "'%s' or its runs are not rates",
				      metric->type->mean_key);
	return 0;
}

int metric_from_json(const json_t *object, struct result *result, size_t index,
		     struct srv6_error *err)
{
	const char *key = result->kind->metrics[index].key;
	const json_t *own;

	if (result->kind->form == METRIC_RATE)
		return read_rate(object, result_add_metric(result, index), err);
	if (!key)
		return read_samples(object, result_add_metric(result, index), err);

	own = json_object_get(object, key);
	if (!own && index > 0)
		return 0;
	if (read_samples(own, result_add_metric(result, index), err))
		return srv6_context(err, "in '%s'", key);
	return 0;
}

void metric_to_json(const struct result *result, const struct metric *metric, json_t *object)
{
	const char *key = metric->type->key;
	struct field fields[3];

	if (result->kind->form == METRIC_RATE) {
		lay_out_rate(metric->type, fields);
		fields_write(fields, metric, object);
	} else if (key) {
		json_object_set_new(object, key, fields_write(sample_fields, metric, NULL));
	} else {
		fields_write(sample_fields, metric, object);
	}
}
