// SPDX-License-Identifier: GPL-2.0-only
/*
 * The `param` line, with which a scenario file declares keys of its own. A value may end up in a
 * shell command, so it may contain only characters that have no special meaning to a shell. A $
 * that does not name a param is left for the shell to expand.
 */
#include <ctype.h>

#include "scenario/file_reader.h"

#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS
#define VALUE_PUNCTUATION ".:/+-@"

static const char *check_value(const char *name, const char *value, struct srv6_error *err)
{
	if (*value && strlen(value) <= MAX_PARAM_BYTES &&
	    !value[strspn(value, NAME_CHARACTERS VALUE_PUNCTUATION)])
		return value;
	srv6_bad_input(
		err,
		"the value of '%s' must be 1 to %d letters, digits or any of _" VALUE_PUNCTUATION
		", not '%.80s'",
		name, MAX_PARAM_BYTES, value);
	return NULL;
}

const char *file_param_value(const struct file_param *param, const char *pairs,
			     struct srv6_error *err)
{
	char *rest = pool_printf("%s", pairs);
	const char *found = NULL;

	while (rest) {
		char *value = strsep(&rest, ",");

		if (!streq(strsep(&value, "="), param->name))
			continue;
		if (found) {
			srv6_bad_input(err, "'%s' is given twice", param->name);
			return NULL;
		}
		found = value ?: "";
	}
	return check_value(param->name, found ?: param->standard, err);
}

static const struct file_param *find_param(const struct scenario_file *file, const char *name,
					   size_t len)
{
	list_for_each(param, &file->entry.params)
		if (strlen(param->name) == len && !memcmp(param->name, name, len))
			return param;
	return NULL;
}

static int check_name(const struct scenario_file *file, const char *name, struct srv6_error *err)
{
	if (!*name || isdigit((unsigned char)*name) || name[strspn(name, NAME_CHARACTERS)])
		return srv6_bad_input(
			err,
			"a param's name must consist of letters, digits and _, and must not start with a digit; '%.40s' is not valid",
			name);
	if (find_param(file, name, strlen(name)))
		return srv6_bad_input(err, "there is a param '%s' already", name);
	for (int key = 0; key < NKEYS; key++)
		if (file->entry.keys & KEY_BIT(key) && streq(key_table[key].name, name))
			return srv6_bad_input(err,
					      "every file has the key '%s'; choose another name",
					      name);
	return 0;
}

int read_param_line(struct file_reader *reader, struct srv6_words *words, struct srv6_error *err)
{
	while (words->left) {
		char *standard = pool_printf("%s", srv6_words_take(words));
		struct file_param param = { strsep(&standard, "=") };

		if (check_name(reader->file, param.name, err))
			return -1;
		if (!standard)
			return srv6_bad_input(err, "'%s' needs a default, as in %s=1000",
					      param.name, param.name);
		param.standard = check_value(param.name, standard, err);
		if (param.standard)
			param.value = file_param_value(&param, reader->pairs, err);
		if (!param.value)
			return -1;
		*list_append(&reader->file->entry.params) = param;
	}
	return 0;
}

size_t file_params_room(const char *text)
{
	size_t room = strlen(text) + 1;

	for (const char *at = text; (at = strchr(at, '$')); at++)
		room += MAX_PARAM_BYTES;
	return room;
}

char *file_params_substitute(const struct file_reader *reader, char *line)
{
	char *result, *to;

	if (!strchr(line, '$'))
		return line;
	result = pool_alloc(file_params_room(line), 1);
	for (to = result; *line;) {
		const bool has_braces = *line == '$' && line[1] == '{';
		const char *name = line + 1 + has_braces;
		const size_t len = *line == '$' ? strspn(name, NAME_CHARACTERS) : 0;
		const struct file_param *param = len ? find_param(reader->file, name, len) : NULL;

		if (!param || (has_braces && name[len] != '}')) {
			*to++ = *line++;
			continue;
		}
		to = stpcpy(to, param->value);
		line += 1 + len + (has_braces ? 2 : 0);
	}
	return result;
}
