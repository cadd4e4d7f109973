/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From a struct to a JSON object and back, by a table with a row for each field.
 *
 * Nothing that is missing is taken for 0. A required field that a file lacks is an error that names
 * it. An optional one is absent: NULL for a text or a pointer, NAN for a number, SWITCH_UNKNOWN, or
 * a list whose items are NULL. Texts that were read point into the JSON, which the pool keeps.
 */
#ifndef MICROBENCH_BASE_FIELDS_H
#define MICROBENCH_BASE_FIELDS_H

#include <math.h>

#include <srv6/error.h>

#include "base/pool.h"

struct json_t;
struct field;

enum presence {
	REQUIRED,
	REQUIRED_OR_NULL,
	OPTIONAL, /* left out when it is absent */
	OPTIONAL_NULL, /* written as null when it is absent */
};

struct field_type {
	/* The value is never null. An error names the field. */
	int (*read)(const struct field *field, const struct json_t *value, void *member,
		    struct srv6_error *err);
	/* Returns NULL if the member is absent. */
	struct json_t *(*write)(const struct field *field, const void *member);
	/* Makes the member absent. NULL if zeroes do that. */
	void (*clear)(const struct field *field, void *member);
};

/* A table of these ends with a row of zeroes. */
struct field {
	const char *key;
	const struct field_type *type;
	size_t offset;
	enum presence presence;
	const struct field *inner; /* the table of a struct, or the one row of a list's item */
	size_t size; /* of a struct that is pointed to, or of a list's item */
	const char *const *words; /* the names of an enum's values; ends with NULL */
};

enum switch_state {
	SWITCH_UNKNOWN,
	SWITCH_OFF,
	SWITCH_ON,
};

/* A 95% confidence interval. Both ends are NAN if there is none. */
struct interval {
	double low, high;
};

/* The types, each with the C type of its member. */
extern const struct field_type field_text; /* const char * */
extern const struct field_type field_word; /* an enum, by `words` */
extern const struct field_type field_flag; /* bool */
extern const struct field_type field_switch; /* enum switch_state */
extern const struct field_type field_count32; /* uint32_t */
extern const struct field_type field_count; /* uint64_t */
extern const struct field_type field_real; /* double, not negative */
extern const struct field_type field_whole; /* the same, but written as an integer */
extern const struct field_type field_signed_real; /* double */
extern const struct field_type field_signed_whole;
extern const struct field_type field_interval; /* struct interval, of ends like `inner` */
extern const struct field_type field_struct; /* a struct with the fields `inner` */
extern const struct field_type field_pointer; /* a pointer to one */
extern const struct field_type field_list; /* LIST_OF() items like `inner` */
extern const struct field_type field_texts; /* struct texts */

/* The end of the row of a list of structs. */
#define LIST_OF_STRUCTS(type, table) \
	.inner = &(const struct field){ "", &field_struct, .inner = (table) }, .size = sizeof(type)

static inline bool is_known(double number)
{
	return !isnan(number);
}

static inline enum switch_state switch_of(bool on)
{
	return on ? SWITCH_ON : SWITCH_OFF;
}

/* Makes every field absent, in a struct of zeroes. */
void fields_clear(const struct field *fields, void *base);
int fields_read(const struct field *fields, const struct json_t *object, void *base,
		struct srv6_error *err);
/* Adds the fields to an object, and returns it. With NULL it makes a new one. */
struct json_t *fields_write(const struct field *fields, const void *base, struct json_t *object);
/* Prints the struct as JSON. */
int fields_print(const struct field *fields, const void *base, struct srv6_error *err);
/* The same, to a file and back. */
int fields_save(const struct field *fields, const void *base, const char *path,
		struct srv6_error *err);
int fields_load(const struct field *fields, const char *path, void *base, struct srv6_error *err);
/* Prints one member as JSON, without its key. */
int field_print(const struct field *field, const void *member, struct srv6_error *err);

/* The number that has this key, or NAN. */
double fields_number(const struct field *fields, const void *base, const char *key);
/* The text that has this key, or NULL. */
const char *fields_text(const struct field *fields, const void *base, const char *key);

/* A copy in the pool, as it would be after saving: bytes that are not UTF-8 are spelled \xNN. */
const char *storable_text(const char *text);
bool text_is_utf8(const char *text);

#endif
