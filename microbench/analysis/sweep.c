// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <sys/stat.h>

#include "analysis/compare.h"
#include "analysis/sweep.h"
#include "base/progress.h"
#include "result/fields.h"
#include "result/result.h"
#include "table/random.h"

struct sweep {
	const struct plan *plan;
	json_t *saved; /* points of an earlier sweep that have not been come to */
	struct sweep_point *reference; /* the first that worked */
};

/* All that must be the same for an earlier point to count as one of ours. */
static json_t *describe_request(const struct plan *plan, const struct machine_options *machine)
{
	const struct plan_options *options = &plan->options;
	json_t *scenarios = json_array();
	char table[17], addresses[17];

	for (size_t i = 0; i < plan->count && plan->jobs[i].wanted; i++)
		json_array_append_new(scenarios, json_string(plan->jobs[i].spec.name));
	return json_pack("{so ss sI sI sI ss ss so}", "scenarios", scenarios, "machine",
			 machine->kind->name, "samples", (json_int_t)options->samples, "runs",
			 (json_int_t)options->runs, "seed", (json_int_t)options->seed, "table",
			 options->table ? table_hash(&plan->file, table) : "", "addresses",
			 options->addresses ? table_hash(&plan->addresses, addresses) : "", "setup",
			 srv6_json_text(options->setup ?: ""));
}

/* An installed kernel may have been built again. The cache names any other by what went into it, so a tree that has changed has another. */
static uint64_t identify(const struct sweep_point *point)
{
	const struct kernel *kernel = point->machine.kernel;
	char text[3 * PATH_MAX];
	struct stat image = {};

	if (streq(kernel->root, "/"))
		stat(kernel->image, &image);
	snprintf(text, sizeof(text), "%s\n%s\n%s\n%lld", kernel->release, kernel->root,
		 point->append, (long long)image.st_mtime);
	return hash_bytes(text, strlen(text));
}

/* A timed point takes turns with the reference, so that its change owes nothing to drift. */
static json_t *measure_point(const struct sweep *sweep, struct sweep_point *point,
			     const json_t *first, struct srv6_error *err)
{
	struct machine_options *machine = &point->machine;
	json_t *result, *comparison, *fields;

	if (first && !machine_kind_counts(machine->kind)) {
		comparison = duel(sweep->plan, &sweep->reference->machine, machine, 0, err);
		result = json_incref(json_object_get(comparison, "after"));
	} else if (!result_measure(sweep->plan, &machine, 1, &result, err)) {
		comparison = first ? compare_results(json_object_get(first, "result"), result, 0,
						     true, err) :
				     NULL;
	} else {
		return NULL;
	}
	fields = json_pack("{so sO* sO* sO*}", "result", result, "reference",
			   json_object_get(first, "label"), "comparisons",
			   json_object_get(comparison, "comparisons"), "warnings",
			   json_object_get(comparison, "warnings"));
	json_decref(comparison);
	return fields;
}

/* Removes those with the label. Without an id, a result stays: its kernel may be back next time. */
static json_t *take_saved(json_t *saved, const json_t *label, const char *id)
{
	json_t *found = NULL;

	for (size_t i = json_array_size(saved); i--;) {
		json_t *entry = json_array_get(saved, i);

		if (!json_equal(json_object_get(entry, "label"), label) ||
		    (!id && json_object_get(entry, "result")))
			continue;
		if (id && !found && streq(field_text(entry, "id"), id))
			found = json_incref(entry);
		json_array_remove(saved, i);
	}
	return found;
}

static json_t *visit(const struct sweep *sweep, struct sweep_point *point, const json_t *first,
		     struct srv6_error *err)
{
	json_t *entry = json_pack("{so}", "label", srv6_json_text(point->label)), *fields;
	const bool prepared = !machine_prepare(&point->machine, err);
	char id[40] = "none";

	if (prepared)
		snprintf(id, sizeof(id), "%016" PRIx64 "-%016" PRIx64, identify(point),
			 identify(sweep->reference ?: point));
	fields = take_saved(sweep->saved, json_object_get(entry, "label"), prepared ? id : NULL);
	if (fields)
		note("%s: kept from the earlier sweep", point->label);
	else if (prepared)
		fields = measure_point(sweep, point, first, err);

	if (fields) {
		json_object_set_new(entry, "id", json_string(id));
		json_object_update_new(entry, fields);
	} else {
		note("%s failed: %s", point->label, err->text);
		json_object_set_new(entry, "error", srv6_json_text(err->text));
	}
	return entry;
}

static json_t *load_saved(const char *path, const json_t *request, struct srv6_error *err)
{
	json_t *earlier, *points = NULL;

	if (!path || !file_is_regular(path) || file_is_stream(path))
		return json_array();
	earlier = result_load_json(path, err);
	if (!earlier)
		return NULL;
	if (!json_equal(json_object_get(earlier, "request"), request))
		srv6_bad_input(
			err,
			"%s holds something other than this sweep; remove it, or name another file",
			path);
	else if (sweep_check(earlier, err))
		srv6_context(err, "%s", path);
	else
		points = json_incref(json_object_get(earlier, "points"));
	json_decref(earlier);
	return points;
}

/* With the earlier points too, so that no interruption and no shorter list loses any. */
static int save(json_t *document, json_t *saved, const char *path, struct srv6_error *err)
{
	json_t *whole = json_copy(document),
	       *points = json_copy(json_object_get(document, "points"));
	int ret;

	json_array_extend(points, saved);
	json_object_set_new(whole, "points", points);
	ret = result_save(whole, path, err);
	json_decref(whole);
	return ret;
}

/* Only the last save can fail the sweep, since each holds all that the earlier ones did. */
static int save_progress(json_t *document, json_t *saved, const char *path, bool is_last,
			 struct srv6_error *err)
{
	if (!path || (!is_last && file_is_stream(path)))
		return 0;
	if (!save(document, saved, path, err))
		return 0;
	if (is_last)
		return -1;
	note("warning: %s; the sweep goes on, but cannot be resumed from here", err->text);
	return 0;
}

int sweep_run(const struct plan *plan, struct sweep_point *points, size_t count, const char *path,
	      json_t **document, struct srv6_error *err)
{
	json_t *request = describe_request(plan, &points->machine);
	struct sweep sweep = { plan, load_saved(path, request, err) };
	json_t *entries, *first = NULL;
	int ret = 0;

	*document = NULL;
	if (!sweep.saved) {
		json_decref(request);
		return -1;
	}
	entries = json_array();
	*document = json_pack("{si so so}", "format", RESULT_FORMAT, "request", request, "points",
			      entries);
	for (size_t i = 0; !ret && i < count; i++) {
		json_t *entry;

		note("%zu of %zu: %s", i + 1, count, points[i].label);
		entry = visit(&sweep, &points[i], first, err);
		if (!first && json_object_get(entry, "result")) {
			first = entry;
			sweep.reference = &points[i];
		}
		if (json_array_append_new(entries, entry))
			ret = srv6_no_memory(err);
		else
			ret = save_progress(*document, sweep.saved, path, i + 1 == count, err);
	}
	json_decref(sweep.saved);
	return ret;
}

int sweep_check(const json_t *sweep, struct srv6_error *err)
{
	const json_t *points = json_object_get(sweep, "points"), *point;
	size_t i;

	if (!json_array_size(points))
		return srv6_bad_input(err, "the sweep has no points");
	json_array_foreach(points, i, point)
		if (!json_object_get(point, "error") &&
		    result_check(json_object_get(point, "result"), err))
			return srv6_context(err, "point %zu", i + 1);
	return 0;
}
