// SPDX-License-Identifier: GPL-2.0-only
/*
 * Converts one result to JSON and back. A result is one flat object, which holds the fields common
 * to all results, the metrics, and the details that are specific to its kind.
 */
#include "result/json.h"

/* Reads a JSON object that maps the name of each scenario key to a word or a number. */
static int read_keys(const struct field *field, const json_t *object, void *member,
		     struct srv6_error *err)
{
	struct key_values *keys = member;
	const char *name;
	json_t *value;

	if (!json_is_object(object))
		return srv6_bad_input(err, "'%s' is not an object", field->key);
	json_object_foreach((json_t *)object, name, value) {
		struct key_value *key = list_append(keys);

		*key = (struct key_value){ name, json_string_value(value), NAN };
		if (!key->word &&
		    field_whole.read(&(struct field){ name }, value, &key->number, err))
			return srv6_context(err, "in '%s'", field->key);
	}
	return 0;
}

static json_t *write_keys(const struct field *field, const void *member)
{
	const struct key_values *keys = member;
	json_t *object = json_object();

	list_for_each(key, keys)
		json_object_set_new(object, key->name,
				    key->word ? json_string(key->word) :
						json_integer(llround(key->number)));
	return object;
}

static const struct field_type field_keys = { read_keys, write_keys };

static const struct field name_fields[] = {
	{ "scenario", &field_text, offsetof(struct result, scenario) },
	{ "keys", &field_keys, offsetof(struct result, keys), OPTIONAL },
	{},
};

const struct field counter_fields[] = {
	{ "reallocs_per_packet", &field_real, offsetof(struct counters, reallocs), OPTIONAL_NULL },
	{ "lookups_per_packet", &field_real, offsetof(struct counters, lookups), OPTIONAL_NULL },
	{},
};

static const struct field baseline_fields[] = {
	{ "scenario", &field_text, offsetof(struct baseline, scenario) },
	{ "p50", &field_whole, offsetof(struct baseline, p50), OPTIONAL },
	{ "extra", &field_signed_whole, offsetof(struct baseline, extra) },
	{ "ratio", &field_real, offsetof(struct baseline, ratio) },
	{},
};

static const struct field disturbance_fields[] = {
	{ "rounds", &field_count, offsetof(struct disturbance, rounds) },
	{ "repeats", &field_count, offsetof(struct disturbance, repeats) },
	{ "disturbed", &field_count, offsetof(struct disturbance, disturbed) },
	{},
};

static const struct field scaling_fields[] = {
	{ "cpus", &field_count, offsetof(struct scaling, cpus) },
	{ "alone_p50", &field_whole, offsetof(struct scaling, alone) },
	{ "factor", &field_real, offsetof(struct scaling, factor) },
	{},
};

static const struct field real_item = { "", &field_real };

static const struct field closing_fields[] = {
	{ "deferred", &field_real, offsetof(struct result, deferred.value), OPTIONAL },
	{ "deferred_runs", &field_list, offsetof(struct result, deferred.runs), OPTIONAL,
	  &real_item, sizeof(double) },
	{ "deferred_overlap", &field_real, offsetof(struct result, deferred.overlap), OPTIONAL },
	{ "deferred_overlap_runs", &field_list, offsetof(struct result, deferred.overlap_runs),
	  OPTIONAL, &real_item, sizeof(double) },
	{ "deferred_sustained", &field_real, offsetof(struct result, deferred.sustained),
	  OPTIONAL },
	{ "scaling", &field_pointer, offsetof(struct result, scaling), OPTIONAL, scaling_fields,
	  sizeof(struct scaling) },
	{ SCENARIO_TEXT_KEY, &field_text, offsetof(struct result, scenario_text), OPTIONAL },
	{ "inputs_hash", &field_text, offsetof(struct result, inputs_hash), OPTIONAL },
	{ "mixture", &field_switch, offsetof(struct result, mixture), OPTIONAL },
	{ "empty_window", &field_whole, offsetof(struct result, empty_window), OPTIONAL },
	{ "verified", &field_texts, offsetof(struct result, verified), OPTIONAL },
	{ "disturbance", &field_pointer, offsetof(struct result, disturbance), OPTIONAL,
	  disturbance_fields, sizeof(struct disturbance) },
	{ "baseline", &field_pointer, offsetof(struct result, baseline), OPTIONAL, baseline_fields,
	  sizeof(struct baseline) },
	{},
};

/* The names of a result's kind and unit, as they appear in JSON. */
struct labels {
	const char *kind, *unit;
};

static const struct field label_fields[] = {
	{ "kind", &field_text, offsetof(struct labels, kind) },
	{ "unit", &field_text, offsetof(struct labels, unit) },
	{},
};

static const struct result_kind *find_kind(const char *name, result_kind_table *kinds)
{
	for (size_t i = 0; kinds(i); i++)
		if (streq(kinds(i)->name, name))
			return kinds(i);
	return NULL;
}

/* Reads the keys "kind" and "unit", and initialises the result with them. */
static int read_labels(const json_t *object, result_kind_table *kinds, struct result *result,
		       struct srv6_error *err)
{
	const struct result_kind *kind;
	struct labels labels = {};

	if (fields_read(label_fields, result_migrate(object, kinds), &labels, err))
		return -1;
	kind = find_kind(labels.kind, kinds);
	if (!kind)
		return srv6_bad_input(err, "its 'kind', %.40s, is unknown to this srv6bench",
				      labels.kind);
	if (!unit_find(kind->units, labels.unit))
		return srv6_bad_input(err, "unknown unit '%.40s'", labels.unit);
	result_init(result, kind);
	result->unit = unit_find(kind->units, labels.unit);
	return 0;
}

int result_from_json(const json_t *object, result_kind_table *kinds, struct result *result,
		     struct srv6_error *err)
{
	const struct result_kind *kind;

	if (read_labels(object, kinds, result, err))
		return -1;
	kind = result->kind;
	result->stored = object;
	if (fields_read(name_fields, object, result, err))
		return -1;
	for (size_t i = 0; i < kind->nmetrics; i++)
		if (metric_from_json(object, result, i, err))
			return -1;
	if (fields_read(kind->fields, object, result->details, err))
		return -1;
	if (kind->has_counters && fields_read(counter_fields, object, &result->counters, err))
		return -1;
	if (fields_read(closing_fields, object, result, err))
		return -1;
	if (result->disturbance && result->disturbance->disturbed > result->disturbance->rounds)
		return srv6_bad_input(err, "'disturbance' has more 'disturbed' than 'rounds'");
	if (is_known(result->deferred.value) &&
	    result->deferred.runs.count != result_whole(result)->runs.count)
		return srv6_bad_input(err, "'deferred_runs' and 'runs' differ in length");
	if (result->deferred.overlap_runs.count !=
	    (is_known(result->deferred.overlap) ? result->deferred.runs.count : 0))
		return srv6_bad_input(
			err,
			"'deferred_overlap_runs' needs 'deferred_overlap', and the length of 'deferred_runs'");
	return kind->check ? kind->check(result, err) : 0;
}

json_t *result_to_json(const struct result *result)
{
	const struct labels labels = { result->kind->name, result->unit->name };
	json_t *object;

	if (result->stored)
		return json_incref((json_t *)result->stored);
	object = fields_write(name_fields, result, NULL);
	fields_write(label_fields, &labels, object);
	list_for_each(metric, &result->metrics)
		metric_to_json(result, metric, object);
	fields_write(result->kind->fields, result->details, object);
	if (result->kind->has_counters)
		fields_write(counter_fields, &result->counters, object);
	return fields_write(closing_fields, result, object);
}
