// SPDX-License-Identifier: GPL-2.0-only
/*
 * Converts profiles to JSON and back. Reading checks that a profile's totals agree with the list of
 * calls that they are derived from.
 */
#include "result/json.h"

#define KIND "profile"
#define MAX_PROFILES 2
/*
 * The limit on the calls in a loaded profile, since profile_add_functions() takes quadratic time. A
 * real profile has a few thousand calls.
 */
#define MAX_CALLS 100000

/* Writes a whole number as a JSON integer, and any other (a mean of several traces) as a real. */
static json_t *write_mean(const struct field *field, const void *member)
{
	const double value = *(const double *)member;

	if (!is_known(value))
		return NULL;
	return value == round(value) ? json_integer(llround(value)) : json_real(value);
}

static int read_mean(const struct field *field, const json_t *value, void *member,
		     struct srv6_error *err)
{
	return field_signed_real.read(field, value, member, err);
}

static void clear_mean(const struct field *field, void *member)
{
	*(double *)member = NAN;
}

static const struct field_type field_mean = { read_mean, write_mean, clear_mean };

static const struct field call_fields[] = {
	{ "operation", &field_count32, offsetof(struct call, operation) },
	{ "depth", &field_count32, offsetof(struct call, depth) },
	{ "function", &field_text, offsetof(struct call, function) },
	{ "self", &field_count32, offsetof(struct call, self) },
	{},
};

static const struct field function_fields[] = {
	{ "function", &field_text, offsetof(struct function_cost, function) },
	{ "self", &field_mean, offsetof(struct function_cost, self) },
	{ "total", &field_mean, offsetof(struct function_cost, total) },
	{ "calls", &field_mean, offsetof(struct function_cost, calls) },
	{},
};

static const struct field line_fields[] = {
	{ "function", &field_text, offsetof(struct source_line, function) },
	{ "within", &field_text, offsetof(struct source_line, within) },
	{ "file", &field_text, offsetof(struct source_line, file) },
	{ "line", &field_count32, offsetof(struct source_line, line) },
	{ "text", &field_text, offsetof(struct source_line, text), OPTIONAL },
	{ "self", &field_mean, offsetof(struct source_line, self) },
	{ "total", &field_mean, offsetof(struct source_line, total) },
	{},
};

static const struct field shared_fields[] = {
	{ "function", &field_text, offsetof(struct shared_line, function) },
	{ "functions", &field_texts, offsetof(struct shared_line, functions) },
	{ "symbol", &field_text, offsetof(struct shared_line, symbol), OPTIONAL_NULL },
	{ "atomic", &field_flag, offsetof(struct shared_line, is_atomic) },
	{},
};

#define AT(member) offsetof(struct profile, member)

static const struct field deferred_fields[] = {
	{ "operations", &field_count32, AT(operations) },
	{ "instructions", &field_mean, AT(counts.instructions) },
	{ "functions", &field_list, AT(functions),
	  LIST_OF_STRUCTS(struct function_cost, function_fields) },
	{ "calls", &field_list, AT(calls), LIST_OF_STRUCTS(struct call, call_fields) },
	{ "lines", &field_list, AT(lines), OPTIONAL,
	  LIST_OF_STRUCTS(struct source_line, line_fields) },
	{},
};

static const struct field fields[] = {
	{ "scenario", &field_text, AT(scenario) },
	{ "operations", &field_count32, AT(operations) },
	{ "instructions", &field_mean, AT(counts.instructions) },
	{ "returns", &field_mean, AT(counts.returns) },
	{ "indirect_calls", &field_mean, AT(counts.indirect_calls) },
	{ "atomics", &field_mean, AT(counts.atomics) },
	{ "code_cachelines", &field_mean, AT(counts.code_cachelines) },
	{ "data_cachelines", &field_mean, AT(counts.data_cachelines) },
	{ "written_cachelines", &field_mean, AT(counts.written_cachelines) },
	{ "functions", &field_list, AT(functions),
	  LIST_OF_STRUCTS(struct function_cost, function_fields) },
	{ "calls", &field_list, AT(calls), LIST_OF_STRUCTS(struct call, call_fields) },
	{ "lines", &field_list, AT(lines), OPTIONAL,
	  LIST_OF_STRUCTS(struct source_line, line_fields) },
	{ "shared_cachelines", &field_list, AT(shared_lines), OPTIONAL,
	  LIST_OF_STRUCTS(struct shared_line, shared_fields) },
	{ "burst", &field_whole, AT(burst), OPTIONAL },
	{ "deferred_instructions", &field_mean, AT(deferred_instructions), OPTIONAL },
	{ "deferred", &field_pointer, AT(deferred), OPTIONAL, deferred_fields,
	  sizeof(struct profile) },
	{},
};

static const struct field environment_field[] = { { "environment", &field_environment }, {} };

static const struct field function_change_fields[] = {
	{ "function", &field_text, offsetof(struct function_change, function) },
	{ "before", &field_mean, offsetof(struct function_change, before) },
	{ "after", &field_mean, offsetof(struct function_change, after) },
	{ "change", &field_mean, offsetof(struct function_change, change) },
	{},
};

static const struct field line_cause_fields[] = {
	{ "function", &field_text, offsetof(struct line_cause, function) },
	{ "file", &field_text, offsetof(struct line_cause, file) },
	{ "line", &field_count32, offsetof(struct line_cause, line) },
	{ "text", &field_text, offsetof(struct line_cause, text), OPTIONAL },
	{ "before", &field_mean, offsetof(struct line_cause, before) },
	{ "after", &field_mean, offsetof(struct line_cause, after) },
	{ "change", &field_mean, offsetof(struct line_cause, change) },
	{},
};

const struct field cause_fields[] = {
	{ "scenario", &field_text, offsetof(struct cause, scenario) },
	{ "operations", &field_count32, offsetof(struct cause, operations) },
	{ "before", &field_mean, offsetof(struct cause, before) },
	{ "after", &field_mean, offsetof(struct cause, after) },
	{ "change", &field_mean, offsetof(struct cause, change) },
	{ "deferred_before", &field_mean, offsetof(struct cause, deferred_before), OPTIONAL },
	{ "deferred_after", &field_mean, offsetof(struct cause, deferred_after), OPTIONAL },
	{ "newly_shared", &field_texts, offsetof(struct cause, shared), OPTIONAL },
	{ "functions", &field_list, offsetof(struct cause, functions),
	  LIST_OF_STRUCTS(struct function_change, function_change_fields) },
	{ "lines", &field_list, offsetof(struct cause, lines), OPTIONAL,
	  LIST_OF_STRUCTS(struct line_cause, line_cause_fields) },
	{},
};

static bool is_profile(const json_t *result)
{
	return streq(json_string_value(json_object_get(result, "kind")) ?: "", KIND);
}

bool json_holds_profiles(const json_t *object)
{
	return is_profile(json_array_get(json_object_get(object, "results"), 0));
}

/*
 * Returns true if the calls form one tree for each operation: each operation starts at depth 0, and
 * a call is at most one level deeper than the call before it.
 */
static bool calls_form_trees(const struct profile *profile)
{
	uint32_t operations = 0, deepest = 0;

	list_for_each(call, &profile->calls) {
		operations += call->depth == 0;
		if (call->depth > deepest || call->operation + 1 != operations)
			return false;
		deepest = call->depth + 1;
	}
	return operations > 0 && operations == profile->operations;
}

static bool is_near(double a, double b)
{
	return fabs(a - b) < 1e-6;
}

static bool functions_agree(const struct profile *profile)
{
	struct profile expected = { .operations = profile->operations };
	double sum = 0;

	expected.calls.items = profile->calls.items;
	expected.calls.count = profile->calls.count;
	profile_add_functions(&expected);
	if (expected.functions.count != profile->functions.count)
		return false;
	for (size_t i = 0; i < expected.functions.count; i++) {
		const struct function_cost *want = &expected.functions.items[i];
		const struct function_cost *have = &profile->functions.items[i];

		if (!streq(want->function, have->function) || !is_near(want->self, have->self) ||
		    !is_near(want->total, have->total) || !is_near(want->calls, have->calls))
			return false;
		sum += have->self;
	}
	return sum > 0 && is_near(sum, profile->counts.instructions);
}

static const struct environment *read_environment(const json_t *object, struct srv6_error *err)
{
	struct environment *environment = pool_alloc(1, sizeof(*environment));

	return fields_read(environment_field, object, environment, err) ? NULL : environment;
}

static int check_calls(const struct profile *profile, struct srv6_error *err)
{
	if (profile->calls.count > MAX_CALLS)
		return srv6_bad_input(err, "it has more than %d 'calls'", MAX_CALLS);
	if (!calls_form_trees(profile))
		return srv6_bad_input(err,
				      "its 'calls' are not a tree for each of its 'operations'");
	if (!functions_agree(profile))
		return srv6_bad_input(err,
				      "its 'instructions', 'functions' and 'calls' do not agree");
	return 0;
}

static int check_deferred(const struct profile *profile, struct srv6_error *err)
{
	const struct profile *deferred = profile->deferred;

	if (!deferred && !(profile->deferred_instructions > 0))
		return 0;
	if (!deferred || deferred->operations != profile->operations ||
	    !is_near(deferred->counts.instructions, profile->deferred_instructions))
		return srv6_bad_input(err,
				      "its 'deferred' and 'deferred_instructions' do not agree");
	return check_calls(deferred, err) ? srv6_context(err, "in 'deferred'") : 0;
}

static int read_profile(const json_t *result, struct profile *profile, struct srv6_error *err)
{
	if (!is_profile(result))
		return srv6_bad_input(err, "its 'kind' is not " KIND);
	if (json_object_get(result, "environment"))
		profile->environment = read_environment(result, err);
	if (!profile->environment || fields_read(fields, result, profile, err))
		return -1;
	profile->stored = result;
	return check_calls(profile, err) ?: check_deferred(profile, err);
}

struct profiles *profiles_from_json(const json_t *object, struct srv6_error *err)
{
	struct profiles *profiles = pool_alloc(1, sizeof(*profiles));
	const json_t *results = json_object_get(object, "results");
	const struct environment *environment;

	if (format_check(object, err))
		return NULL;
	environment = read_environment(object, err);
	if (!environment)
		return NULL;
	if (json_array_size(results) > MAX_PROFILES) {
		srv6_bad_input(err, "it has more than %d profiles", MAX_PROFILES);
		return NULL;
	}
	for (size_t i = 0; i < json_array_size(results); i++) {
		struct profile *profile = list_append(profiles);

		profile->environment = environment;
		if (read_profile(json_array_get(results, i), profile, err)) {
			srv6_context(err, "result %zu is damaged", i + 1);
			return NULL;
		}
	}
	return profiles;
}

/*
 * Converts one profile to JSON. `files` is the environment that is saved at the top level of the
 * file. The profile gets an "environment" key of its own only if its environment is a different
 * one.
 */
static json_t *profile_to_json(const struct profile *profile, const struct environment *files)
{
	json_t *result;

	if (profile->stored)
		result = json_copy((json_t *)profile->stored);
	else
		result = fields_write(fields, profile,
				      json_pack("{ssss}", "kind", KIND, "unit", "instructions"));
	json_object_del(result, "environment");
	if (profile->environment != files)
		fields_write(environment_field, profile->environment, result);
	return result;
}

json_t *profiles_to_json(const struct profiles *profiles)
{
	const struct profile *first = &profiles->items[0];
	json_t *object = fields_write(environment_field, first->environment, format_begin());
	json_t *results = json_array();

	list_for_each(profile, profiles)
		json_array_append_new(results, profile_to_json(profile, first->environment));
	json_object_set_new(object, "results", results);
	if (profiles->count > 1) {
		const struct cause cause = profile_difference(first, first + 1);

		json_object_set_new(object, "difference", fields_write(cause_fields, &cause, NULL));
	}
	return object;
}
