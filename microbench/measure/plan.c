// SPDX-License-Identifier: GPL-2.0-only
#include <sys/param.h>
#include <srv6bench/abi.h>

#include "base/progress.h"
#include "measure/plan.h"
#include "table/read.h"

static struct job *find_job(struct plan *plan, const struct spec *spec)
{
	for (size_t i = 0; i < plan->count; i++)
		if (spec_equal(&plan->jobs[i].spec, spec))
			return &plan->jobs[i];
	return NULL;
}

static struct job *add_job(struct plan *plan, const struct spec *spec, struct srv6_error *err)
{
	if (plan->count == MAX_SCENARIOS) {
		srv6_bad_input(
			err,
			"more than %d scenarios, baselines included; give a range a step, as in 0..1000+50 or 1..1000x10",
			MAX_SCENARIOS);
		return NULL;
	}
	plan->jobs[plan->count].spec = *spec;
	return &plan->jobs[plan->count++];
}

static int add_wanted(const struct spec *asked, void *arg, struct srv6_error *err)
{
	struct plan *plan = arg;
	const char *file = asked->scenario->takes_file ? plan->options.table : NULL;
	struct spec spec = *asked;
	struct job *job;

	if (plan->options.addresses && (spec.scenario->keys & ~spec.given & KEY_BIT(KEY_PATTERN)))
		spec.values[KEY_PATTERN] = PATTERN_LIST;
	if (!plan->options.addresses && spec.values[KEY_PATTERN] == PATTERN_LIST)
		return srv6_bad_input(err, "%s: pattern=list needs --addresses FILE", spec.name);
	if (file && (spec.given & KEY_BIT(KEY_ROUTES)))
		return srv6_bad_input(
			err, "%s: routes= sizes a generated table, so it cannot go with --table",
			spec.name);
	job = find_job(plan, &spec);
	if (job)
		return srv6_bad_input(err, "'%s' repeats '%s'; --runs repeats a measurement",
				      spec.name, job->spec.name);

	job = add_job(plan, &spec, err);
	if (!job)
		return -1;
	job->table_file = file;
	job->wanted = true;
	return 0;
}

static int add_baseline(struct plan *plan, struct job *job, struct srv6_error *err)
{
	struct spec plain;

	if (!job->spec.scenario->baseline)
		return 0;
	if (spec_baseline(&job->spec, &plain, err))
		return -1;
	job->baseline = find_job(plan, &plain) ?: add_job(plan, &plain, err);
	return job->baseline ? 0 : -1;
}

static int read_files(struct plan *plan, struct srv6_error *err)
{
	const struct plan_options *options = &plan->options;
	bool table_used = false, addresses_used = false;
	struct table_notes notes;

	for (size_t i = 0; i < plan->count; i++) {
		table_used |= !!plan->jobs[i].table_file;
		addresses_used |= plan->jobs[i].spec.values[KEY_PATTERN] == PATTERN_LIST;
	}
	if (options->table && !table_used)
		return srv6_bad_input(err, "--table is for the look-up scenarios fib4 and fib6");
	if (options->addresses && !addresses_used)
		return srv6_bad_input(err,
				      "--addresses is for look-up scenarios with no other pattern");

	if (options->table && table_read(options->table, &plan->file, &notes, err))
		return -1;
	return options->addresses ?
		       table_read_addresses(options->addresses, &plan->addresses, err) :
		       0;
}

static int prepare_lookup(const struct plan *plan, struct job *job, struct srv6_error *err)
{
	const struct plan_options *options = &plan->options;
	const struct scenario *scenario = job->spec.scenario;
	const struct draw_request request = {
		.pattern = job->spec.values[KEY_PATTERN],
		.count = MIN(options->samples ?: DEFAULT_SAMPLES, SRV6BENCH_MAX_ADDRESSES),
		.seed = options->seed,
		.stride = table_shape_stride(scenario->shape),
		.list = &plan->addresses,
	};
	const char *family = srv6_family_name(scenario->family);

	if (job->table_file)
		job->table = table_family(&plan->file, scenario->family);
	else if (table_generate(scenario->shape, scenario->family, job->spec.values[KEY_ROUTES],
				options->seed, &job->table, err))
		return -1;
	if (!job->table.count)
		return srv6_bad_input(err, "%s holds no %s prefix, which %s needs", options->table,
				      family, job->spec.name);

	if (draw_addresses(&job->table, &request, &job->draw, err))
		return -1;
	if (!job->draw.count)
		return srv6_bad_input(err, "%s holds no global %s address, which %s needs",
				      request.pattern == PATTERN_LIST ? options->addresses :
									options->table,
				      family, job->spec.name);
	if (request.pattern == PATTERN_LIST && job->draw.count == request.count &&
	    plan->addresses.count > request.count)
		note("%s: only the first %zu addresses are looked up; --samples raises that",
		     job->spec.name, request.count);
	return 0;
}

static int fill(struct plan *plan, char *const *scenarios, struct srv6_error *err)
{
	if (!*scenarios)
		return srv6_bad_input(err,
				      "name at least one scenario; 'srv6bench list' shows them");
	if ((uint64_t)(plan->options.samples ?: DEFAULT_SAMPLES) * plan->options.runs >
	    SRV6BENCH_MAX_SAMPLES)
		return srv6_bad_input(err, "--samples times --runs must be at most %d",
				      SRV6BENCH_MAX_SAMPLES);
	for (; *scenarios; scenarios++)
		if (spec_expand(*scenarios, add_wanted, plan, err))
			return -1;
	if (read_files(plan, err))
		return -1;
	for (struct job *job = plan->jobs; job < plan->jobs + plan->count; job++)
		if (job_is_lookup(job) ? prepare_lookup(plan, job, err) :
					 add_baseline(plan, job, err))
			return -1;
	return 0;
}

struct plan *plan_make(char *const *scenarios, const struct plan_options *options,
		       struct srv6_error *err)
{
	struct plan *plan = calloc(1, sizeof(*plan));

	if (!plan) {
		srv6_no_memory(err);
		return NULL;
	}
	plan->options = *options;
	plan->options.runs = options->runs ?: 1;
	if (!fill(plan, scenarios, err))
		return plan;
	plan_free(plan);
	return NULL;
}

void plan_free(struct plan *plan)
{
	if (!plan)
		return;
	for (size_t i = 0; i < plan->count; i++) {
		table_free(&plan->jobs[i].table);
		draw_free(&plan->jobs[i].draw);
	}
	table_free(&plan->file);
	table_free(&plan->addresses);
	free(plan);
}
