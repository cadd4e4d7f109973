// SPDX-License-Identifier: GPL-2.0-only
/* From the names on a command line to jobs, each with its scenario and its baseline. */
#include "base/pool.h"
#include "measure/kind.h"
#include "measure/suite.h"
#include "table/read.h"

static struct job *find_job(struct suite *suite, const struct spec *spec)
{
	for (size_t i = 0; i < suite->count; i++)
		if (spec_equal(&suite->jobs[i].spec, spec))
			return &suite->jobs[i];
	return NULL;
}

static int add_job(struct suite *suite, const struct spec *spec, struct srv6_error *err)
{
	if (suite->count == MAX_SCENARIOS)
		return srv6_bad_input(
			err,
			"more than %d scenarios, baselines included; give a range a step, as in 0..1000+50 or 1..1000x10",
			MAX_SCENARIOS);
	suite->jobs[suite->count++].spec = *spec;
	return 0;
}

/* --addresses changes the default pattern, and --table takes the place of a generated table. */
static int fit_to_files(struct spec *spec, const struct suite_options *options,
			struct srv6_error *err)
{
	if (options->addresses && spec_takes(spec, KEY_PATTERN) &&
	    !spec_is_given(spec, KEY_PATTERN))
		spec->values[KEY_PATTERN] = PATTERN_LIST;
	if (!options->addresses && spec->values[KEY_PATTERN] == PATTERN_LIST)
		return srv6_bad_input(err, "%s: pattern=list needs --addresses FILE", spec->name);
	if (options->table && spec->entry->table.takes_file && spec_is_given(spec, KEY_ROUTES))
		return srv6_bad_input(
			err, "%s: routes= sizes a generated table, so it cannot go with --table",
			spec->name);
	return 0;
}

static int add_named(const struct spec *named, void *arg, struct srv6_error *err)
{
	struct suite *suite = arg;
	struct spec spec = *named;
	const struct job *same;

	if (fit_to_files(&spec, &suite->options, err))
		return -1;
	same = find_job(suite, &spec);
	if (same)
		return srv6_bad_input(err, "'%s' repeats '%s'; --runs repeats a measurement",
				      spec.name, same->spec.name);
	return add_job(suite, &spec, err);
}

static int add_baseline(struct suite *suite, struct job *job, struct srv6_error *err)
{
	struct spec baseline;

	if (!job->spec.entry->baseline)
		return 0;
	if (spec_baseline(&job->spec, all_catalogues, &baseline, err))
		return -1;
	if (!find_job(suite, &baseline) && add_job(suite, &baseline, err))
		return -1;
	job->baseline = find_job(suite, &baseline);
	return 0;
}

static int add_jobs(struct suite *suite, char *const *names, struct srv6_error *err)
{
	if (!*names)
		return srv6_bad_input(err,
				      "name at least one scenario; 'srv6bench list' shows them");
	for (; *names; names++)
		if (spec_expand(*names, all_catalogues, add_named, suite, err))
			return -1;
	suite->named = suite->count;
	for (size_t i = 0; i < suite->named; i++)
		if (add_baseline(suite, &suite->jobs[i], err))
			return -1;
	return 0;
}

static int read_files(struct suite *suite, struct srv6_error *err)
{
	const struct suite_options *options = &suite->options;
	bool table_used = false, addresses_used = false;
	struct table_notes notes;

	for (size_t i = 0; i < suite->count; i++) {
		table_used |= suite->jobs[i].spec.entry->table.takes_file;
		addresses_used |= suite->jobs[i].spec.values[KEY_PATTERN] == PATTERN_LIST;
	}
	if (options->table && !table_used)
		return srv6_bad_input(err, "--table is for the look-up scenarios fib4 and fib6");
	if (options->addresses && !addresses_used)
		return srv6_bad_input(err,
				      "--addresses is for look-up scenarios with no other pattern");

	if (options->table && table_read(options->table, &suite->table, &notes, err))
		return -1;
	if (options->addresses && table_read_addresses(options->addresses, &suite->addresses, err))
		return -1;
	return 0;
}

static int make_scenarios(struct suite *suite, struct srv6_error *err)
{
	const struct suite_options *options = &suite->options;
	const struct scenario_inputs inputs = {
		.table = options->table ? &suite->table : NULL,
		.table_path = options->table,
		.addresses = options->addresses ? &suite->addresses : NULL,
		.addresses_path = options->addresses,
		.samples = options->samples ?: DEFAULT_SAMPLES,
		.seed = options->seed,
	};

	for (size_t i = 0; i < suite->count; i++)
		if (scenario_make(&suite->jobs[i].spec, &inputs, &suite->jobs[i].scenario, err))
			return -1;
	return 0;
}

static void free_tables(void *object)
{
	struct suite *suite = object;

	for (size_t i = 0; i < suite->count; i++)
		scenario_free(&suite->jobs[i].scenario);
	table_free(&suite->table);
	table_free(&suite->addresses);
}

const struct suite *suite_make(char *const *names, const struct suite_options *options,
			       struct srv6_error *err)
{
	struct suite *suite = pool_alloc(1, sizeof(*suite));
	uint64_t all_samples;

	pool_adopt(suite, free_tables);
	suite->options = *options;
	suite->options.runs = options->runs ?: 1;
	all_samples = (uint64_t)(options->samples ?: DEFAULT_SAMPLES) * suite->options.runs;
	if (all_samples > SRV6BENCH_MAX_SAMPLES) {
		srv6_bad_input(err, "--samples times --runs must be at most %d",
			       SRV6BENCH_MAX_SAMPLES);
		return NULL;
	}
	if (add_jobs(suite, names, err) || read_files(suite, err) || make_scenarios(suite, err))
		return NULL;
	return suite;
}

int job_make(const struct spec *spec, struct job *job, struct srv6_error *err)
{
	static const struct scenario_inputs defaults = { .samples = JOB_ADDRESSES, .seed = 1 };

	job->spec = *spec;
	job->baseline = NULL;
	return scenario_make(spec, &defaults, &job->scenario, err);
}
