// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "analysis/compare.h"
#include "result/fields.h"

/* These are measured anew on each boot, and so are never quite the same. */
static bool is_jitter(const char *key, const json_t *a, const json_t *b)
{
	const double x = json_number_value(a), y = json_number_value(b);

	if (streq(key, "clock_khz"))
		return fabs(x - y) < x / 100;
	return (streq(key, "timer_overhead") || streq(key, "clock_step")) &&
	       fabs(x - y) < fmax(x, y) / 2;
}

/* The sides of `ab` are meant to differ in these, and its caption says how they do. */
static bool is_intended(const char *key)
{
	static const char *const keys[] = { "kernel",  "source", "tree",
					    "patches", "append", "boot_parameters" };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (streq(key, keys[i]))
			return true;
	return false;
}

/* Earlier releases did not record these, so a side that lacks one does not differ in it. */
static bool is_unknown(const char *key, const json_t *a, const json_t *b)
{
	static const char *const keys[] = { "cpu", "cpu_kind", "second_cpu", "clock", "clock_khz" };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (streq(key, keys[i]))
			return !a || !b;
	return false;
}

static void add_difference(const char *key, const json_t *a, const json_t *b, json_t *warnings)
{
	char *before = json_dumps(a ?: json_null(), JSON_ENCODE_ANY),
	     *after = json_dumps(b ?: json_null(), JSON_ENCODE_ANY);

	if (before && after && !streq(before, after) && !is_jitter(key, a, b))
		json_array_append_new(warnings, json_sprintf("%s differs: %s before, %s after", key,
							     before, after));
	free(before);
	free(after);
}

/* An object with the keys of both. */
static json_t *either(const json_t *a, const json_t *b)
{
	json_t *keys = json_object();

	json_object_update(keys, (json_t *)a);
	json_object_update_missing(keys, (json_t *)b);
	return keys;
}

static void compare_members(const char *name, const json_t *a, const json_t *b, json_t *warnings)
{
	json_t *keys = either(a, b), *value;
	const char *key;

	json_object_foreach(keys, key, value) {
		char path[256];

		snprintf(path, sizeof(path), "%s.%s", name, key);
		add_difference(path, json_object_get(a, key), json_object_get(b, key), warnings);
	}
	json_decref(keys);
}

void compare_environments(const json_t *before, const json_t *after, bool of_kernels,
			  json_t *warnings)
{
	json_t *keys = either(before, after), *value;
	const char *key;

	json_object_foreach(keys, key, value) {
		const json_t *a = json_object_get(before, key), *b = json_object_get(after, key);

		if (is_unknown(key, a, b))
			continue;
		if (json_is_object(value))
			compare_members(key, a, b, warnings);
		else if (!streq(key, "pairing") && !(of_kernels && is_intended(key)))
			add_difference(key, a, b, warnings);
	}
	json_decref(keys);
}
