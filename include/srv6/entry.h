/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An "entry" is one object in a JSON configuration. It is converted into the words of the
 * equivalent command line, so that one parser checks both formats.
 *
 * By default a JSON key becomes a keyword followed by its value: "metric": 5 gives `metric 5`. The
 * object's keyword table says which keys are flags, and keys that need special treatment are listed
 * in its `fields` (struct srv6_field). Nothing is silently skipped. A value of the wrong type is an
 * error that names its key, and an unknown key becomes a word that the parser rejects.
 */
#ifndef SRV6_ENTRY_H
#define SRV6_ENTRY_H

#include <srv6/change.h>
#include <srv6/json.h>

#define SRV6_MAX_WORDS 4096
#define SRV6_MAX_LINE_BYTES (512U << 10)

/* The command words that have been built so far from one JSON object. */
struct srv6_entry {
	char *words[SRV6_MAX_WORDS];
	size_t count;
	char text[SRV6_MAX_LINE_BYTES];
	size_t used;
	/*
	 * A word did not fit. This flag is checked once at the end, so that adding a word cannot
	 * fail.
	 */
	bool overflowed;
};

/*
 * Appends the words for one JSON value to `entry`. `key` is the value's JSON key, which error
 * messages quote.
 */
typedef int srv6_field_reader(struct srv6_entry *entry, const char *key, json_t *value,
			      struct srv6_error *err);

/*
 * Where a field's words go in the command. JSON keys are unordered, but some command words must
 * come first or last.
 */
enum srv6_field_place {
	SRV6_FIELD_ANYWHERE,
	SRV6_FIELD_FIRST, /* before the other words, in the order of the list of fields */
	SRV6_FIELD_LAST, /* after the other words, in the order of the list of fields */
};

/* Describes how one JSON key is converted to words. An array of fields ends with {}. */
struct srv6_field {
	const char *key;
	srv6_field_reader *read;
	const char *keyword; /* a word to insert before the words that `read` adds, or NULL */
	enum srv6_field_place place;
	bool required;
};

/* Converts a JSON value into a complete command in `entry`: `[-4|-6] OBJECT COMMAND WORD...`. */
int srv6_entry_read(struct srv6_entry *entry, const struct srv6_object *object, json_t *value,
		    struct srv6_error *err);

/* Ready-made `read` functions for struct srv6_field. */
srv6_field_reader srv6_field_word; /* a string or an integer becomes one word */
srv6_field_reader srv6_field_flag; /* the value must be true; the key becomes the word */
srv6_field_reader srv6_field_words; /* each string of an array becomes a word */
srv6_field_reader srv6_field_commas; /* an array becomes one comma-separated word */

/* The following helpers are for writing a new srv6_field_reader. */

void srv6_entry_put(struct srv6_entry *entry, const char *word);
/* Appends `separator` and a JSON string or integer to the last word of the entry. */
int srv6_entry_join(struct srv6_entry *entry, const char *separator, const char *key, json_t *value,
		    struct srv6_error *err);
/* Appends the words for all keys of a nested JSON object. `fields` may be NULL. */
int srv6_entry_put_fields(struct srv6_entry *entry, const char *key, json_t *value,
			  const struct srv6_field *fields, struct srv6_error *err);
/*
 * Sets an error that names the key, the expected type and the actual type of its value. Returns -1.
 */
int srv6_field_mismatch(const char *key, const char *expected, const json_t *value,
			struct srv6_error *err);
/* Fails unless the value is a JSON array whose items are all objects. */
int srv6_field_check_objects(const char *key, const json_t *value, struct srv6_error *err);

/* Readers for the fields of a path (struct srv6_path), used by both routes and nexthops. */
srv6_field_reader srv6_field_via, srv6_field_encap, srv6_field_realms;

/*
 * The fields of a path. `encap` must come last, or the parser would take the route's `table` as a
 * parameter of the encapsulation.
 */
/* clang-format off */
#define SRV6_PATH_FIELDS \
	{ "gateway", srv6_field_word, "via" }, \
	{ "via", srv6_field_via, "via" }, \
	{ "flow", srv6_field_realms, "realms" }, \
	{ "flags", srv6_field_words }, \
	{ "onlink", srv6_field_flag }, \
	{ "linkdown", srv6_field_flag }, \
	{ "dead", srv6_field_flag }, \
	{ "segs", srv6_field_commas, "segs" }, \
	{ "encap", srv6_field_encap, "encap", SRV6_FIELD_LAST }
/* clang-format on */

#endif
