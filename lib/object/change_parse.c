// SPDX-License-Identifier: GPL-2.0-only
/* Words to a change: the objects, their commands, and the way to each one's parser. */
#include <srv6/change.h>

struct command {
	const char *name;
	enum srv6_verb verb;
};

#define SHOW                                          \
	{ "show", SRV6_LIST }, { "list", SRV6_LIST }, \
	{                                             \
		"lst", SRV6_LIST                      \
	}
#define COMMANDS(...)            \
	(const struct command[]) \
	{                        \
		__VA_ARGS__,     \
		{                \
		}                \
	}

/* An abbreviation takes the first fit, so the order is ip's. */
static const struct {
	const char *name;
	size_t shortest; /* `ip ne` is about neighbours */
	const struct command *commands;
} objects[SRV6_NOBJECTS] = {
	{ "route", 1,
	  COMMANDS({ "add", SRV6_ADD }, { "change", SRV6_CHANGE }, { "chg", SRV6_CHANGE },
		   { "replace", SRV6_REPLACE }, { "prepend", SRV6_PREPEND },
		   { "append", SRV6_APPEND }, { "delete", SRV6_DEL }, SHOW, { "get", SRV6_GET },
		   { "flush", SRV6_FLUSH }) },
	{ "nexthop", 3,
	  COMMANDS({ "add", SRV6_ADD }, { "replace", SRV6_REPLACE }, { "delete", SRV6_DEL }, SHOW,
		   { "get", SRV6_GET }, { "flush", SRV6_FLUSH }) },
	{ "tunsrc", 1, COMMANDS(SHOW, { "set", SRV6_REPLACE }, { "unset", SRV6_DEL }) },
	{ "hmac", 1, COMMANDS(SHOW, { "set", SRV6_REPLACE }, { "delete", SRV6_DEL }) },
	{ "vlan", 1,
	  COMMANDS({ "add", SRV6_ADD }, SHOW, { "set", SRV6_CHANGE }, { "delete", SRV6_DEL }) },
	{ "vrf", 1,
	  COMMANDS({ "add", SRV6_ADD }, SHOW, { "set", SRV6_CHANGE }, { "delete", SRV6_DEL }) },
};

const char *srv6_object_name(enum srv6_object object)
{
	return objects[object].name;
}

const char *srv6_verb_name(enum srv6_object object, enum srv6_verb verb)
{
	const struct command *command = objects[object].commands;

	while (command->name && command->verb != verb)
		command++;
	return command->name;
}

int srv6_object_parse(struct srv6_words *words, struct srv6_error *err)
{
	const char *word;

	srv6_words_accept(words, "sr");
	word = srv6_words_take(words) ?: "";
	for (int object = 0; object < SRV6_NOBJECTS; object++)
		if (srv6_abbreviates(word, objects[object].name) &&
		    strlen(word) >= objects[object].shortest)
			return object;
	srv6_choose(word, "object", objects, err);
	return srv6_abbreviates(word, "link") ? srv6_hint(err, "other devices are ip's to make") :
						-1;
}

static int parse_verb(const char *word, enum srv6_object object, struct srv6_error *err)
{
	const struct command *commands = objects[object].commands;
	char what[32];
	size_t count;

	for (count = 0; commands[count].name; count++)
		if (srv6_abbreviates(word, commands[count].name))
			return commands[count].verb;
	snprintf(what, sizeof(what), "%s command", objects[object].name);
	return srv6_choose_row(word, what, commands, count, sizeof(*commands), err);
}

static int parse_tunsrc(struct srv6_words *words, struct srv6_change *change,
			struct srv6_error *err)
{
	const char *word;

	change->tunsrc = in6addr_any;
	/* This is how ip unsets it. */
	if (change->verb == SRV6_REPLACE && srv6_words_accept(words, "::"))
		change->verb = SRV6_DEL;
	if (change->verb != SRV6_REPLACE)
		return 0;
	word = srv6_words_value(words, "tunsrc set", err);
	return word ? srv6_addr_parse_unicast6(word, "tunsrc", &change->tunsrc, err) : -1;
}

static int parse_key(struct srv6_words *words, FILE *secrets, struct srv6_change *change,
		     struct srv6_error *err)
{
	const char *id;

	if (change->verb == SRV6_REPLACE)
		return srv6_hmac_parse(words, secrets, &change->key, err);
	change->key = (struct srv6_hmac){};
	if (change->verb == SRV6_LIST)
		return 0;
	id = srv6_words_value(words, "hmac del", err);
	return id ? srv6_parse_u32(id, "hmac key id", 1, UINT32_MAX, &change->key.id, err) : -1;
}

static int parse_device(struct srv6_words *words, const struct srv6_scope *scope,
			struct srv6_change *change, struct srv6_error *err)
{
	const enum srv6_device_kind kind = change->object == SRV6_OBJECT_VLAN ? SRV6_DEVICE_VLAN :
										SRV6_DEVICE_VRF;
	struct srv6_device *device = &change->device;

	if (change->verb == SRV6_ADD)
		return srv6_device_parse(words, kind, device, err);
	*device = (struct srv6_device){ .kind = kind };
	if (!words->left)
		return change->verb == SRV6_LIST ? 0 :
						   srv6_bad_input(err, "the %s's name is missing",
								  srv6_device_kind_name(kind));
	if (srv6_device_get(scope->nl, scope->devices, srv6_words_take(words), kind, device, err))
		return -1;
	return change->verb == SRV6_CHANGE ? srv6_device_parse_change(words, device, err) : 0;
}

static int parse_nexthop(struct srv6_words *words, const struct srv6_scope *scope,
			 struct srv6_change *change, struct srv6_error *err)
{
	struct srv6_nexthop *nexthop = &change->nexthop;

	if (srv6_nexthop_parse(words, change->verb, scope->family, nexthop, err))
		return -1;
	if (srv6_path_resolve(scope->devices, &nexthop->path, err))
		return -1;
	if (!scope->family || !nexthop->id || srv6_verb_makes(change->verb))
		return 0;
	return srv6_nexthop_check_family(scope->nl, nexthop->id, scope->family, err);
}

static int parse_body(struct srv6_words *words, const struct srv6_scope *scope,
		      struct srv6_change *change, struct srv6_error *err)
{
	switch (change->object) {
	case SRV6_OBJECT_ROUTE:
		return srv6_route_parse(words, change->verb, scope->family, &change->route, err) ?:
			       srv6_route_resolve(scope->nl, scope->devices, change->verb,
						  &change->route, err);
	case SRV6_OBJECT_NEXTHOP:
		return parse_nexthop(words, scope, change, err);
	case SRV6_OBJECT_TUNSRC:
		return parse_tunsrc(words, change, err);
	case SRV6_OBJECT_HMAC:
		return parse_key(words, scope->secrets, change, err);
	default:
		return parse_device(words, scope, change, err);
	}
}

int srv6_change_parse(struct srv6_words *words, enum srv6_object object,
		      const struct srv6_scope *scope, struct srv6_change *change,
		      struct srv6_error *err)
{
	const int verb = parse_verb(srv6_words_take(words) ?: "show", object, err);

	if (verb < 0)
		return -1;
	change->object = object;
	change->verb = verb;
	return parse_body(words, scope, change, err) ?: srv6_words_end(words, err);
}
