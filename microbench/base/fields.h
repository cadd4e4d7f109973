/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Converts a struct to a JSON object and back, driven by a table with a row for each field.
 *
 * A missing value is never taken for 0. If a file lacks a required field, the error names the
 * field. If it lacks an optional field, the member is marked as "absent": NULL for a string or a
 * pointer, NAN for a number, SWITCH_UNKNOWN for a switch, and NULL `items` for a list. Strings that
 * were read point into the parsed JSON, which the pool (base/pool.h) owns.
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
	OPTIONAL, /* the key may be missing, and is not written if the member is absent */
	OPTIONAL_NULL, /* the key may be missing, and is written as null if the member is absent */
};

struct field_type {
	/* Stores a JSON value, which is never null, in the member. An error names the field. */
	int (*read)(const struct field *field, const struct json_t *value, void *member,
		    struct srv6_error *err);
	/* Returns the member as a new JSON value, or NULL if the member is absent. */
	struct json_t *(*write)(const struct field *field, const void *member);
	/* Marks the member as absent. A type whose absent value is all zeroes has no clear(). */
	void (*clear)(const struct field *field, void *member);
};

/* Maps one JSON key to one member of a struct. A table of fields ends with a row of zeroes. */
struct field {
	const char *key;
	const struct field_type *type;
	size_t offset;
	enum presence presence;
	/*
	 * For a nested struct, its table of fields. For a list, the one row that describes an item.
	 */
	const struct field *inner;
	size_t size; /* the size of the struct that is pointed to, or of one item of a list */
	const char *const *words; /* the names of an enum's values; ends with NULL */
};

enum switch_state {
	SWITCH_UNKNOWN,
	SWITCH_OFF,
	SWITCH_ON,
};

/* A 95% confidence interval. Both ends are NAN if the interval is not known. */
struct interval {
	double low, high;
};

/* The types of field. The comment beside each gives the C type that its member must have. */
extern const struct field_type field_text; /* const char * */
extern const struct field_type field_word; /* an enum, written as its name in `words` */
extern const struct field_type field_flag; /* bool */
extern const struct field_type field_switch; /* enum switch_state */
extern const struct field_type field_count32; /* uint32_t */
extern const struct field_type field_count; /* uint64_t */
extern const struct field_type field_real; /* double, not negative */
extern const struct field_type field_whole; /* double, not negative, written as an integer */
extern const struct field_type field_signed_real; /* double */
extern const struct field_type field_signed_whole;
extern const struct field_type field_interval; /* struct interval; `inner` describes each end */
extern const struct field_type field_struct; /* a nested struct, whose fields are `inner` */
extern const struct field_type field_pointer; /* a pointer to a struct, whose fields are `inner` */
extern const struct field_type field_list; /* a LIST_OF(); `inner` describes each item */
extern const struct field_type field_texts; /* struct texts */

/* Sets `inner` and `size` in the row of a field_list whose items are structs. */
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

/* Marks every field of the struct as absent. The struct must already be zeroed. */
void fields_clear(const struct field *fields, void *base);
int fields_read(const struct field *fields, const struct json_t *object, void *base,
		struct srv6_error *err);
/* Adds the struct's fields to `object` and returns it. If `object` is NULL, creates one. */
struct json_t *fields_write(const struct field *fields, const void *base, struct json_t *object);
/* Prints the struct as JSON. */
int fields_print(const struct field *fields, const void *base, struct srv6_error *err);
/* These two save the struct to a JSON file, and load it from one. */
int fields_save(const struct field *fields, const void *base, const char *path,
		struct srv6_error *err);
int fields_load(const struct field *fields, const char *path, void *base, struct srv6_error *err);
/* Prints one member as JSON, without its key. */
int field_print(const struct field *field, const void *member, struct srv6_error *err);

/* Returns the value of the numeric field with this key, or NAN if there is none. */
double fields_number(const struct field *fields, const void *base, const char *key);
/* Returns the value of the string field with this key, or NULL if there is none. */
const char *fields_text(const struct field *fields, const void *base, const char *key);

/*
 * Returns a copy of the string in the pool, as it would read after being saved as JSON: bytes that
 * are not valid UTF-8 are spelled \xNN. Returns NULL for NULL.
 */
const char *storable_text(const char *text);
bool text_is_utf8(const char *text);

#endif
