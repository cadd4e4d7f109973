/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An entry is one object of a JSON configuration. It is turned into the words of the line that says
 * the same, so that one parser checks both forms.
 *
 * By default a key is the keyword for its value: "metric": 5 gives `metric 5`. The table of
 * keywords says which are flags, and a kind lists any other keys as its fields. Nothing is skipped: a value of the wrong type is an error
 * that names its key, and a key that means nothing becomes a word that the parser refuses.
 */
#ifndef SRV6_ENTRY_H
#define SRV6_ENTRY_H

#include <srv6/change.h>
#include <srv6/json.h>

#define SRV6_MAX_WORDS 4096
#define SRV6_MAX_LINE_BYTES (512U << 10)

/* The words so far. */
struct srv6_entry {
	char *words[SRV6_MAX_WORDS];
	size_t count;
	char text[SRV6_MAX_LINE_BYTES];
	size_t used;
	bool overflowed; /* so that adding a word needs no check */
};

/* Adds the words for one field. `key` is for an error. */
typedef int srv6_field_reader(struct srv6_entry *entry, const char *key, json_t *value,
			      struct srv6_error *err);

/* JSON's keys have no order, but some words do. */
enum srv6_field_place {
	SRV6_FIELD_ANYWHERE,
	SRV6_FIELD_FIRST, /* such fields come in the order of their list */
	SRV6_FIELD_LAST, /* and so do these */
};

/* A list of these ends with {}. */
struct srv6_field {
	const char *key;
	srv6_field_reader *read;
	const char *keyword; /* a word to put before the reader's, or NULL */
	enum srv6_field_place place;
	bool required;
};

/* Fills the entry with the whole line: `[-4|-6] OBJECT COMMAND WORD...` */
int srv6_entry_read(struct srv6_entry *entry, const struct srv6_object *object, json_t *value,
		    struct srv6_error *err);

/* Readers for fields. */
srv6_field_reader srv6_field_word; /* text or a whole number */
srv6_field_reader srv6_field_flag; /* true, for which the key is the word */
srv6_field_reader srv6_field_words; /* a list of words */
srv6_field_reader srv6_field_commas; /* a list, joined by commas into one word */

/* The rest are for writing a reader. */

void srv6_entry_put(struct srv6_entry *entry, const char *word);
/* Adds a separator and a value to the last word. */
int srv6_entry_join(struct srv6_entry *entry, const char *separator, const char *key, json_t *value,
		    struct srv6_error *err);
/* Adds the words of a JSON object. `fields` may be NULL. */
int srv6_entry_put_fields(struct srv6_entry *entry, const char *key, json_t *value,
			  const struct srv6_field *fields, struct srv6_error *err);
/* Says what the key's value must be, and what it is. Returns -1. */
int srv6_field_mismatch(const char *key, const char *expected, const json_t *value,
			struct srv6_error *err);
/* Fails unless the value is a list, and all its items are JSON objects. */
int srv6_field_check_objects(const char *key, const json_t *value, struct srv6_error *err);

/* The fields of a path, which routes and nexthops share. */
srv6_field_reader srv6_field_via, srv6_field_encap, srv6_field_realms;

/* The encap comes last, or it would take the route's `table` for its own. */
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
