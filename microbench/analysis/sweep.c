// SPDX-License-Identifier: GPL-2.0-only
/*
 * Every point of a sweep is compared with the reference, which is the first point that was measured
 * successfully. A sweep may take hours, so it resumes from its own output file. A point that is
 * already in the file is kept, if its kernel and the reference's kernel are unchanged.
 */
#include <inttypes.h>
#include <sys/stat.h>

#include "analysis/ab.h"
#include "analysis/causes.h"
#include "analysis/compare.h"
#include "analysis/sweep.h"
#include "base/progress.h"
#include "measure/kind.h"
#include "measure/measure.h"
#include "result/document.h"
#include "table/random.h"

struct sweeper {
	const struct suite *suite;
	struct sweep *sweep; /* holds the points that have been visited so far */
	/* Points from the output file that this sweep has not yet reached. */
	struct sweep_points saved;
	struct sweep_target *reference; /* the first target that succeeded; NULL until then */
	bool traces;
	struct profiles profiles; /* the most recent profile of each scenario */
};

static const char *hash_if_given(const char *path, const struct table *table)
{
	char hash[TABLE_HASH_TEXT];

	return path ? storable_text(table_hash(table, hash)) : "";
}

static struct sweep_request describe_request(const struct suite *suite,
					     const struct machine_kind *machine)
{
	const struct suite_options *options = &suite->options;
	struct sweep_request request = {
		.machine = machine->name,
		.samples = options->samples,
		.runs = options->runs,
		.seed = options->seed,
		.table_hash = hash_if_given(options->table, &suite->table),
		.addresses_hash = hash_if_given(options->addresses, &suite->addresses),
		.setup = options->setup ?: "",
	};

	for (size_t i = 0; i < suite->named; i++)
		*list_append(&request.scenarios) = storable_text(suite->jobs[i].spec.name);
	for (size_t i = 0; i < suite->count; i++)
		if (suite->jobs[i].scenario.file)
			texts_add(&request.inputs_hashes, "%016" PRIx64,
				  suite->jobs[i].scenario.file->hash);
	return request;
}

/*
 * Returns a hash that identifies the target's kernel and boot parameters. For a kernel in the
 * cache, the name of its root directory identifies the build. An installed kernel has the root /,
 * and may have been rebuilt under the same release, so the hash includes the modification time of
 * its image.
 */
static uint64_t identify(const struct sweep_target *target)
{
	const struct kernel *kernel = target->machine.kernel;
	struct stat image = {};
	const char *text;

	if (streq(kernel->root, "/"))
		stat(kernel->image, &image);
	text = pool_printf("%s\n%s\n%s\n%lld", kernel->release, kernel->root,
			   target->machine.append, (long long)image.st_mtime);
	return hash_bytes(text, strlen(text));
}

/*
 * Measures one point, and compares it with the reference. For times, the point and the reference
 * are measured in alternation, so that a drift in the machine's speed does not look like a change.
 */
static int measure_point(const struct sweeper *sweeper, struct sweep_target *target,
			 struct sweep_point *point, struct srv6_error *err)
{
	const struct sweep_point *reference = sweep_reference(sweeper->sweep);
	struct machine_options *machine = &target->machine;
	const struct comparison *comparison = NULL;

	if (reference && !machine_kind_is_exact(machine->kind)) {
		comparison = ab_run(sweeper->suite, &sweeper->reference->machine, machine, 0, err);
		if (!comparison)
			return -1;
		point->set = comparison->after;
	} else {
		if (measure(sweeper->suite, &machine, 1, NULL, &point->set, err))
			return -1;
		/*
		 * The comparison fails if the two kernels have no scenario in common, but the point
		 * is still valid.
		 */
		if (reference)
			comparison = compare_results(reference->set, point->set, 0, true, err);
	}

	if (reference)
		point->reference = reference->label;
	if (comparison) {
		point->changes = comparison->changes;
		point->warnings = comparison->warnings;
	}
	return 0;
}

static const struct sweep_point *find_saved(const struct sweeper *sweeper,
					    const struct sweep_point *point)
{
	list_for_each(saved, &sweeper->saved)
		if (saved->set && saved->id && streq(saved->label, point->label) &&
		    streq(saved->id, point->id))
			return saved;
	return NULL;
}

static void forget_saved(struct sweeper *sweeper, const char *label, bool keep_results)
{
	struct sweep_points rest = {};

	list_for_each(saved, &sweeper->saved)
		if (!streq(saved->label, label) || (keep_results && saved->set))
			*list_append(&rest) = *saved;
	sweeper->saved = rest;
}

static int fill_point(struct sweeper *sweeper, struct sweep_target *target,
		      struct sweep_point *point, struct srv6_error *err)
{
	const struct sweep_point *saved;

	machine_options_allow_cpus(&target->machine, suite_cpus(sweeper->suite));
	if (machine_prepare(&target->machine, err)) {
		/*
		 * Keep an earlier result of this point in the file, since its kernel may be
		 * available again next time.
		 */
		forget_saved(sweeper, point->label, true);
		return -1;
	}
	point->id = pool_printf("%016" PRIx64 "-%016" PRIx64, identify(target),
				identify(sweeper->reference ?: target));
	saved = find_saved(sweeper, point);
	forget_saved(sweeper, point->label, false);
	if (!saved)
		return measure_point(sweeper, target, point, err);
	note("%s: kept from the earlier sweep", target->label);
	*point = *saved;
	return 0;
}

/* Records how the profile differs from that of the last point at which this scenario was traced. */
static void add_step(struct sweeper *sweeper, struct sweep_point *point,
		     const struct profile *profile)
{
	struct profile *last = NULL;

	for (size_t i = 0; i < sweeper->profiles.count; i++)
		if (streq(sweeper->profiles.items[i].scenario, profile->scenario))
			last = &sweeper->profiles.items[i];
	*list_append(&point->steps) = profile_difference(last ?: profile, profile);
	*(last ?: list_append(&sweeper->profiles)) = *profile;
}

/*
 * Traces the scenarios on the point's kernel. The measured figures are valid without a trace, so a
 * failure is only a warning.
 */
static void trace_point(struct sweeper *sweeper, const struct sweep_target *target,
			struct sweep_point *point)
{
	static const struct profiler_options options = { .max_steps = DEFAULT_MAX_STEPS };
	struct machine_options machine = causes_machine(&target->machine);
	struct profiles profiles = {};
	struct job_list jobs = {};
	struct srv6_error why;

	for (size_t place = 0; place < sweeper->suite->named; place++) {
		const struct job *job = &sweeper->suite->jobs[place];

		if (profiler_check(job, &machine, &options, &why))
			note("warning: %s", why.text);
		else if (result_set_find(point->set, job_title(job)))
			*list_append(&jobs) = place;
	}
	if (profiler_run(sweeper->suite, &jobs, &machine, &options, &profiles, &why)) {
		note("warning: %s could not be traced: %s", target->label, why.text);
		return;
	}
	point->steps = (struct causes){};
	point->stored = NULL;
	list_for_each(profile, &profiles)
		add_step(sweeper, point, profile);
}

static void visit(struct sweeper *sweeper, struct sweep_target *target)
{
	struct sweep_point point = { storable_text(target->label) };
	struct srv6_error why;

	if (fill_point(sweeper, target, &point, &why)) {
		note("%s failed: %s", target->label, why.text);
		point = (struct sweep_point){ point.label, .error = storable_text(why.text) };
	} else if (!sweeper->reference) {
		sweeper->reference = target;
	}
	if (point.set && sweeper->traces)
		trace_point(sweeper, target, &point);
	*list_append(&sweeper->sweep->points) = point;
}

static int load_saved(struct sweeper *sweeper, const char *path, struct srv6_error *err)
{
	struct document earlier;

	if (!path || !file_is_regular(path) || file_is_stream(path))
		return 0;
	if (document_load(path, all_result_kinds, &earlier, err))
		return srv6_hint(err, "remove it, or name another file");
	if (!earlier.sweep ||
	    !sweep_request_equal(&earlier.sweep->request, &sweeper->sweep->request))
		return srv6_bad_input(
			err,
			"%s holds something other than this sweep; remove it, or name another file",
			path);
	sweeper->saved = earlier.sweep->points;
	return 0;
}

/*
 * Saves the sweep, including the earlier points that it has not reached. So no point is lost if the
 * sweep is interrupted, or is run with fewer targets.
 */
static int save(const struct sweeper *sweeper, const char *path, struct srv6_error *err)
{
	struct sweep whole = { sweeper->sweep->request };
	const struct document document = { .sweep = &whole };

	list_for_each(point, &sweeper->sweep->points)
		*list_append(&whole.points) = *point;
	list_for_each(point, &sweeper->saved)
		*list_append(&whole.points) = *point;
	return document_save(&document, path, err);
}

/*
 * Saves the sweep after a point. A failure is only a warning, since the final save writes all these
 * points again.
 */
static void save_progress(const struct sweeper *sweeper, const char *path)
{
	struct srv6_error why;

	if (!file_is_stream(path) && save(sweeper, path, &why))
		note("warning: %s; the sweep goes on, but cannot be resumed from here", why.text);
}

int sweep_run(const struct suite *suite, struct sweep_target *targets, size_t count, bool traces,
	      const char *path, const struct sweep **sweep, struct srv6_error *err)
{
	struct sweeper sweeper = { suite, pool_alloc(1, sizeof(struct sweep)), .traces = traces };

	*sweep = NULL;
	sweeper.sweep->request = describe_request(suite, targets->machine.kind);
	if (load_saved(&sweeper, path, err))
		return -1;
	for (size_t i = 0; i < count; i++) {
		note("%zu of %zu: %s", i + 1, count, targets[i].label);
		visit(&sweeper, &targets[i]);
		if (path && i + 1 < count)
			save_progress(&sweeper, path);
	}
	*sweep = sweeper.sweep;
	return path ? save(&sweeper, path, err) : 0;
}
