/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Each kind of object has one table of its keywords. The table drives the parser, the printer of words and
 * of JSON, and the reader of JSON. A row describes a plain value as data, and needs no code:
 *
 *     { "metric", SRV6_NUMBER(struct address, metric, 0, UINT32_MAX) }
 *
 * Any other row has a `parse` function, and a `print` function if it is to be printed.
 */
#ifndef SRV6_KEYWORDS_H
#define SRV6_KEYWORDS_H

#include <srv6/names.h>
#include <srv6/words.h>

#define SRV6_MAX_KEYWORDS 48

struct srv6_parser;
struct srv6_printer;

/* A plain value is printed only if it is not zero. */
enum srv6_plain_kind {
	SRV6_NOT_PLAIN,
	SRV6_PLAIN_NUMBER, /* a uint32_t from `min` to `max` */
	SRV6_PLAIN_NAME, /* a uint32_t, with the names of the dictionary `names` */
	SRV6_PLAIN_DEVICE, /* the name of a device */
	SRV6_PLAIN_FLAG, /* a bool */
	SRV6_PLAIN_BIT, /* the bit `bit` of a uint32_t */
};

struct srv6_keyword {
	const char *name; /* "" stands for a word that is no keyword, such as an address */
	struct {
		enum srv6_plain_kind kind;
		size_t offset; /* in the model */
		uint32_t min, max, bit;
		enum srv6_names names;
	} plain;
	/* Gets the word after the keyword, or for a bare keyword the word itself. */
	int (*parse)(struct srv6_parser *parser, const char *word);
	void (*print)(struct srv6_printer *printer, const void *model);
	const char *aliases[4];
	const char *json; /* its key, if that is not its name */
	unsigned int verbs; /* the commands that take it, as a set of SRV6_VERB(); 0 for all */
	unsigned int has; /* a bit that it sets in the parser's `has` */
	uint8_t shortest; /* the fewest letters that may stand for any of its names; 0 if none may */
	bool bare; /* it has no value, or reads its own */
	bool is_variant; /* it and the row before it exclude each other */
	bool is_unlisted; /* an error does not suggest it */
	bool is_required; /* for a new device */
	bool is_per_path; /* a route may have it again after each `nexthop` */
	bool is_detail; /* it is not printed in a delete */
	bool is_mark; /* it says who owns the object, and is not printed in a configuration */
};

/* clang-format off */
#define SRV6_NUMBER(type, member, low, high) \
	.plain = { SRV6_PLAIN_NUMBER, offsetof(type, member), low, high }
#define SRV6_NAMED(type, member, dictionary) \
	.plain = { SRV6_PLAIN_NAME, offsetof(type, member), .names = (dictionary) }
#define SRV6_DEVICE(type, member) .plain = { SRV6_PLAIN_DEVICE, offsetof(type, member) }
#define SRV6_FLAG(type, member) .plain = { SRV6_PLAIN_FLAG, offsetof(type, member) }, .bare = true
#define SRV6_FLAG_BIT(type, member, flag) \
	.plain = { SRV6_PLAIN_BIT, offsetof(type, member), .bit = (flag) }, .bare = true
/* clang-format on */

/* Set the first five members. The next three may be zero, and the rest must be. */
struct srv6_parser {
	struct srv6_words *words;
	const struct srv6_keyword *keywords; /* ends with {} */
	void *model;
	unsigned int verb; /* a set with one SRV6_VERB() */
	struct srv6_error *err;
	void *context; /* for the `parse` functions */
	unsigned int *has;
	/* Gets each word that no row has. It returns 0, -1, or 1 to end the parsing before that word. */
	int (*parse_other)(struct srv6_parser *parser, const char *word);

	const struct srv6_keyword *keyword; /* the row that is being parsed */
	const char
		*given[SRV6_MAX_KEYWORDS]; /* how each row was spelled; NULL if it was not given */
};

/* Takes the words, which may come in any order. Each keyword may be given once. */
int srv6_parse_keywords(struct srv6_parser *parser);
/* Whether the row with that name was given. */
bool srv6_parser_was_given(const struct srv6_parser *parser, const char *name);
/* Says that the word is unknown, and lists the keywords. Returns -1. */
int srv6_parser_refuse(const struct srv6_parser *parser, const char *word);

/* Prints a model in the order of its table. `verb` is a set, as in a parser. */
void srv6_print_keywords(struct srv6_printer *printer, const struct srv6_keyword *keywords,
			 const void *model, unsigned int verb);
/* The plain row with that key in JSON, or NULL. `keywords` may be NULL. */
const struct srv6_keyword *srv6_keyword_of_json(const struct srv6_keyword *keywords,
						const char *key);

#endif
