// SPDX-License-Identifier: GPL-2.0-only
/* Parses the text NAME[:KEY=VALUE,...] into a struct spec. */
#include "scenario/spec.h"

static bool is_path(const char *name, size_t len)
{
	const size_t suffix_len = strlen(SCENARIO_SUFFIX);

	if (memchr(name, '/', len))
		return true;
	return len >= suffix_len && !memcmp(name + len - suffix_len, SCENARIO_SUFFIX, suffix_len);
}

/*
 * A file's path may itself contain colons, so it can be unclear which colon starts the keys. If the
 * path ends in SCENARIO_SUFFIX, the keys start after that suffix, and their values may contain
 * slashes and colons. Otherwise the values may contain neither.
 */
size_t spec_name_length(const char *text)
{
	const char *colon = strrchr(text, ':'), *suffix = strstr(text, SCENARIO_SUFFIX ":");

	if (suffix && suffix[strcspn(suffix, "=/")] == '=')
		return suffix - text + strlen(SCENARIO_SUFFIX);
	if (colon && is_path(text, colon - text) && !is_path(colon, strlen(colon)) &&
	    strchr(colon, '='))
		return colon - text;
	return is_path(text, strlen(text)) ? strlen(text) : strcspn(text, ":");
}

bool spec_names_a_file(const char *text)
{
	return is_path(text, spec_name_length(text));
}

static int find_entry(const char *name, const char *pairs, catalogue_table *catalogues,
		      struct spec *spec, struct srv6_error *err)
{
	char names[1024] = "";

	for (size_t i = 0; catalogues(i); i++) {
		spec->catalogue = catalogues(i);
		if (spec->catalogue->open && is_path(name, strlen(name))) {
			spec->entry = spec->catalogue->open(name, pairs, err);
			if (!spec->entry)
				return -1;
			spec->catalogue = spec->entry->catalogue;
			return 0;
		}
		for (size_t row = 0; row < spec->catalogue->count; row++) {
			spec->entry = &spec->catalogue->entries[row];
			if (strcasecmp(name, spec->entry->name) == 0)
				return 0;
			srv6_append_item(names, sizeof(names), spec->entry->name);
		}
	}
	return srv6_bad_input(
		err,
		"unknown scenario '%s'%s; expected one of: %s; or a file, as ./NAME or NAME" SCENARIO_SUFFIX,
		name, access(name, F_OK) ? ", and no file has that name" : "", names);
}

static int find_key(const struct spec *spec, const char *name, struct srv6_error *err)
{
	char names[512] = "";

	for (int key = 0; key < NKEYS; key++) {
		if (!spec_takes(spec, key))
			continue;
		if (streq(name, key_table[key].name))
			return key;
		srv6_append_item(names, sizeof(names), key_table[key].name);
	}
	list_for_each(param, &spec->entry->params)
		srv6_append_item(names, sizeof(names), param->name);
	return srv6_bad_input(err, "%s has no key '%s'; it takes %s", spec->entry->name, name,
			      *names ? names : "none");
}

static bool is_param(const struct spec *spec, const char *name)
{
	list_for_each(param, &spec->entry->params)
		if (streq(param->name, name))
			return true;
	return false;
}

static int parse_pair(char *pair, struct spec *spec, struct srv6_error *err)
{
	char *value = pair;
	const char *name = strsep(&value, "=");
	int key;

	/* Skip a param, since its value was already applied when the scenario file was read. */
	if (is_param(spec, name))
		return 0;
	key = find_key(spec, name, err);
	if (key < 0)
		return -1;
	if (!value)
		return srv6_bad_input(err, "'%s' needs a value, as in %s=VALUE", name, name);
	if (spec_is_given(spec, key))
		return srv6_bad_input(err, "'%s' is given twice", name);
	spec->given |= KEY_BIT(key);
	return key_parse(key, value, &spec->values[key], err);
}

/* Parses KEY=VALUE,... into the spec. `pairs` may be NULL. */
static int parse_pairs(const char *pairs, struct spec *spec, struct srv6_error *err)
{
	char copy[SPEC_TEXT], *rest = copy;

	if (!pairs)
		return 0;
	snprintf(copy, sizeof(copy), "%s", pairs);
	while (rest) {
		char *pair = strsep(&rest, ",");

		if (parse_pair(pair, spec, err))
			return -1;
	}
	return 0;
}

static int set_defaults(struct spec *spec, struct srv6_error *err)
{
	for (int key = 0; key < NKEYS; key++)
		if (spec_takes(spec, key))
			spec->values[key] = key_table[key].standard;
	if (parse_pairs(spec->entry->defaults, spec, err))
		return -1;
	spec->given = 0;
	return 0;
}

static int complete(struct spec *spec, struct srv6_error *err)
{
	if (spec->catalogue->complete && spec->catalogue->complete(spec, err))
		return srv6_context(err, "%s", spec->name);
	return 0;
}

int spec_parse(const char *text, catalogue_table *catalogues, struct spec *spec,
	       struct srv6_error *err)
{
	const size_t name_len = spec_name_length(text);
	char name[SPEC_TEXT];

	*spec = (struct spec){ .macs = &topology_standard_macs };
	if (strlen(text) >= SPEC_TEXT)
		return srv6_bad_input(err, "the scenario '%.40s...' is too long", text);
	snprintf(spec->name, sizeof(spec->name), "%s", text);
	snprintf(name, sizeof(name), "%.*s", (int)name_len, text);

	if (find_entry(name, text[name_len] ? text + name_len + 1 : "", catalogues, spec, err) ||
	    set_defaults(spec, err))
		return -1;
	if (text[name_len] && parse_pairs(text + name_len + 1, spec, err))
		return srv6_context(err, "%s", text);
	return complete(spec, err);
}

int spec_set(struct spec *spec, enum key key, uint32_t value, struct srv6_error *err)
{
	spec->values[key] = value;
	spec->given |= KEY_BIT(key);
	return complete(spec, err);
}

int spec_baseline(const struct spec *spec, catalogue_table *catalogues, struct spec *baseline,
		  struct srv6_error *err)
{
	const char *name = spec->entry->baseline;
	const char *separator = name[spec_name_length(name)] ? "," : ":";
	char text[2 * SPEC_TEXT];

	if (spec_parse(name, catalogues, baseline, err))
		return -1;
	snprintf(text, sizeof(text), "%s", name);
	for (int key = 0; key < NKEYS; key++) {
		if (!spec_is_given(spec, key) || !spec_takes(baseline, key) ||
		    spec_is_given(baseline, key))
			continue;
		srv6_append(text, sizeof(text), "%s%s=%s", separator, key_table[key].name,
			    spec_value_text(spec, key));
		separator = ",";
	}
	return spec_parse(text, catalogues, baseline, err);
}

bool spec_equal(const struct spec *a, const struct spec *b)
{
	return a->entry == b->entry && memcmp(a->values, b->values, sizeof(a->values)) == 0;
}
