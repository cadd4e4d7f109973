// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parses the first two words of a command, such as `route add`: the kind of object, and what to do
 * with it. The object's own parser reads the remaining words. As in ip, either word may be
 * abbreviated, and an abbreviation means the first name that it matches.
 */
#include <srv6/command.h>
#include <srv6/object.h>

const char *srv6_verb_name(const struct srv6_object *object, enum srv6_verb verb)
{
	if (!object->commands)
		return NULL;
	for (const struct srv6_command *command = object->commands; command->name; command++)
		if (command->verb == verb)
			return command->name;
	return NULL;
}

static int unknown_object(const char *word, struct srv6_error *err)
{
	static const char *const left_out[] = {
		"addrlabel",   "fou",	 "ila",	   "ioam",    "l2tp",  "macsec", "maddress",
		"mptcp",       "mroute", "mrule",  "netconf", "netns", "ntable", "stats",
		"tcp_metrics", "token",	 "tunnel", "tuntap",  "xfrm",  NULL,
	};
	char names[256] = "";

	if (srv6_refuse_left_out(word, left_out, err))
		return -1;
	for (size_t row = 0; row < srv6_nobjects; row++)
		if (srv6_objects[row]->summary)
			srv6_append_item(names, sizeof(names), srv6_objects[row]->name);
	return srv6_bad_input(err, "unknown object '%s'; expected one of: %s", word, names);
}

static bool is_named(const struct srv6_object *object, const char *word)
{
	if (object->alias && streq(word, object->alias))
		return true;
	return srv6_abbreviates(word, object->name) && strlen(word) >= object->shortest;
}

int srv6_object_parse(struct srv6_words *words, struct srv6_error *err)
{
	const char *word;

	srv6_words_accept(words, "sr");
	word = srv6_words_take(words) ?: "";
	for (size_t row = 0; row < srv6_nobjects; row++)
		if (srv6_objects[row]->summary && is_named(srv6_objects[row], word))
			return (int)row;
	return unknown_object(word, err);
}

/* Returns the index in object->commands of the command that `word` names or abbreviates, or -1. */
static int find_command(const char *word, const struct srv6_object *object, struct srv6_error *err)
{
	const struct srv6_command *commands = object->commands;
	char what[32];
	size_t count;

	for (count = 0; commands[count].name; count++)
		if (srv6_abbreviates(word, commands[count].name))
			return (int)count;
	if (object->left_out && srv6_refuse_left_out(word, object->left_out, err))
		return -1;
	/* The word is no command, so this call fails too, with an error that lists the commands. */
	snprintf(what, sizeof(what), "%s command", object->name);
	return srv6_choose_row(word, what, commands, count, sizeof(*commands), err);
}

/*
 * Returns true if the word has only lower-case letters, as a command does and `NAME=VALUE` does
 * not.
 */
static bool could_be_command(const char *word)
{
	return !word[strspn(word, "abcdefghijklmnopqrstuvwxyz")];
}

/*
 * Consumes the options -w and -q of sysctl(8). Returns true if the words are an assignment without
 * the command `set`: either -w was given, or `NAME=VALUE` follows with no command before it.
 */
static bool starts_assignment(struct srv6_words *words)
{
	bool writes = false;
	const char *word;

	while ((word = srv6_words_peek(words)) && word[0] == '-' && word[1] &&
	       !word[1 + strspn(word + 1, "qw")]) {
		writes |= strchr(word, 'w') != NULL;
		srv6_words_take(words);
	}
	for (size_t i = 0; word && i < words->left && !could_be_command(word); i++)
		writes |= strchr(words->next[i], '=') != NULL;
	return writes;
}

/*
 * Consumes the command word, unless it is implied or the object's parser needs it too. Returns the
 * command's index in object->commands, or -1.
 */
static int take_command(struct srv6_words *words, const struct srv6_object *object,
			struct srv6_error *err)
{
	int command;

	if (object->takes_assignments && starts_assignment(words))
		return find_command("set", object, err);
	if (object->takes_assignments && starts_with(srv6_words_peek(words) ?: "", "net."))
		return find_command("show", object, err);
	command = find_command(srv6_words_peek(words) ?: "show", object, err);
	if (command >= 0 && !object->commands[command].is_keyword)
		srv6_words_take(words);
	return command;
}

bool srv6_command_is(const struct srv6_words *words, int row, enum srv6_verb verb)
{
	const struct srv6_object *object = srv6_objects[row];
	struct srv6_error unused;
	struct srv6_words rest = *words;
	const int command = take_command(&rest, object, &unused);

	return command >= 0 && object->commands[command].verb == verb;
}

static bool is_object_name(const char *word)
{
	for (size_t row = 0; row < srv6_nobjects; row++)
		if (srv6_objects[row]->summary && streq(word, srv6_objects[row]->name))
			return true;
	return false;
}

static bool is_usual_command(const char *word)
{
	return streq(word, "add") || streq(word, "replace") || streq(word, "del") ||
	       streq(word, "set");
}

bool srv6_words_resemble_command(struct srv6_words words)
{
	struct srv6_words rest = words;
	struct srv6_error unused;
	const int row = srv6_object_parse(&rest, &unused);

	if (row >= 0 && take_command(&rest, srv6_objects[row], &unused) >= 0)
		return true;
	/*
	 * The words are not a valid command. They still resemble one if either of the first two is
	 * the full name of an object, or if the second is a common command such as `add`.
	 */
	return words.left >= 2 &&
	       ((is_object_name(words.next[0]) && could_be_command(words.next[1])) ||
		is_object_name(words.next[1]) || is_usual_command(words.next[1]));
}

int srv6_change_parse(struct srv6_words *words, int row, const struct srv6_scope *scope,
		      struct srv6_change *change, struct srv6_error *err)
{
	const struct srv6_object *object = srv6_objects[row];
	const int command = take_command(words, object, err);

	if (command < 0)
		return -1;
	change->object = object;
	change->verb = object->commands[command].verb;
	change->is_exact = false;
	change->message = NULL;
	/*
	 * Without `encode`, the model is stored and compared as raw bytes, so zero its padding too.
	 */
	if (!object->encode)
		memset(change->model, 0, object->model_size);
	if (object->parse(words, scope, change, err))
		return -1;
	return srv6_words_end(words, err);
}

int srv6_command_parse(struct srv6_words *words, const struct srv6_scope *scope,
		       struct srv6_change *change, struct srv6_error *err)
{
	struct srv6_scope with_family = *scope;
	int row;

	if (srv6_words_accept(words, "-4"))
		with_family.family = AF_INET;
	else if (srv6_words_accept(words, "-6"))
		with_family.family = AF_INET6;
	row = srv6_object_parse(words, err);
	return row < 0 ? -1 : srv6_change_parse(words, row, &with_family, change, err);
}

int srv6_command_send(struct srv6_nl *nl, struct srv6_words words, struct srv6_error *err)
{
	struct srv6_change change;

	return srv6_command_parse(&words, &(struct srv6_scope){ nl }, &change, err) ?:
		       srv6_change_send(nl, &change, err);
}

int srv6_command_find(struct srv6_nl *nl, struct srv6_words words, struct srv6_change *found,
		      struct srv6_error *err)
{
	struct srv6_change change;

	return srv6_command_parse(&words, &(struct srv6_scope){ nl }, &change, err) ?:
		       srv6_change_find(nl, &change, found, err);
}
