// SPDX-License-Identifier: GPL-2.0-only
/*
 * Converts a result set to JSON and back. Reading checks the invariants that result.h states for
 * struct result_set.
 */
#include "result/json.h"
#include "scenario/scenario.h"

static const struct field skipped_fields[] = {
	{ "scenario", &field_text, offsetof(struct skipped, scenario) },
	{ "reason", &field_text, offsetof(struct skipped, reason) },
	{},
};

static const struct field opening_fields[] = {
	{ "environment", &field_environment, offsetof(struct result_set, environment) },
	{},
};

static const struct field closing_fields[] = {
	{ "skipped", &field_list, offsetof(struct result_set, skipped), OPTIONAL,
	  LIST_OF_STRUCTS(struct skipped, skipped_fields) },
	{},
};

static int check_environment(const struct result_set *set, const struct result_kind *kind,
			     struct srv6_error *err)
{
	for (const char *const *key = kind->environment_keys; key && *key; key++) {
		const json_t *value = json_object_get(set->environment.stored, *key);

		if (!value || json_is_null(value))
			return srv6_bad_input(err, "damaged environment: '%s' is missing", *key);
	}
	return 0;
}

/* Fails if the result repeats a scenario of the set, or has a different unit or form. */
static int check_fit(const struct result_set *set, const struct result *result,
		     struct srv6_error *err)
{
	const struct result *first;

	if (!set->results.count)
		return 0;
	first = result_set_first(set);
	if (result_set_find(set, result->scenario))
		return srv6_bad_input(err, "its 'scenario', %.200s, is that of an earlier result",
				      result->scenario);
	if (result->unit != first->unit || result->kind->form != first->kind->form)
		return srv6_bad_input(err, "its 'unit' is %s, and that of the first is %s",
				      result->unit->name, first->unit->name);
	return 0;
}

static int read_set(const json_t *object, result_kind_table *kinds, struct result_set *set,
		    struct srv6_error *err)
{
	const json_t *results = json_object_get(object, "results");

	if (format_check(object, err))
		return -1;
	if (!json_array_size(results))
		return srv6_bad_input(err, "not a result of srv6bench: it lacks 'results'");
	if (json_array_size(results) > MAX_SCENARIOS)
		return srv6_bad_input(err, "it has more than %d 'results'", MAX_SCENARIOS);
	if (fields_read(opening_fields, object, set, err))
		return -1;

	for (size_t i = 0; i < json_array_size(results); i++) {
		struct result result;

		if (result_from_json(json_array_get(results, i), kinds, &result, err) ||
		    check_fit(set, &result, err))
			return srv6_context(err, "result %zu is damaged", i + 1);
		if (check_environment(set, result.kind, err))
			return -1;
		*list_append(&set->results) = result;
	}
	return fields_read(closing_fields, object, set, err);
}

struct result_set *result_set_from_json(const json_t *object, result_kind_table *kinds,
					struct srv6_error *err)
{
	struct result_set *set = pool_alloc(1, sizeof(*set));

	set->stored = object;
	return read_set(object, kinds, set, err) ? NULL : set;
}

/*
 * The results are written from the list and not from `stored`, because document_select() may have
 * removed some since the set was loaded.
 */
json_t *result_set_to_json(const struct result_set *set)
{
	json_t *object = set->stored ? json_copy((json_t *)set->stored) : format_begin();
	json_t *results = json_array();

	list_for_each(result, &set->results)
		json_array_append_new(results, result_to_json(result));
	fields_write(opening_fields, set, object);
	json_object_set_new(object, "results", results);
	if (!set->stored)
		fields_write(closing_fields, set, object);
	return object;
}
