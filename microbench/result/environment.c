// SPDX-License-Identifier: GPL-2.0-only
/*
 * Converts an environment to JSON and back. Two environments are compared as JSON, so that no key
 * is overlooked.
 */
#include "base/json_file.h"
#include "result/environment.h"

/* Reads a JSON object that maps the name of each CPU vulnerability to its state. */
static int read_vulnerabilities(const struct field *field, const json_t *value, void *member,
				struct srv6_error *err)
{
	struct vulnerabilities *list = member;
	const char *name;
	json_t *state;

	if (!json_is_object(value))
		return srv6_bad_input(err, "'%s' is not an object", field->key);
	json_object_foreach((json_t *)value, name, state)
		*list_append(list) = (struct vulnerability){ name, json_string_value(state) };
	return 0;
}

static json_t *write_vulnerabilities(const struct field *field, const void *member)
{
	const struct vulnerabilities *list = member;
	json_t *object = json_object();

	list_for_each(entry, list)
		json_object_set_new(object, entry->name,
				    entry->state ? srv6_json_text(entry->state) : json_null());
	return object;
}

static const struct field_type field_vulnerabilities = { read_vulnerabilities,
							 write_vulnerabilities };

#define AT(member) offsetof(struct environment, member)

static const struct field fields[] = {
	{ "srv6bench", &field_text, AT(version), OPTIONAL },
	{ "kernel", &field_text, AT(kernel) },
	{ "kernel_build", &field_text, AT(kernel_build), OPTIONAL },
	{ "boot_parameters", &field_text, AT(boot_parameters), OPTIONAL_NULL },
	{ "compiler", &field_text, AT(compiler), OPTIONAL_NULL },
	{ "cpu_model", &field_text, AT(cpu_model), OPTIONAL_NULL },
	{ "emulated_cpu", &field_text, AT(emulated_cpu), OPTIONAL },
	{ "vulnerabilities", &field_vulnerabilities, AT(vulnerabilities), OPTIONAL },
	{ "cpus", &field_whole, AT(cpus), OPTIONAL },
	{ "machine", &field_text, AT(machine) },
	{ "cpu", &field_whole, AT(cpu), OPTIONAL_NULL },
	{ "cpu_kind", &field_text, AT(cpu_kind), OPTIONAL_NULL },
	{ "second_cpu", &field_whole, AT(second_cpu), OPTIONAL },
	{ "shared_core", &field_switch, AT(shared_core), OPTIONAL },
	{ "governor", &field_text, AT(governor), OPTIONAL_NULL },
	{ "turbo", &field_switch, AT(turbo), OPTIONAL_NULL },
	{ "append", &field_text, AT(append), OPTIONAL },
	{ "source", &field_text, AT(source), OPTIONAL },
	{ "tree", &field_text, AT(tree), OPTIONAL },
	{ "patches", &field_texts, AT(patches), OPTIONAL },
	{ "config", &field_text, AT(config), OPTIONAL },
	{ "config_add", &field_texts, AT(config_additions), OPTIONAL },
	{ "hazards", &field_texts, AT(hazards), OPTIONAL },
	{ "generator", &field_text, AT(generator), OPTIONAL },
	{ "init_on_alloc", &field_switch, AT(init_on_alloc), OPTIONAL },
	{ "timer_overhead", &field_whole, AT(timer_overhead), OPTIONAL },
	{ "clock_step", &field_whole, AT(clock_step), OPTIONAL },
	{ "seed", &field_whole, AT(seed), OPTIONAL },
	{ "table_hash", &field_text, AT(table_hash), OPTIONAL_NULL },
	{ "setup", &field_text, AT(setup), OPTIONAL_NULL },
	{ "clock_khz", &field_whole, AT(clock_khz), OPTIONAL_NULL },
	{ "clock", &field_text, AT(clock), OPTIONAL },
	{ "command", &field_texts, AT(command), OPTIONAL },
	{ "layouts", &field_whole, AT(layouts), OPTIONAL },
	{ "pairing", &field_text, AT(pairing), OPTIONAL },
	{ "method", &field_text, AT(method), OPTIONAL },
	{ "trial_seconds", &field_real, AT(trial_seconds), OPTIONAL },
	{ "loss", &field_real, AT(loss), OPTIONAL },
	{},
};

struct environment environment_empty(void)
{
	struct environment environment = {};

	fields_clear(fields, &environment);
	return environment;
}

static int read_environment(const struct field *field, const json_t *value, void *member,
			    struct srv6_error *err)
{
	struct environment *environment = member;

	environment->stored = value;
	if (fields_read(fields, value, environment, err))
		return srv6_context(err, "damaged environment");
	return 0;
}

static json_t *write_environment(const struct field *field, const void *member)
{
	const struct environment *environment = member;

	if (environment->stored)
		return json_incref((json_t *)environment->stored);
	return fields_write(fields, environment, NULL);
}

const struct field_type field_environment = { read_environment, write_environment };

static const char *notation_of(const json_t *value)
{
	char *text = json_dumps(value ?: json_null(), JSON_ENCODE_ANY);

	pool_adopt(text, free);
	return text;
}

static void compare_values(const char *key, const json_t *a, const json_t *b,
			   struct differences *differences)
{
	const struct environment_difference difference = { key, notation_of(a), notation_of(b) };

	if (!streq(difference.before, difference.after))
		*list_append(differences) = difference;
}

/* Returns an object that has every key of `a` and every key of `b`. */
static json_t *union_of(const json_t *a, const json_t *b)
{
	json_t *keys = json_keep(json_object());

	json_object_update(keys, (json_t *)a);
	json_object_update_missing(keys, (json_t *)b);
	return keys;
}

static void compare_objects(const char *outer, const json_t *a, const json_t *b,
			    struct differences *differences)
{
	json_t *keys = union_of(a, b), *value;
	const char *key;

	json_object_foreach(keys, key, value)
		compare_values(pool_printf("%s.%s", outer, key), json_object_get(a, key),
			       json_object_get(b, key), differences);
}

struct differences environment_differences(const struct environment *before,
					   const struct environment *after)
{
	const json_t *a = json_keep(write_environment(NULL, before));
	const json_t *b = json_keep(write_environment(NULL, after));
	json_t *keys = union_of(a, b), *value;
	struct differences differences = {};
	const char *key;

	json_object_foreach(keys, key, value) {
		const json_t *first = json_object_get(a, key), *second = json_object_get(b, key);

		if (json_is_object(value))
			compare_objects(key, first, second, &differences);
		else
			compare_values(key, first, second, &differences);
	}
	return differences;
}
