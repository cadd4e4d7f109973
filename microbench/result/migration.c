// SPDX-License-Identifier: GPL-2.0-only
/*
 * Upgrades results that the first release saved. They lack the key "kind", so the kind is inferred
 * from their other keys.
 */
#include "result/json.h"

/*
 * Returns a score for how well a kind fits a stored result. The score is 0 if the kind cannot have
 * the result's unit. Otherwise it is 1, plus 1 for each of the kind's fields that the result has.
 */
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

/*
 * This takes the kind that fits best, even if it does not fit fully. The error for a damaged result
 * can then name the key that is missing.
 */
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
