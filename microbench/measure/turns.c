// SPDX-License-Identifier: GPL-2.0-only
/* Runs the loop of rounds and collects the results, for every kind of measurement. */
#include <errno.h>
#include <inttypes.h>

#include "base/interrupt.h"
#include "base/progress.h"
#include "measure/turns.h"

void side_init(struct side *side, const struct suite *suite, size_t count,
	       const struct measure_kind *kind)
{
	*side = (struct side){ suite, .count = count };
	side->series = pool_alloc(count, sizeof(*side->series));
	for (size_t i = 0; i < count; i++) {
		const struct job *job = &suite->jobs[i];

		side->series[i] = (struct series){ kind ?: measure_kind_of(job->spec.catalogue),
						   job, side };
	}
}

/*
 * A series is not prepared until its first turn. So a series that needs only one turn is the only
 * one installed on the machine while it is measured.
 */
static int take_turn(struct series *series, struct srv6_error *err)
{
	const struct measure_kind *kind = series->kind;
	const bool is_first = series->side->round == 0;

	if (is_first && !series->skipped && !series->is_settled) {
		series->finished = false;
		series->runs++;
	}
	if (series->finished)
		return 0;

	if (is_first && kind->prepare && kind->prepare(series, err)) {
		if (err->errnum != EOPNOTSUPP)
			return -1;
		series->skipped = storable_text(err->text);
		series->finished = true;
		return 0;
	}
	return kind->take_turn(series, err);
}

static int locate_failure(const struct side *sides, const struct series *series,
			  struct srv6_error *err)
{
	if (series->side->other)
		note("the side %s has failed", series->side == sides ? "before" : "after");
	return job_context(series->job, err);
}

static int take_round(struct side *sides, size_t nsides, struct srv6_error *err)
{
	/* Alternate which side goes first. */
	const size_t first = sides->run + sides->round;

	for (size_t job = 0; job < sides->count; job++) {
		for (size_t i = 0; i < nsides; i++) {
			struct series *series = &sides[(first + i) % nsides].series[job];

			if (take_turn(series, err))
				return locate_failure(sides, series, err);
			if (interrupted)
				return srv6_refused(err, 0, "interrupted");
		}
	}
	return 0;
}

static bool all_finished(const struct side *sides, size_t nsides)
{
	for (size_t i = 0; i < nsides; i++)
		for (size_t job = 0; job < sides[i].count; job++)
			if (!sides[i].series[job].finished)
				return false;
	return true;
}

int take_turns(struct side *sides, size_t nsides, struct srv6_error *err)
{
	for (uint32_t round = 0;; round++) {
		for (size_t i = 0; i < nsides; i++)
			sides[i].round = round;
		if (take_round(sides, nsides, err))
			return -1;
		if (all_finished(sides, nsides))
			return 0;
	}
}

struct key_values job_key_values(const struct job *job, unsigned int mask)
{
	const struct spec *spec = &job->spec;
	struct key_values keys = {};

	/* routes= is the size of a generated table, so leave it out if no table was generated. */
	if (job->scenario.table_path || !job->scenario.table.count)
		mask &= ~KEY_BIT(KEY_ROUTES);
	for (int key = 0; key < NKEYS; key++) {
		const struct key_info *info = &key_table[key];
		const uint32_t value = spec->values[key];

		if (!spec_takes(spec, key) || !(mask & KEY_BIT(key)))
			continue;
		if (info->words)
			*list_append(&keys) = (struct key_value){ info->name, info->words[value],
								  NAN };
		else
			*list_append(&keys) = (struct key_value){ info->name, NULL, value };
	}
	list_for_each(param, &spec->entry->params) {
		const bool is_number = !param->value[strspn(param->value, "0123456789")] &&
				       strlen(param->value) < 16;

		*list_append(&keys) =
			(struct key_value){ param->name, is_number ? NULL : param->value,
					    is_number ? strtod(param->value, NULL) : NAN };
	}
	return keys;
}

static void add_result(const struct series *series, struct result_set *set)
{
	const struct scenario_file *file = series->job->scenario.file;
	struct result *result = list_append(&set->results);

	result_init(result, &series->kind->result);
	result->scenario = storable_text(job_title(series->job));
	if (file && file->text) {
		result->scenario_text = storable_text(file->text);
		result->inputs_hash = pool_printf("%016" PRIx64, file->hash);
	}
	result->keys = job_key_values(series->job, ~0U);
	series->kind->summarise(series, result);
}

struct result_set *side_summarise(struct side *side)
{
	struct result_set *set = pool_alloc(1, sizeof(*set));

	for (size_t i = 0; i < side->suite->named; i++) {
		const struct series *series = &side->series[i];

		if (series->skipped)
			*list_append(&set->skipped) = (struct skipped){ series->job->spec.name,
									series->skipped };
		else
			add_result(series, set);
	}
	set->environment = side->environment;
	set->environment.command = side->suite->options.command;
	return set;
}

const struct result_set *side_results(struct side *side, struct srv6_error *err)
{
	const struct result_set *set = side_summarise(side);

	progress_clear();
	list_for_each(skipped, &set->skipped)
		note("%s is skipped on %s: %s", skipped->scenario, side->environment.kernel,
		     skipped->reason);
	if (!set->results.count) {
		srv6_refused(err, 0, "this kernel can run none of the scenarios");
		return NULL;
	}
	return set;
}
