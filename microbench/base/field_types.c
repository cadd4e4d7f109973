// SPDX-License-Identifier: GPL-2.0-only
/* How each type of field is read from JSON and written to it. fields.h lists the types. */
#include <srv6/json.h>

#include "base/fields.h"

/* A double represents every integer up to this value exactly. */
#define MAX_WHOLE 9e15

static int wrong_type(const struct field *field, const char *wanted, struct srv6_error *err)
{
	return srv6_bad_input(err, "'%s' is not %s", field->key, wanted);
}

static int read_text(const struct field *field, const json_t *value, void *member,
		     struct srv6_error *err)
{
	const char **text = member;

	*text = json_string_value(value);
	return *text ? 0 : wrong_type(field, "a text", err);
}

static json_t *write_text(const struct field *field, const void *member)
{
	const char *const *text = member;

	return *text ? srv6_json_text(*text) : NULL;
}

const struct field_type field_text = { read_text, write_text };

static int read_word(const struct field *field, const json_t *value, void *member,
		     struct srv6_error *err)
{
	const char *word;

	if (read_text(field, value, &word, err))
		return -1;
	for (unsigned int i = 0; field->words[i]; i++) {
		if (streq(word, field->words[i])) {
			*(unsigned int *)member = i;
			return 0;
		}
	}
	return srv6_bad_input(err, "'%s' has the unknown value '%.40s'", field->key, word);
}

static json_t *write_word(const struct field *field, const void *member)
{
	return json_string(field->words[*(const unsigned int *)member]);
}

const struct field_type field_word = { read_word, write_word };

static int read_flag(const struct field *field, const json_t *value, void *member,
		     struct srv6_error *err)
{
	*(bool *)member = json_is_true(value);
	return json_is_boolean(value) ? 0 : wrong_type(field, "true or false", err);
}

static json_t *write_flag(const struct field *field, const void *member)
{
	return json_boolean(*(const bool *)member);
}

const struct field_type field_flag = { read_flag, write_flag };

static int read_switch(const struct field *field, const json_t *value, void *member,
		       struct srv6_error *err)
{
	bool on;

	if (read_flag(field, value, &on, err))
		return -1;
	*(enum switch_state *)member = switch_of(on);
	return 0;
}

static json_t *write_switch(const struct field *field, const void *member)
{
	const enum switch_state *state = member;

	return *state == SWITCH_UNKNOWN ? NULL : json_boolean(*state == SWITCH_ON);
}

const struct field_type field_switch = { read_switch, write_switch };

static int read_count(const struct field *field, const json_t *value, void *member,
		      struct srv6_error *err)
{
	const double number = json_number_value(value);

	/* Some tools write 30000.0 for 30000. */
	if (!json_is_number(value) || number < 0 || number != floor(number))
		return wrong_type(field, "a count", err);
	if (number > MAX_WHOLE)
		return srv6_bad_input(err, "'%s' is too large", field->key);
	*(uint64_t *)member = (uint64_t)number;
	return 0;
}

static json_t *write_count(const struct field *field, const void *member)
{
	return json_integer((json_int_t)(*(const uint64_t *)member));
}

const struct field_type field_count = { read_count, write_count };

static int read_count32(const struct field *field, const json_t *value, void *member,
			struct srv6_error *err)
{
	uint64_t count;

	if (read_count(field, value, &count, err))
		return -1;
	/* These fields hold samples, and the value of a sample has only 31 bits. */
	if (count > INT32_MAX)
		return srv6_bad_input(err, "'%s' is too large", field->key);
	*(uint32_t *)member = count;
	return 0;
}

static json_t *write_count32(const struct field *field, const void *member)
{
	return json_integer(*(const uint32_t *)member);
}

const struct field_type field_count32 = { read_count32, write_count32 };

static int read_signed(const struct field *field, const json_t *value, void *member,
		       struct srv6_error *err)
{
	if (!json_is_number(value))
		return wrong_type(field, "a number", err);
	if (fabs(json_number_value(value)) > MAX_WHOLE)
		return srv6_bad_input(err, "'%s' is too large", field->key);
	*(double *)member = json_number_value(value);
	return 0;
}

static int read_unsigned(const struct field *field, const json_t *value, void *member,
			 struct srv6_error *err)
{
	if (json_number_value(value) < 0)
		return srv6_bad_input(err, "'%s' is negative", field->key);
	return read_signed(field, value, member, err);
}

static json_t *write_real(const struct field *field, const void *member)
{
	const double *number = member;

	return is_known(*number) ? json_real(*number) : NULL;
}

static json_t *write_whole(const struct field *field, const void *member)
{
	const double *number = member;

	return is_known(*number) ? json_integer(llround(*number)) : NULL;
}

static void clear_number(const struct field *field, void *member)
{
	*(double *)member = NAN;
}

const struct field_type field_real = { read_unsigned, write_real, clear_number };
const struct field_type field_whole = { read_unsigned, write_whole, clear_number };
const struct field_type field_signed_real = { read_signed, write_real, clear_number };
const struct field_type field_signed_whole = { read_signed, write_whole, clear_number };

static int read_interval(const struct field *field, const json_t *value, void *member,
			 struct srv6_error *err)
{
	struct interval *interval = member;

	if (json_array_size(value) != 2)
		return wrong_type(field, "a pair of numbers", err);
	if (read_signed(field, json_array_get(value, 0), &interval->low, err))
		return -1;
	return read_signed(field, json_array_get(value, 1), &interval->high, err);
}

static json_t *write_interval(const struct field *field, const void *member)
{
	const struct interval *interval = member;
	const struct field *end = field->inner;

	if (!is_known(interval->low))
		return NULL;
	return json_pack("[oo]", end->type->write(end, &interval->low),
			 end->type->write(end, &interval->high));
}

static void clear_interval(const struct field *field, void *member)
{
	*(struct interval *)member = (struct interval){ NAN, NAN };
}

const struct field_type field_interval = { read_interval, write_interval, clear_interval };

static int read_struct(const struct field *field, const json_t *value, void *member,
		       struct srv6_error *err)
{
	if (fields_read(field->inner, value, member, err))
		return srv6_context(err, "in '%s'", field->key);
	return 0;
}

static json_t *write_struct(const struct field *field, const void *member)
{
	return fields_write(field->inner, member, NULL);
}

static void clear_struct(const struct field *field, void *member)
{
	fields_clear(field->inner, member);
}

const struct field_type field_struct = { read_struct, write_struct, clear_struct };

/*
 * The pointer and list members below are accessed with memcpy(), because they may point to any
 * type.
 */
static int read_pointer(const struct field *field, const json_t *value, void *member,
			struct srv6_error *err)
{
	void *target = pool_alloc(1, field->size);

	memcpy(member, &target, sizeof(target));
	return read_struct(field, value, target, err);
}

static json_t *write_pointer(const struct field *field, const void *member)
{
	const void *target;

	memcpy(&target, member, sizeof(target));
	return target ? write_struct(field, target) : NULL;
}

const struct field_type field_pointer = { read_pointer, write_pointer };

struct any_list {
	char *items;
	size_t count;
};

static int read_list(const struct field *field, const json_t *value, void *member,
		     struct srv6_error *err)
{
	struct any_list list = { pool_alloc(1, field->size) };
	struct field item = *field->inner;

	if (!json_is_array(value))
		return wrong_type(field, "a list", err);
	/* An item has no key, so an error about an item uses the key of its list. */
	item.key = field->key;
	for (; list.count < json_array_size(value); list.count++) {
		const json_t *element = json_array_get(value, list.count);
		void *place;

		list.items = list_make_room(list.items, list.count, field->size);
		place = list.items + list.count * field->size;
		if (json_is_null(element) && item.presence == REQUIRED_OR_NULL)
			item.type->clear(&item, place);
		else if (item.type->read(&item, element, place, err))
			return srv6_context(err, "item %zu", list.count + 1);
	}
	memcpy(member, &list, sizeof(list));
	return 0;
}

static json_t *write_list(const struct field *field, const void *member)
{
	const struct field *item = field->inner;
	struct any_list list;
	json_t *array;

	memcpy(&list, member, sizeof(list));
	if (!list.items && field->presence != REQUIRED)
		return NULL;
	array = json_array();
	for (size_t i = 0; i < list.count; i++) {
		json_t *element = item->type->write(item, list.items + i * field->size);

		json_array_append_new(array, element ?: json_null());
	}
	return array;
}

const struct field_type field_list = { read_list, write_list };

static struct field as_list_of_texts(const struct field *field)
{
	static const struct field text = { "", &field_text };
	struct field list = *field;

	list.inner = &text;
	list.size = sizeof(const char *);
	return list;
}

static int read_texts(const struct field *field, const json_t *value, void *member,
		      struct srv6_error *err)
{
	const struct field list = as_list_of_texts(field);

	return read_list(&list, value, member, err);
}

static json_t *write_texts(const struct field *field, const void *member)
{
	const struct field list = as_list_of_texts(field);

	return write_list(&list, member);
}

const struct field_type field_texts = { read_texts, write_texts };
