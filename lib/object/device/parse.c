// SPDX-License-Identifier: GPL-2.0-only
/* Words, and JSON, to a device. Each type of device brings its own keywords. */
#include "row.h"

const struct srv6_command device_commands[] = {
	{ "add", SRV6_ADD }, SRV6_SHOW_COMMANDS, { "set", SRV6_CHANGE }, { "delete", SRV6_DEL }, {},
};

int device_parse_state(const char *word, struct srv6_device *device, struct srv6_error *err)
{
	device->facts.up = streq(word, "up");
	device->state_given = true;
	return 0;
}

/* Returns its place in the list, or -1. */
static int find_keyword(const struct device_keyword *keywords, const char *word, bool is_new,
			struct srv6_error *err)
{
	char names[128] = "";

	for (int row = 0; keywords[row].name; row++) {
		if (keywords[row].fixed && !is_new)
			continue;
		if (streq(word, keywords[row].name))
			return row;
		srv6_append_item(names, sizeof(names), keywords[row].name);
	}
	return srv6_bad_input(err, "unknown word '%s'; expected one of: %s", word, names);
}

static int parse_keywords(struct srv6_words *words, bool is_new, struct srv6_device *device,
			  struct srv6_error *err)
{
	const struct device_type *type = device_type_of(device->kind);
	const struct device_keyword *keywords = type->keywords;
	unsigned int seen = 0;

	while (words->left) {
		const char *word = srv6_words_take(words);
		const int row = find_keyword(keywords, word, is_new, err);

		if (row < 0)
			return -1;
		if (seen & SRV6_BIT(row))
			return srv6_bad_input(err, "'%s' is given twice", word);
		seen |= SRV6_BIT(row);
		if (!keywords[row].bare)
			word = srv6_words_value(words, word, err);
		if (!word || keywords[row].parse(word, device, err))
			return -1;
	}
	for (int row = 0; is_new && keywords[row].name; row++)
		if (keywords[row].needed && !(seen & SRV6_BIT(row)))
			return srv6_bad_input(err, "a %s needs '%s'", type->name,
					      keywords[row].name);
	return 0;
}

static const char *take_name(struct srv6_words *words, const struct device_type *type,
			     struct srv6_error *err)
{
	const char *name = srv6_words_take(words);

	if (!name)
		srv6_bad_input(err, "the %s's name is missing", type->name);
	return name;
}

int srv6_device_parse(struct srv6_words *words, enum srv6_device_kind kind,
		      struct srv6_device *device, struct srv6_error *err)
{
	const struct device_type *type = device_type_of(kind);
	const char *name = take_name(words, type, err);

	if (!name)
		return -1;
	*device = type->defaults;
	device->kind = kind;
	if (srv6_link_parse_name(name, device->name, err))
		return -1;
	return parse_keywords(words, true, device, err);
}

/* Any command but `add` starts from the device as it is. A listing of all has an empty name. */
int device_parse(struct srv6_words *words, const struct srv6_scope *scope,
		 struct srv6_change *change, struct srv6_error *err)
{
	const struct device_type *type = device_type_of_object(change->object);
	struct srv6_device *device = srv6_model(change);
	const char *name;

	if (change->verb == SRV6_ADD)
		return srv6_device_parse(words, type->kind, device, err);
	if (change->verb == SRV6_LIST && !words->left)
		return 0;
	name = take_name(words, type, err);
	if (!name)
		return -1;
	if (srv6_device_get(scope->nl, scope->devices, name, type->kind, device, err))
		return -1;
	if (change->verb != SRV6_CHANGE)
		return 0;
	if (!words->left)
		return srv6_bad_input(err, "nothing to set; expected %s", type->settable);
	return parse_keywords(words, false, device, err);
}

static int read_state(struct srv6_entry *entry, const char *key, json_t *value,
		      struct srv6_error *err)
{
	if (!json_is_boolean(value))
		return srv6_field_mismatch(key, "true or false", value, err);
	srv6_entry_put(entry, json_is_true(value) ? "up" : "down");
	return 0;
}

static int read_switch(struct srv6_entry *entry, const char *key, json_t *value,
		       struct srv6_error *err)
{
	if (json_is_string(value))
		return srv6_field_word(entry, key, value, err);
	if (!json_is_boolean(value))
		return srv6_field_mismatch(key, "true or false", value, err);
	srv6_entry_put(entry, json_is_true(value) ? "on" : "off");
	return 0;
}

const struct srv6_field device_fields[] = {
	{ "ifname", srv6_field_word, NULL, SRV6_FIELD_FIRST, .required = true },
	{ "up", read_state },
	{ "down", srv6_field_flag },
	{ "reorder_hdr", read_switch, "reorder_hdr" },
	{},
};
