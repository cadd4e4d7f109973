// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parses the commands, and the JSON, that describe a VLAN, VRF or dummy device. Each kind of device
 * supplies its own table of keywords.
 */
#include "row.h"

const struct srv6_command device_commands[] = {
	{ "add", SRV6_ADD }, SRV6_SHOW_COMMANDS, { "set", SRV6_CHANGE }, { "delete", SRV6_DEL }, {},
};

int device_parse_state(struct srv6_parser *p, const char *word)
{
	struct srv6_device *device = p->model;

	device->facts.up = streq(word, "up");
	device->state_given = true;
	return 0;
}

int device_parse_mtu(struct srv6_parser *p, const char *word)
{
	struct srv6_device *device = p->model;

	device->mtu_given = true;
	return srv6_parse_u32(word, "mtu", ETH_MIN_MTU, INT32_MAX, &device->facts.mtu, p->err);
}

void device_print_state(struct srv6_printer *printer, const void *model)
{
	const struct srv6_device *device = model;

	emit_bool(&printer->out, "up", device->facts.up, device->facts.up ? "up" : "down");
}

void device_print_mtu(struct srv6_printer *printer, const void *model)
{
	const struct srv6_device *device = model;

	if (device->mtu_given)
		emit_number(&printer->out, "mtu", "mtu", device->facts.mtu);
}

static int parse_keywords(struct srv6_words *words, enum srv6_verb verb, struct srv6_device *device,
			  struct srv6_error *err)
{
	const struct device_type *type = device_type_of(device->kind);
	struct srv6_parser parser = { words, type->object->keywords, device, SRV6_VERB(verb), err };

	if (srv6_parse_keywords(&parser))
		return -1;
	for (const struct srv6_keyword *row = parser.keywords; verb == SRV6_ADD && row->name; row++)
		if (row->is_required && !srv6_parser_was_given(&parser, row->name))
			return srv6_bad_input(err, "a %s needs '%s'", type->name, row->name);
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

static int parse_new(struct srv6_words *words, enum srv6_device_kind kind,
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
	return parse_keywords(words, SRV6_ADD, device, err);
}

/*
 * For any command but `add`, the model starts as a copy of the existing device. For a `show` of all
 * devices, the model's name stays empty.
 */
int device_parse(struct srv6_words *words, const struct srv6_scope *scope,
		 struct srv6_change *change, struct srv6_error *err)
{
	const struct device_type *type = device_type_of_object(change->object);
	struct srv6_device *device = srv6_model(change);
	const char *name;

	if (change->verb == SRV6_ADD)
		return parse_new(words, type->kind, device, err);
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
	return parse_keywords(words, SRV6_CHANGE, device, err);
}

/*
 * The words of `link add`, reordered as `vlan add` takes them: the name first, then the keywords.
 */
struct link_words {
	const char *type;
	char *all[32];
	size_t count;
};

static bool has_value(const char *word)
{
	static const char *const keywords[] = { "link",	    "mtu",   "master",	   "id",
						"protocol", "table", "reorder_hdr" };

	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++)
		if (streq(word, keywords[i]))
			return true;
	return false;
}

const char *link_name_keyword(const char *name)
{
	static const char *const others[] = { "dev",  "name", "type",	  "up",
					      "down", "vrf",  "nomaster", "proto" };

	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (streq(name, others[i]))
			return "dev";
	return has_value(name) ? "dev" : "";
}

static int sort_link_word(struct srv6_words *words, struct link_words *sorted,
			  struct srv6_error *err)
{
	const char *word = srv6_words_take(words);
	const bool is_state = streq(word, "up") || streq(word, "down");

	if (streq(word, "type") && !sorted->type) {
		sorted->type = srv6_words_value(words, word, err);
		return sorted->type ? 0 : -1;
	}
	if (streq(word, "vrf"))
		word = "master";
	else if (streq(word, "proto"))
		word = "protocol";
	if (!sorted->all[0] && !is_state && !has_value(word)) {
		if (streq(word, "name") || streq(word, "dev"))
			word = srv6_words_value(words, word, err);
		sorted->all[0] = (char *)word;
		return word ? 0 : -1;
	}
	if (sorted->count + 2 > ARRAY_SIZE(sorted->all))
		return srv6_bad_input(err, "unexpected word '%s'", word);
	sorted->all[sorted->count++] = (char *)word;
	if (has_value(word) && words->left)
		sorted->all[sorted->count++] = (char *)srv6_words_take(words);
	return 0;
}

static int parse_link_add(struct srv6_words *words, struct srv6_change *change,
			  struct srv6_error *err)
{
	static const struct {
		const char *name;
		const struct device_type *type;
	} types[] = { { "dummy", &dummy_type }, { "vlan", &vlan_type }, { "vrf", &vrf_type } };
	struct srv6_device *device = srv6_model(change);
	struct link_words sorted = { .count = 1 };
	struct srv6_words rest = { sorted.all };
	int row;

	while (words->left)
		if (sort_link_word(words, &sorted, err))
			return -1;
	if (!sorted.all[0] || !sorted.type)
		return srv6_bad_input(err,
				      "a new link needs a name, and 'type' dummy, vlan or vrf");
	row = srv6_choose(sorted.type, "type", types, err);
	if (row < 0)
		return srv6_hint(err, "other devices are ip's to make, with 'ip link add'");
	change->object = types[row].type->object;
	rest.left = sorted.count;
	if (parse_new(&rest, types[row].type->kind, device, err))
		return -1;
	/* As with ip, `link add` leaves a device down by default, even a VRF. */
	if (!device->state_given)
		device->facts.up = false;
	return 0;
}

int device_parse_link(struct srv6_words *words, const struct srv6_scope *scope,
		      struct srv6_change *change, struct srv6_error *err)
{
	struct srv6_device *device = srv6_model(change);
	const char *name;

	memset(device, 0, sizeof(*device));
	if (change->verb == SRV6_ADD)
		return parse_link_add(words, change, err);
	srv6_words_accept(words, "dev");
	name = srv6_words_value(words, "link delete", err);
	if (!name ||
	    srv6_device_get(scope->nl, scope->devices, name, SRV6_DEVICE_OTHER, device, err))
		return -1;
	if (device->kind == SRV6_DEVICE_OTHER)
		return srv6_bad_input(
			err,
			"device '%s' is not a dummy, VLAN or VRF, so it is ip's to delete, with 'ip link del'",
			name);
	change->object = device_type_of(device->kind)->object;
	return 0;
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

const struct srv6_field link_fields[] = {
	{ "ifname", srv6_field_word, "dev", SRV6_FIELD_FIRST, .required = true },
	{ "up", read_state },
	{ "down", srv6_field_flag },
	{ "nomaster", srv6_field_flag },
	{},
};
