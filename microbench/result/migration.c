// SPDX-License-Identifier: GPL-2.0-only
/* The migration of results that the first release stored. They lack the key "kind". */
#include "result/json.h"

/* It is higher for a kind that has the result's unit, and then for each of the kind's details that it has. */
static size_t score_of(const struct result_kind *kind, const json_t *object)
{
	const char *unit = json_string_value(json_object_get(object, "unit"));
	size_t score = 1;

	if (!unit || !unit_find(kind->units, unit))
		return 0;
	for (const struct field *field = kind->fields; field->key; field++)
		score += json_object_get(object, field->key) != NULL;
	return score;
}

/* The best fit is taken, so that a damaged result is still told which of its keys is missing. */
const json_t *result_migrate(const json_t *object, result_kind_table *kinds)
{
	const struct result_kind *best = kinds(0);
	json_t *copy;

	if (!json_is_object(object) || json_object_get(object, "kind"))
		return object;
	for (size_t i = 1; kinds(i); i++)
		if (score_of(kinds(i), object) > score_of(best, object))
			best = kinds(i);
	copy = json_copy((json_t *)object);
	json_object_set_new(copy, "kind", json_string(best->name));
	return json_keep(copy);
}
