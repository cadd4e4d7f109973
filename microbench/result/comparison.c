// SPDX-License-Identifier: GPL-2.0-only
/* Converts a comparison to JSON and back. The JSON includes both result sets in full. */
#include "result/json.h"

const char *const method_names[] = {
	[METHOD_NONE] = "none",
	[METHOD_EXACT] = "exact",
	[METHOD_PAIRED] = "paired",
	[METHOD_UNPAIRED] = "unpaired",
	NULL,
};

const char *const verdict_names[] = {
	[VERDICT_NONE] = "no verdict",
	[VERDICT_SAME] = "no difference shown",
	[VERDICT_FASTER] = "faster",
	[VERDICT_SLOWER] = "slower",
	NULL,
};

static bool differ(const char *a, const char *b)
{
	return !streq(a ?: "", b ?: "");
}

bool comparison_is_of_builds(const struct comparison *comparison)
{
	const struct environment *a = &comparison->before->environment;
	const struct environment *b = &comparison->after->environment;

	return differ(a->kernel, b->kernel) || differ(a->kernel_build, b->kernel_build) ||
	       differ(a->tree, b->tree) || differ(a->config, b->config) ||
	       differ(a->compiler, b->compiler);
}

bool comparison_has_fixed_layouts(const struct comparison *comparison)
{
	return comparison_is_of_builds(comparison) &&
	       (comparison->before->environment.layouts == 1 ||
		comparison->after->environment.layouts == 1);
}

bool change_is_of(const struct change *change, const char *scenario)
{
	return streq(change->name, scenario) ||
	       starts_with(change->name, pool_printf("%s (", scenario));
}

const struct change *changes_find(const struct changes *changes, const char *name)
{
	list_for_each(change, changes)
		if (streq(change->name, name))
			return change;
	return NULL;
}

#define SIDE_AT(member) offsetof(struct change_side, member)

static const struct field side_fields[] = {
	/* The key is "p50" even if the value is a mean rate and not a median. */
	{ "p50", &field_whole, SIDE_AT(value) },
	{ "estimate", &field_real, SIDE_AT(estimate), OPTIONAL },
	{ "deferred", &field_real, SIDE_AT(deferred), OPTIONAL },
	{ "scaling", &field_real, SIDE_AT(scaling), OPTIONAL },
	{ "runs", &field_count, SIDE_AT(runs) },
	{ "good_runs", &field_whole, SIDE_AT(good_runs), OPTIONAL },
	{ "reallocs_per_packet", &field_real, SIDE_AT(counters.reallocs), OPTIONAL_NULL },
	{ "lookups_per_packet", &field_real, SIDE_AT(counters.lookups), OPTIONAL_NULL },
	{},
};

static const struct field interval_end = { "", &field_signed_real };

#define AT(member) offsetof(struct change, member)

const struct field change_fields[] = {
	{ "scenario", &field_text, AT(name) },
	{ "before", &field_struct, AT(before), REQUIRED, side_fields },
	{ "after", &field_struct, AT(after), REQUIRED, side_fields },
	{ "change", &field_signed_real, AT(percent) },
	{ "interval", &field_interval, AT(interval), REQUIRED_OR_NULL, &interval_end },
	{ "method", &field_word, AT(method), .words = method_names },
	{ "verdict", &field_word, AT(verdict), .words = verdict_names },
	{ "regression", &field_flag, AT(regression) },
	{},
};

static const struct field fields[] = {
	{ "threshold", &field_real, offsetof(struct comparison, threshold) },
	{ "comparisons", &field_list, offsetof(struct comparison, changes),
	  LIST_OF_STRUCTS(struct change, change_fields) },
	{ "warnings", &field_texts, offsetof(struct comparison, warnings) },
	{ "causes", &field_list, offsetof(struct comparison, causes), OPTIONAL,
	  LIST_OF_STRUCTS(struct cause, cause_fields) },
	{ "output_differences", &field_texts, offsetof(struct comparison, output_differences),
	  OPTIONAL },
	{ "untraced", &field_texts, offsetof(struct comparison, untraced), OPTIONAL },
	{},
};

static const struct result_set *read_side(const json_t *object, const char *key,
					  result_kind_table *kinds, struct srv6_error *err)
{
	const struct result_set *set = result_set_from_json(json_object_get(object, key), kinds,
							    err);

	if (!set)
		srv6_context(err, "in '%s'", key);
	return set;
}

struct comparison *comparison_from_json(const json_t *object, result_kind_table *kinds,
					struct srv6_error *err)
{
	struct comparison *comparison = pool_alloc(1, sizeof(*comparison));

	if (format_check(object, err) || fields_read(fields, object, comparison, err))
		return NULL;
	comparison->omits_estimates = comparison->changes.count &&
				      !is_known(comparison->changes.items[0].before.estimate);
	comparison->before = read_side(object, "before", kinds, err);
	if (!comparison->before)
		return NULL;
	comparison->after = read_side(object, "after", kinds, err);
	return comparison->after ? comparison : NULL;
}

static void remove_estimates(const json_t *changes)
{
	for (size_t i = 0; i < json_array_size(changes); i++) {
		json_object_del(json_object_get(json_array_get(changes, i), "before"), "estimate");
		json_object_del(json_object_get(json_array_get(changes, i), "after"), "estimate");
	}
}

json_t *comparison_to_json(const struct comparison *comparison)
{
	json_t *object = fields_write(fields, comparison, format_begin());

	if (comparison->omits_estimates)
		remove_estimates(json_object_get(object, "comparisons"));
	json_object_set_new(object, "before", result_set_to_json(comparison->before));
	json_object_set_new(object, "after", result_set_to_json(comparison->after));
	return object;
}

static json_t *write_comparison(const struct field *field, const void *member)
{
	const struct comparison *const *comparison = member;

	return *comparison ? comparison_to_json(*comparison) : NULL;
}

/* This type has no read(), because srv6bench never loads a file that contains such a field. */
const struct field_type field_comparison = { .write = write_comparison };
