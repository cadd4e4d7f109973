// SPDX-License-Identifier: GPL-2.0-only
/* Walks a table of fields to read or write a struct. field_types.c converts each value. */
#include <srv6/json.h>

#include "base/fields.h"
#include "base/json_file.h"

void fields_clear(const struct field *fields, void *base)
{
	for (const struct field *field = fields; field->key; field++)
		if (field->type->clear)
			field->type->clear(field, (char *)base + field->offset);
}

static int read_field(const struct field *field, const json_t *value, void *member,
		      struct srv6_error *err)
{
	const bool may_lack = field->presence == OPTIONAL || field->presence == OPTIONAL_NULL;

	if (!value && !may_lack)
		return srv6_bad_input(err, "'%s' is missing", field->key);
	if (json_is_null(value) && field->presence == REQUIRED)
		return srv6_bad_input(err, "'%s' is null", field->key);
	if (!value || json_is_null(value))
		return 0;
	return field->type->read(field, value, member, err);
}

int fields_read(const struct field *fields, const json_t *object, void *base,
		struct srv6_error *err)
{
	if (!json_is_object(object))
		return srv6_bad_input(err, "expected an object");
	fields_clear(fields, base);
	for (const struct field *field = fields; field->key; field++)
		if (read_field(field, json_object_get(object, field->key),
			       (char *)base + field->offset, err))
			return -1;
	return 0;
}

json_t *fields_write(const struct field *fields, const void *base, json_t *object)
{
	if (!object)
		object = json_object();
	for (const struct field *field = fields; field->key; field++) {
		json_t *value = field->type->write(field, (const char *)base + field->offset);

		if (value || field->presence != OPTIONAL)
			json_object_set_new(object, field->key, value ?: json_null());
	}
	return object;
}

int fields_print(const struct field *fields, const void *base, struct srv6_error *err)
{
	return fields_save(fields, base, NULL, err);
}

int fields_save(const struct field *fields, const void *base, const char *path,
		struct srv6_error *err)
{
	return json_file_save(fields_write(fields, base, NULL), path, err);
}

int fields_load(const struct field *fields, const char *path, void *base, struct srv6_error *err)
{
	const json_t *object = json_file_load(path, err);

	return object ? fields_read(fields, object, base, err) : -1;
}

int field_print(const struct field *field, const void *member, struct srv6_error *err)
{
	return json_file_save(field->type->write(field, member), NULL, err);
}

/*
 * Returns the field with this key as a JSON value that the pool owns, or NULL if the field is
 * absent or unknown.
 */
static const json_t *value_of(const struct field *fields, const void *base, const char *key)
{
	for (const struct field *field = fields; field->key; field++)
		if (streq(field->key, key))
			return json_keep(
				field->type->write(field, (const char *)base + field->offset));
	return NULL;
}

double fields_number(const struct field *fields, const void *base, const char *key)
{
	const json_t *value = value_of(fields, base, key);

	return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *fields_text(const struct field *fields, const void *base, const char *key)
{
	return json_string_value(value_of(fields, base, key));
}

const char *storable_text(const char *text)
{
	if (!text)
		return NULL;
	return json_string_value(json_keep(srv6_json_text(text)));
}

bool text_is_utf8(const char *text)
{
	json_t *string = json_string(text);
	const bool valid = string;

	json_decref(string);
	return valid;
}
