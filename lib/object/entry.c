// SPDX-License-Identifier: GPL-2.0-only
/*
 * Converts one object of a JSON configuration into the words of the equivalent command, so that one
 * parser checks both forms. <srv6/entry.h> describes the rules.
 */
#include <srv6/entry.h>
#include <srv6/keywords.h>
#include <srv6/object.h>

static void extend_last_word(struct srv6_entry *entry, const char *text)
{
	const size_t len = strlen(text);

	if (entry->overflowed || len > sizeof(entry->text) - entry->used) {
		entry->overflowed = true;
		return;
	}
	memcpy(entry->text + entry->used - 1, text, len + 1);
	entry->used += len;
}

void srv6_entry_put(struct srv6_entry *entry, const char *word)
{
	if (entry->count == ARRAY_SIZE(entry->words) || entry->used == sizeof(entry->text)) {
		entry->overflowed = true;
		return;
	}
	entry->words[entry->count++] = &entry->text[entry->used];
	entry->text[entry->used++] = '\0';
	extend_last_word(entry, word);
}

int srv6_field_mismatch(const char *key, const char *expected, const json_t *value,
			struct srv6_error *err)
{
	static const char *const types[] = {
		[JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list",	 [JSON_STRING] = "text",
		[JSON_INTEGER] = "a number", [JSON_REAL] = "a fraction", [JSON_TRUE] = "true",
		[JSON_FALSE] = "false",	     [JSON_NULL] = "null",
	};

	if (!value)
		return srv6_bad_input(err, "'%s' is missing", key);
	return srv6_bad_input(err, "'%s' must be %s, not %s", key, expected,
			      types[json_typeof(value)]);
}

static int item_mismatch(const char *key, const char *expected, const json_t *item,
			 struct srv6_error *err)
{
	srv6_field_mismatch(key, expected, item, err);
	return srv6_context(err, "in a list");
}

int srv6_field_check_objects(const char *key, const json_t *value, struct srv6_error *err)
{
	json_t *item;
	size_t i;

	if (!json_is_array(value))
		return srv6_field_mismatch(key, "a list", value, err);
	json_array_foreach(value, i, item)
		if (!json_is_object(item))
			return item_mismatch(key, "made of objects", item, err);
	return 0;
}

int srv6_entry_join(struct srv6_entry *entry, const char *separator, const char *key, json_t *value,
		    struct srv6_error *err)
{
	const char *text = json_string_value(value);
	char number[SRV6_DECIMAL_TEXT];

	if (json_is_integer(value)) {
		snprintf(number, sizeof(number), "%" JSON_INTEGER_FORMAT,
			 json_integer_value(value));
		text = number;
	}
	if (!text)
		return srv6_field_mismatch(key, "text or a whole number", value, err);
	extend_last_word(entry, separator);
	extend_last_word(entry, text);
	return 0;
}

int srv6_field_word(struct srv6_entry *entry, const char *key, json_t *value,
		    struct srv6_error *err)
{
	srv6_entry_put(entry, "");
	return srv6_entry_join(entry, "", key, value, err);
}

int srv6_field_flag(struct srv6_entry *entry, const char *key, json_t *value,
		    struct srv6_error *err)
{
	if (!json_is_true(value))
		return srv6_field_mismatch(key, "true or left out", value, err);
	srv6_entry_put(entry, key);
	return 0;
}

static int check_texts(const char *key, const json_t *value, struct srv6_error *err)
{
	json_t *item;
	size_t i;

	if (!json_is_array(value))
		return srv6_field_mismatch(key, "a list", value, err);
	json_array_foreach(value, i, item)
		if (!json_is_string(item))
			return item_mismatch(key, "made of text", item, err);
	return 0;
}

int srv6_field_words(struct srv6_entry *entry, const char *key, json_t *value,
		     struct srv6_error *err)
{
	json_t *item;
	size_t i;

	if (check_texts(key, value, err))
		return -1;
	json_array_foreach(value, i, item)
		srv6_entry_put(entry, json_string_value(item));
	return 0;
}

int srv6_field_commas(struct srv6_entry *entry, const char *key, json_t *value,
		      struct srv6_error *err)
{
	json_t *item;
	size_t i;

	/* A string is accepted in place of a list, and is assumed to have its commas already. */
	if (json_is_string(value))
		return srv6_field_word(entry, key, value, err);
	if (check_texts(key, value, err))
		return -1;
	srv6_entry_put(entry, "");
	json_array_foreach(value, i, item) {
		extend_last_word(entry, i ? "," : "");
		extend_last_word(entry, json_string_value(item));
	}
	return 0;
}

static const struct srv6_field *find_field(const struct srv6_field *fields, const char *key)
{
	for (const struct srv6_field *field = fields; field && field->key; field++)
		if (streq(field->key, key))
			return field;
	return NULL;
}

static int put_field(struct srv6_entry *entry, const struct srv6_field *field, json_t *value,
		     struct srv6_error *err)
{
	if (field->keyword)
		srv6_entry_put(entry, field->keyword);
	return field->read(entry, field->key, value, err);
}

static int put_placed(struct srv6_entry *entry, const json_t *object,
		      const struct srv6_field *fields, enum srv6_field_place place,
		      struct srv6_error *err)
{
	for (const struct srv6_field *field = fields; field && field->key; field++) {
		json_t *value;

		if (field->place != place)
			continue;
		value = json_object_get(object, field->key);
		if (!value && field->required)
			return srv6_bad_input(err, "'%s' is missing", field->key);
		if (value && put_field(entry, field, value, err))
			return -1;
	}
	return 0;
}

/*
 * Returns the conversion for a JSON key, as derived from the table of keywords. A key that is not
 * in the table is treated as a keyword with a value, and the parser later accepts or refuses it.
 */
static struct srv6_field field_of_keyword(const struct srv6_keyword *keywords, const char *key)
{
	const struct srv6_keyword *keyword = srv6_keyword_of_json(keywords, key);

	if (keyword && keyword->bare)
		return (struct srv6_field){ key, srv6_field_flag };
	return (struct srv6_field){ key, srv6_field_word, keyword ? keyword->name : key };
}

static int put_object(struct srv6_entry *entry, const char *key, json_t *value,
		      const struct srv6_field *fields, const struct srv6_keyword *keywords,
		      struct srv6_error *err)
{
	const char *name;
	json_t *inner;

	if (!json_is_object(value))
		return srv6_field_mismatch(key, "an object", value, err);
	if (put_placed(entry, value, fields, SRV6_FIELD_FIRST, err))
		return -1;
	json_object_foreach(value, name, inner) {
		const struct srv6_field plain = field_of_keyword(keywords, name);
		const struct srv6_field *field = find_field(fields, name) ?: &plain;

		if (field->place == SRV6_FIELD_ANYWHERE && put_field(entry, field, inner, err))
			return -1;
	}
	return put_placed(entry, value, fields, SRV6_FIELD_LAST, err);
}

int srv6_entry_put_fields(struct srv6_entry *entry, const char *key, json_t *value,
			  const struct srv6_field *fields, struct srv6_error *err)
{
	return put_object(entry, key, value, fields, NULL, err);
}

/* Converts the JSON key "family" to the option -4 or -6, which goes before the object's name. */
static int take_family(struct srv6_entry *entry, json_t *object, struct srv6_error *err)
{
	const json_t *value = json_object_get(object, "family");
	const char *name = json_string_value(value);

	if (!value)
		return 0;
	if (!name)
		return srv6_field_mismatch("family", "inet or inet6", value, err);
	if (!streq(name, "inet") && !streq(name, "inet6"))
		return srv6_bad_input(err, "'family' must be inet or inet6, not '%s'", name);
	srv6_entry_put(entry, streq(name, "inet") ? "-4" : "-6");
	return 0;
}

/*
 * Converts every key except "family". That key is deleted from a copy of the JSON object, because
 * the file is read in several passes and the original must not change.
 */
static int put_all_but_family(struct srv6_entry *entry, const struct srv6_object *object,
			      json_t *value, struct srv6_error *err)
{
	json_t *rest = json_object_get(value, "family") ? json_copy(value) : json_incref(value);
	int ret;

	if (!rest)
		return srv6_no_memory(err);
	json_object_del(rest, "family");
	ret = put_object(entry, object->section, rest, object->fields, object->keywords, err);
	json_decref(rest);
	return ret;
}

int srv6_entry_read(struct srv6_entry *entry, const struct srv6_object *object, json_t *value,
		    struct srv6_error *err)
{
	int ret;

	entry->count = 0;
	entry->used = 0;
	entry->overflowed = false;
	if (!object->singleton && !json_is_object(value))
		return item_mismatch(object->section, "made of objects", value, err);
	if (take_family(entry, value, err))
		return -1;
	srv6_entry_put(entry, object->name);
	srv6_entry_put(entry, srv6_verb_name(object, srv6_object_making_verb(object)));
	if (object->singleton)
		ret = srv6_field_word(entry, object->section, value, err);
	else
		ret = put_all_but_family(entry, object, value, err);
	if (ret)
		return -1;
	if (entry->overflowed)
		return srv6_bad_input(err, "more than %u words, or %u bytes", SRV6_MAX_WORDS,
				      SRV6_MAX_LINE_BYTES);
	for (size_t i = 0; i < entry->count; i++)
		srv6_json_name_decode(entry->words[i]);
	return 0;
}
