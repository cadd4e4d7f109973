// SPDX-License-Identifier: GPL-2.0-only
/* From NAME[:KEY=VALUE,...] to a spec. */
#include "scenario/spec.h"

static int find_entry(const char *name, catalogue_table *catalogues, struct spec *spec,
		      struct srv6_error *err)
{
	char names[1024] = "";

	for (size_t i = 0; catalogues(i); i++) {
		spec->catalogue = catalogues(i);
		for (size_t row = 0; row < spec->catalogue->count; row++) {
			spec->entry = &spec->catalogue->entries[row];
			if (strcasecmp(name, spec->entry->name) == 0)
				return 0;
			srv6_append_item(names, sizeof(names), spec->entry->name);
		}
	}
	return srv6_bad_input(err, "unknown scenario '%s'; expected one of: %s", name, names);
}

static int find_key(const struct spec *spec, const char *name, struct srv6_error *err)
{
	char names[256] = "";

	for (int key = 0; key < NKEYS; key++) {
		if (!spec_takes(spec, key))
			continue;
		if (streq(name, key_table[key].name))
			return key;
		srv6_append_item(names, sizeof(names), key_table[key].name);
	}
	return srv6_bad_input(err, "%s has no key '%s'; it takes %s", spec->entry->name, name,
			      *names ? names : "none");
}

static int parse_pair(char *pair, struct spec *spec, struct srv6_error *err)
{
	char *value = pair;
	const char *name = strsep(&value, "=");
	const int key = find_key(spec, name, err);

	if (key < 0)
		return -1;
	if (!value)
		return srv6_bad_input(err, "'%s' needs a value, as in %s=VALUE", name, name);
	if (spec_is_given(spec, key))
		return srv6_bad_input(err, "'%s' is given twice", name);
	spec->given |= KEY_BIT(key);
	return key_parse(key, value, &spec->values[key], err);
}

/* `pairs` may be NULL. */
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

int spec_parse(const char *text, catalogue_table *catalogues, struct spec *spec,
	       struct srv6_error *err)
{
	char copy[SPEC_TEXT], *pairs = copy;
	const char *name;

	*spec = (struct spec){ .macs = &topology_standard_macs };
	if (strlen(text) >= SPEC_TEXT)
		return srv6_bad_input(err, "the scenario '%.40s...' is too long", text);
	snprintf(spec->name, sizeof(spec->name), "%s", text);
	snprintf(copy, sizeof(copy), "%s", text);
	name = strsep(&pairs, ":");

	if (find_entry(name, catalogues, spec, err) || set_defaults(spec, err))
		return -1;
	if (parse_pairs(pairs, spec, err))
		return srv6_context(err, "%s", text);
	if (spec->catalogue->check && spec->catalogue->check(spec, err))
		return srv6_context(err, "%s", text);
	return 0;
}

int spec_baseline(const struct spec *spec, catalogue_table *catalogues, struct spec *baseline,
		  struct srv6_error *err)
{
	const char *separator = ":";
	char text[SPEC_TEXT];

	if (find_entry(spec->entry->baseline, catalogues, baseline, err))
		return -1;
	snprintf(text, sizeof(text), "%s", spec->entry->baseline);
	for (int key = 0; key < NKEYS; key++) {
		if (!spec_is_given(spec, key) || !spec_takes(baseline, key))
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
