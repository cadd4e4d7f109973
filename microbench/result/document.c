// SPDX-License-Identifier: GPL-2.0-only
/*
 * Loads and saves documents. It recognises the type of a file by its top-level keys, and checks the
 * format version.
 */
#include "result/json.h"

int format_check(const json_t *document, struct srv6_error *err)
{
	const json_t *value = json_object_get(document, "format");
	const double format = json_number_value(value);

	if (!value)
		return srv6_bad_input(err, "not a result of srv6bench: it lacks 'format'");
	if (format > RESULT_FORMAT)
		return srv6_bad_input(
			err, "it has format %g, from a newer srv6bench; this one reads format %d",
			format, RESULT_FORMAT);
	if (format != RESULT_FORMAT)
		return srv6_bad_input(err, "its 'format' is not the number %d", RESULT_FORMAT);
	return 0;
}

json_t *format_begin(void)
{
	return json_pack("{si}", "format", RESULT_FORMAT);
}

static bool has_either(const json_t *object, const char *key, const char *other)
{
	return json_object_get(object, key) || json_object_get(object, other);
}

int document_load(const char *path, result_kind_table *kinds, struct document *document,
		  struct srv6_error *err)
{
	const json_t *object = json_file_load(path, err);

	*document = (struct document){};
	if (!object)
		return srv6_context(err, "%s", path);
	if (has_either(object, "points", "request"))
		document->sweep = sweep_from_json(object, kinds, err);
	else if (has_either(object, "comparisons", "before"))
		document->comparison = comparison_from_json(object, kinds, err);
	else if (json_holds_profiles(object))
		document->profiles = profiles_from_json(object, err);
	else
		document->set = result_set_from_json(object, kinds, err);

	if (!document->sweep && !document->comparison && !document->profiles && !document->set)
		return srv6_context(err, "%s", path);
	return 0;
}

int document_save(const struct document *document, const char *path, struct srv6_error *err)
{
	if (document->sweep)
		return json_file_save(sweep_to_json(document->sweep), path, err);
	if (document->comparison)
		return json_file_save(comparison_to_json(document->comparison), path, err);
	if (document->profiles)
		return json_file_save_exactly(profiles_to_json(document->profiles), path, err);
	return json_file_save(result_set_to_json(document->set), path, err);
}
