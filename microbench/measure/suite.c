// SPDX-License-Identifier: GPL-2.0-only
/* Turns the scenario names on a command line into jobs, each with its scenario and its baseline. */
#include "base/io.h"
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
	suite->jobs[suite->count].spec = *spec;
	suite->jobs[suite->count].is_unweighed = suite->options.is_bare;
	suite->jobs[suite->count++].allows_shell = suite->options.allows_shell;
	return 0;
}

static bool takes_table_file(const struct spec *spec)
{
	return spec->entry->table.takes_file &&
	       (!spec_takes(spec, KEY_TABLE) || spec->values[KEY_TABLE]);
}

/*
 * Adapts a spec to the input files. --addresses makes pattern=list the default, and --table
 * replaces the generated table, so it conflicts with routes=.
 */
static int fit_to_files(struct spec *spec, const struct suite_options *options,
			struct srv6_error *err)
{
	if (options->addresses && spec_takes(spec, KEY_PATTERN) &&
	    !spec_is_given(spec, KEY_PATTERN))
		spec->values[KEY_PATTERN] = PATTERN_LIST;
	if (!options->addresses && spec->values[KEY_PATTERN] == PATTERN_LIST)
		return srv6_bad_input(err, "%s: pattern=list needs --addresses FILE", spec->name);
	if (options->table && takes_table_file(spec) && spec_is_given(spec, KEY_ROUTES))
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
		return srv6_bad_input(err, "'%s' repeats '%s'; to repeat a measurement, use --runs",
				      spec.name, same->spec.name);
	return add_job(suite, &spec, err);
}

/*
 * If --table is given and no scenario uses it yet, sets table=on in every scenario that accepts
 * that key and does not set it explicitly.
 */
static int give_out_table(struct suite *suite, struct srv6_error *err)
{
	for (size_t i = 0; i < suite->count; i++)
		if (takes_table_file(&suite->jobs[i].spec))
			return 0;
	for (size_t i = 0; i < suite->count; i++) {
		struct spec *spec = &suite->jobs[i].spec;

		if (spec_takes(spec, KEY_TABLE) && !spec_is_given(spec, KEY_TABLE) &&
		    spec_set(spec, KEY_TABLE, true, err))
			return -1;
	}
	return 0;
}

static int find_baseline(const struct spec *spec, struct spec *baseline, struct srv6_error *err)
{
	if (spec_baseline(spec, all_catalogues, baseline, err))
		return -1;
	if (!spec_takes(baseline, KEY_HEADROOM))
		return srv6_bad_input(err, "a baseline must send packets, and %s sends none",
				      baseline->name);
	return 0;
}

static int add_baseline(struct suite *suite, struct job *job, struct srv6_error *err)
{
	struct spec baseline;

	if (!job->spec.entry->baseline || suite->options.is_bare)
		return 0;
	if (find_baseline(&job->spec, &baseline, err))
		return srv6_context(err, "%s", job->spec.entry->baseline_place ?: job->spec.name);
	/*
	 * Skip a baseline that needs a table of the other address family. For example, End.DT4 has
	 * IPv4 routes, but its baseline is IPv6 forwarding.
	 */
	if (baseline.values[KEY_TABLE] && baseline.entry->family != job->spec.entry->family)
		return 0;
	if (!find_job(suite, &baseline) && add_job(suite, &baseline, err))
		return -1;
	job->baseline = find_job(suite, &baseline);
	return 0;
}

static int add_alone(struct suite *suite, struct job *job, struct srv6_error *err)
{
	struct spec alone = job->spec;

	if (spec_cpus(&job->spec) == 1 || suite->options.is_bare)
		return 0;
	alone.values[KEY_CPUS] = 1;
	alone.values[KEY_CHURN] = false;
	srv6_append(alone.name, sizeof(alone.name), " on one CPU");
	if (!find_job(suite, &alone) && add_job(suite, &alone, err))
		return -1;
	job->alone = find_job(suite, &alone);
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
	if (suite->options.table && give_out_table(suite, err))
		return -1;
	for (size_t i = 0; i < suite->named; i++)
		if (add_baseline(suite, &suite->jobs[i], err) ||
		    add_alone(suite, &suite->jobs[i], err))
			return -1;
	return 0;
}

static int read_files(struct suite *suite, struct srv6_error *err)
{
	const struct suite_options *options = &suite->options;
	bool table_used = false, addresses_used = false;
	struct table_notes notes;

	for (size_t i = 0; i < suite->count; i++) {
		table_used |= takes_table_file(&suite->jobs[i].spec);
		addresses_used |= suite->jobs[i].spec.values[KEY_PATTERN] == PATTERN_LIST;
	}
	if (options->table && !table_used)
		return srv6_bad_input(
			err,
			"--table is for the look-up scenarios fib4 and fib6, for route-add4 and its like, and for those that take table=on");
	if (options->addresses && !addresses_used)
		return srv6_bad_input(
			err,
			"--addresses is for look-up scenarios with no other pattern; name fib4 or fib6 without pattern=");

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

	for (struct job *job = suite->jobs; job < suite->jobs + suite->count; job++) {
		if (scenario_make(&job->spec, &inputs, &job->scenario, err))
			return -1;
		if (options->output_differs)
			job->differences = pool_alloc(1, sizeof(*job->differences));
	}
	return 0;
}

unsigned int suite_cpus(const struct suite *suite)
{
	unsigned int most = MAX(suite->least_cpus, 1);

	for (size_t i = 0; i < suite->count; i++)
		most = MAX(most, spec_cpus(&suite->jobs[i].spec));
	return most;
}

/* Fails if saving to `path` would overwrite a file that a scenario reads. */
static int check_output(const struct suite *suite, const char *path, struct srv6_error *err)
{
	for (size_t i = 0; i < suite->count; i++) {
		const struct scenario_file *file = suite->jobs[i].scenario.file;

		for (size_t input = 0; file && input < file->paths.count; input++)
			if (files_are_same(file->paths.items[input], path) && !file_is_stream(path))
				return srv6_bad_input(
					err,
					"this would overwrite %s, which a scenario reads; save under another name",
					file->paths.items[input]);
	}
	return 0;
}

static int check_outputs(const struct suite *suite, struct srv6_error *err)
{
	if (suite->options.output_pcap && (suite->named > 1 || !suite->jobs[0].scenario.flows))
		return srv6_bad_input(err, "--output-pcap takes one scenario, which sends packets");
	list_for_each(path, &suite->options.outputs)
		if (check_output(suite, *path, err))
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
	for (size_t i = 0; !options->runs && options->is_compared && i < suite->count; i++)
		suite->options.runs =
			MAX(suite->options.runs,
			    measure_kind_of(suite->jobs[i].spec.catalogue)->least_compared_runs);
	return check_outputs(suite, err) ? NULL : suite;
}

/* Returns a shallow copy, which shares the routing tables with the original. */
static struct suite *copy_suite(const struct suite *suite)
{
	struct suite *copy = pool_alloc(1, sizeof(*copy));

	*copy = *suite;
	for (size_t i = 0; i < suite->count; i++) {
		const struct job *job = &suite->jobs[i];

		if (job->baseline)
			copy->jobs[i].baseline = copy->jobs + (job->baseline - suite->jobs);
		if (job->alone)
			copy->jobs[i].alone = copy->jobs + (job->alone - suite->jobs);
	}
	return copy;
}

const struct suite *suite_of_two_setups(const struct suite *suite, const char *second_setup)
{
	struct suite *before = copy_suite(suite), *after = copy_suite(suite_of_side(suite, 1));

	after->options.setup = second_setup;
	before->after = after;
	return before;
}

static struct job job_by_itself(const struct job *job)
{
	struct job copy = *job;

	copy.baseline = NULL;
	copy.alone = NULL;
	return copy;
}

/*
 * Returns a suite for one side, with only the job at index `place`. It has no baseline, since the
 * two jobs may have different baselines, and are compared with each other anyway.
 */
static struct suite *suite_of_one_job(const struct suite *suite, size_t place)
{
	const struct job *job = &suite->jobs[place];
	struct suite *side = copy_suite(suite);

	side->jobs[0] = job_by_itself(job);
	side->jobs[0].title = pool_printf("%s vs %s", suite->jobs[0].spec.name,
					  suite->jobs[1].spec.name);
	side->count = 1;
	/*
	 * The sides take turns job by job, so they need the same number of jobs. If either side has
	 * an extra single-CPU job, both get a second job.
	 */
	if (suite->jobs[0].alone || suite->jobs[1].alone)
		side->jobs[side->count++] = job_by_itself(job->alone ?: job);
	if (job->alone)
		side->jobs[0].alone = &side->jobs[1];
	side->named = 1;
	side->has_two_files = true;
	side->least_cpus = suite_cpus(suite);
	return side;
}

const struct suite *suite_of_two_jobs(const struct suite *suite)
{
	struct suite *before = suite_of_one_job(suite, 0);

	before->after = suite_of_one_job(suite, 1);
	return before;
}

int job_context(const struct job *job, struct srv6_error *err)
{
	if (starts_with(err->text, pool_printf("%s, line ", job->spec.name)))
		return -1;
	return srv6_context(err, "%s", job->spec.name);
}

/* Returns the file's first shell command, which may be the timed one, or NULL if it has none. */
static const struct setup_step *first_command(const struct scenario_file *file)
{
	list_for_each(step, &file->steps)
		if (step->is_shell)
			return step;
	return file->timed.text ? &file->timed : NULL;
}

int job_accept_difference(const struct job *job, const struct srv6_error *difference)
{
	if (!job->differences)
		return -1;
	/* Record only the first difference, since there may be one for each of a million flows. */
	if (!job->differences->count)
		texts_add(job->differences, "%s", difference->text);
	return 0;
}

int job_check_shell(const struct job *job, const struct machine_kind *kind, struct srv6_error *err)
{
	const struct setup_step *command = job->scenario.file ? first_command(job->scenario.file) :
								NULL;

	if (!command || job->allows_shell || !kind || kind->is_guest)
		return 0;
	return srv6_bad_input(
		err,
		"%s: this command would run as root on this machine; read it and give --allow-shell, or use a guest",
		command->name);
}

int job_make(const struct spec *spec, struct job *job, struct srv6_error *err)
{
	static const struct scenario_inputs defaults = { .samples = JOB_ADDRESSES, .seed = 1 };

	*job = (struct job){ *spec, .is_unweighed = true };
	return scenario_make(spec, &defaults, &job->scenario, err);
}
