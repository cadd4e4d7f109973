// SPDX-License-Identifier: GPL-2.0-only
/*
 * Warns of every difference between the environments of two results, even in a key that this
 * version does not know, unless this file lists the difference as harmless.
 */
#include "analysis/differences.h"

static bool is_one_of(const char *key, const char *const *keys)
{
	for (; *keys; keys++)
		if (streq(key, *keys))
			return true;
	return false;
}

/*
 * Returns true for a small difference in a property of the clock. Those properties are measured
 * again on each boot, so they are never quite equal.
 */
static bool is_jitter(const struct environment_difference *difference)
{
	static const char *const coarse[] = { "timer_overhead", "clock_step", NULL };
	const double before = strtod(difference->before, NULL);
	const double after = strtod(difference->after, NULL);

	if (streq(difference->key, "clock_khz"))
		return fabs(after - before) < before / 100;
	if (is_one_of(difference->key, coarse))
		return fabs(after - before) < fmax(before, after) / 2;
	return false;
}

/*
 * Returns true if one side merely lacks the key. Some result files of format 1 do not have these
 * keys, so a missing value is not a difference.
 */
static bool is_unknown(const struct environment_difference *difference)
{
	static const char *const keys[] = { "cpu",	 "cpu_kind", "second_cpu", "clock",
					    "clock_khz", "layouts",  NULL };

	return is_one_of(difference->key, keys) &&
	       (streq(difference->before, "null") || streq(difference->after, "null"));
}

/*
 * Returns true for a key that describes the kernel or its set-up. The two sides of `ab` are meant
 * to differ in these keys, and the caption of its table shows how they differ.
 */
static bool names_the_kernel(const struct environment_difference *difference)
{
	static const char *const keys[] = {
		"kernel",	   "source",	   "tree",	 "patches", "append",
		"boot_parameters", "emulated_cpu", "config_add", "setup",   NULL
	};

	return is_one_of(difference->key, keys);
}

void warn_of_environments(const struct environment *before, const struct environment *after,
			  bool of_kernels, struct texts *warnings)
{
	const struct differences differences = environment_differences(before, after);

	list_for_each(difference, &differences) {
		if (streq(difference->key, "pairing") || streq(difference->key, "command") ||
		    is_jitter(difference) || is_unknown(difference))
			continue;
		if (of_kernels && names_the_kernel(difference))
			continue;
		texts_add(warnings, "%s differs: %s before, %s after", difference->key,
			  difference->before, difference->after);
	}
}

static void warn_of_input(const struct result *result, const char *key, struct texts *warnings)
{
	texts_add(warnings, "%s: %s differs, so the two did not do the same work", result->scenario,
		  key);
}

void warn_of_inputs(const struct result *before, const struct result *after, struct texts *warnings)
{
	const struct result_kind *kind = before->kind;

	if (before->keys.count && after->keys.count &&
	    !key_values_equal(&before->keys, &after->keys))
		warn_of_input(before, "the value of a key", warnings);
	if (before->inputs_hash && after->inputs_hash &&
	    !streq(before->inputs_hash, after->inputs_hash))
		warn_of_input(before, "inputs_hash", warnings);
	for (const char *const *key = kind->input_keys; key && *key; key++) {
		const char *first = fields_text(kind->fields, before->details, *key);
		const char *second = fields_text(kind->fields, after->details, *key);

		if (first && second && !streq(first, second))
			warn_of_input(before, *key, warnings);
	}
}
