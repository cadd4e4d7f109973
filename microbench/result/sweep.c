// SPDX-License-Identifier: GPL-2.0-only
/* Converts a sweep to JSON and back, and finds each point's change from the reference point. */
#include "result/json.h"

#define REQUEST_AT(member) offsetof(struct sweep_request, member)

static const struct field request_fields[] = {
	{ "scenarios", &field_texts, REQUEST_AT(scenarios) },
	{ "machine", &field_text, REQUEST_AT(machine) },
	{ "samples", &field_count, REQUEST_AT(samples) },
	{ "runs", &field_count, REQUEST_AT(runs) },
	{ "seed", &field_count, REQUEST_AT(seed) },
	{ "table", &field_text, REQUEST_AT(table_hash) },
	{ "addresses", &field_text, REQUEST_AT(addresses_hash) },
	{ "setup", &field_text, REQUEST_AT(setup) },
	{ "inputs_hashes", &field_texts, REQUEST_AT(inputs_hashes), OPTIONAL },
	{},
};

static const struct field sweep_fields[] = {
	{ "request", &field_struct, offsetof(struct sweep, request), REQUIRED, request_fields },
	{},
};

#define AT(member) offsetof(struct sweep_point, member)

/* A point's JSON has the opening fields, then the key "result", and then the closing fields. */
static const struct field opening_fields[] = {
	{ "label", &field_text, AT(label) },
	{ "error", &field_text, AT(error), OPTIONAL },
	{ "id", &field_text, AT(id), OPTIONAL },
	{},
};

static const struct field closing_fields[] = {
	{ "reference", &field_text, AT(reference), OPTIONAL },
	{ "comparisons", &field_list, AT(changes), OPTIONAL,
	  LIST_OF_STRUCTS(struct change, change_fields) },
	{ "warnings", &field_texts, AT(warnings), OPTIONAL },
	{ "causes", &field_list, AT(steps), OPTIONAL, LIST_OF_STRUCTS(struct cause, cause_fields) },
	{},
};

static int read_point(const json_t *object, result_kind_table *kinds, struct sweep_point *point,
		      struct srv6_error *err)
{
	const json_t *result = json_object_get(object, "result");

	point->stored = object;
	if (fields_read(opening_fields, object, point, err) ||
	    fields_read(closing_fields, object, point, err))
		return -1;
	if (!point->error == !result)
		return srv6_bad_input(err, "it must have one of 'result' and 'error'");
	if (point->error)
		return 0;
	point->set = result_set_from_json(result, kinds, err);
	return point->set ? 0 : -1;
}

/*
 * Fails unless all points have samples in the same unit. That is needed because reports show all
 * points under one caption, which names one unit and refers to percentiles.
 */
static int check_units(const struct sweep *sweep, struct srv6_error *err)
{
	const struct sweep_point *reference = sweep_reference(sweep);

	list_for_each(point, &sweep->points) {
		const struct result *first;

		if (!point->set)
			continue;
		first = result_set_first(point->set);
		if (first->kind->form != METRIC_SAMPLES ||
		    first->unit != result_set_first(reference->set)->unit)
			return srv6_bad_input(err, "the 'unit' of the point '%.200s' is %s",
					      point->label, first->unit->name);
	}
	return 0;
}

static int read_sweep(const json_t *object, result_kind_table *kinds, struct sweep *sweep,
		      struct srv6_error *err)
{
	const json_t *points = json_object_get(object, "points");

	if (format_check(object, err) || fields_read(sweep_fields, object, sweep, err))
		return -1;
	if (!json_array_size(points))
		return srv6_bad_input(err, "the sweep has no points");
	for (size_t i = 0; i < json_array_size(points); i++)
		if (read_point(json_array_get(points, i), kinds, list_append(&sweep->points), err))
			return srv6_context(err, "point %zu", i + 1);
	return check_units(sweep, err);
}

struct sweep *sweep_from_json(const json_t *object, result_kind_table *kinds,
			      struct srv6_error *err)
{
	struct sweep *sweep = pool_alloc(1, sizeof(*sweep));

	sweep->stored = object;
	return read_sweep(object, kinds, sweep, err) ? NULL : sweep;
}

static json_t *write_point(const struct sweep_point *point)
{
	json_t *object;

	if (point->stored)
		return json_incref((json_t *)point->stored);
	object = fields_write(opening_fields, point, NULL);
	if (point->set)
		json_object_set_new(object, "result", result_set_to_json(point->set));
	return fields_write(closing_fields, point, object);
}

json_t *sweep_to_json(const struct sweep *sweep)
{
	json_t *object, *points;

	if (sweep->stored)
		return json_incref((json_t *)sweep->stored);
	object = fields_write(sweep_fields, sweep, format_begin());
	points = json_array();
	list_for_each(point, &sweep->points)
		json_array_append_new(points, write_point(point));
	json_object_set_new(object, "points", points);
	return object;
}

bool sweep_request_equal(const struct sweep_request *a, const struct sweep_request *b)
{
	return json_equal(json_keep(fields_write(request_fields, a, NULL)),
			  json_keep(fields_write(request_fields, b, NULL)));
}

const struct sweep_point *sweep_reference(const struct sweep *sweep)
{
	list_for_each(point, &sweep->points)
		if (point->set)
			return point;
	return NULL;
}

const struct change *sweep_change(const struct sweep *sweep, const struct sweep_point *point,
				  const char *scenario)
{
	const struct sweep_point *reference = sweep_reference(sweep);

	/* A point that was kept from an earlier sweep may have had a different reference point. */
	if (!reference || !point->reference || !streq(point->reference, reference->label))
		return NULL;
	return changes_find(&point->changes, scenario);
}
