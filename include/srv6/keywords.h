/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Each kind of object has one table of its command keywords. That table drives the command parser,
 * the JSON reader, and the printing of both text and JSON. A row for a "plain" value, such as a
 * number or a flag, only says where the value is stored, and needs no code:
 *
 *     { "metric", SRV6_NUMBER(struct address, metric, 0, UINT32_MAX) }
 *
 * Any other row has a `parse` function, and also a `print` function if its value is printed.
 */
#ifndef SRV6_KEYWORDS_H
#define SRV6_KEYWORDS_H

#include <srv6/names.h>
#include <srv6/words.h>

#define SRV6_MAX_KEYWORDS 48

struct srv6_parser;
struct srv6_printer;

/*
 * The types of "plain" value, which are parsed and printed without any custom code. A plain value
 * is printed only if it is not zero.
 */
enum srv6_plain_kind {
	SRV6_NOT_PLAIN,
	SRV6_PLAIN_NUMBER, /* a uint32_t in the range `min` to `max` */
	SRV6_PLAIN_NAME, /* a uint32_t that can also be given by a name from `names` */
	SRV6_PLAIN_DEVICE, /* a device name, stored as a string */
	SRV6_PLAIN_FLAG, /* a bool that is true if the keyword is given */
	SRV6_PLAIN_BIT, /* the bit `bit` of a uint32_t, set if the keyword is given */
};

struct srv6_keyword {
	/*
	 * The keyword. The row with the name "" gets any word that is not a keyword, such as an
	 * address.
	 */
	const char *name;
	struct {
		enum srv6_plain_kind kind;
		size_t offset; /* the offset of the value in the object's struct */
		uint32_t min, max, bit;
		enum srv6_names names;
	} plain;
	/*
	 * Parses the value. `word` is the word after the keyword, or the keyword itself if the row
	 * is `bare`.
	 */
	int (*parse)(struct srv6_parser *parser, const char *word);
	void (*print)(struct srv6_printer *printer, const void *model);
	const char *aliases[4];
	const char *json; /* the JSON key, if it differs from `name` */
	/*
	 * The commands that accept the keyword, as a mask of SRV6_VERB() bits. 0 means all
	 * commands.
	 */
	unsigned int verbs;
	unsigned int has; /* a bit to set in *parser->has when the keyword is given */
	/*
	 * The minimum length of an abbreviation of the name or of an alias. 0 means that the
	 * keyword cannot be abbreviated.
	 */
	uint8_t shortest;
	bool bare; /* the parser takes no value word; `parse` may still read more words itself */
	bool is_variant; /* this keyword and the one in the previous row exclude each other */
	bool is_unlisted; /* error messages do not list this keyword among the choices */
	bool is_required; /* the keyword must be given when a device is created */
	bool is_per_path; /* a route may repeat the keyword after each `nexthop` */
	bool is_detail; /* the keyword is not printed in a delete command */
	/* The value shows who owns the object, so it is not printed in a configuration. */
	bool is_mark;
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

/*
 * The state for parsing one command. The caller must set the first five members, may set the next
 * three, and must leave the rest zero.
 */
struct srv6_parser {
	struct srv6_words *words;
	const struct srv6_keyword *keywords; /* the keyword table, which ends with {} */
	void *model;
	unsigned int verb; /* the command's verb, as a single SRV6_VERB() bit */
	struct srv6_error *err;
	void *context; /* private data for the `parse` functions */
	unsigned int *has;
	/*
	 * An optional callback for each word that matches no keyword. It returns 0 if it has
	 * handled the word, -1 on an error, or 1 to stop parsing and leave the word unconsumed.
	 */
	int (*parse_other)(struct srv6_parser *parser, const char *word);

	const struct srv6_keyword *keyword; /* the row of the table that is being parsed */
	/*
	 * For each row of the table, the keyword as the user spelt it, or NULL if it was not given.
	 */
	const char *given[SRV6_MAX_KEYWORDS];
};

/* Parses the words into parser->model. Keywords may come in any order, but each only once. */
int srv6_parse_keywords(struct srv6_parser *parser);
/* Returns true if the command included the keyword with this name. */
bool srv6_parser_was_given(const struct srv6_parser *parser, const char *name);
/* Sets an error that says that the word is unknown, and lists the valid keywords. Returns -1. */
int srv6_parser_refuse(const struct srv6_parser *parser, const char *word);

/* Prints an object's values in the order of its keyword table. `verb` is a SRV6_VERB() bit. */
void srv6_print_keywords(struct srv6_printer *printer, const struct srv6_keyword *keywords,
			 const void *model, unsigned int verb);
/*
 * Returns the row that has this JSON key and a plain value, or NULL if there is none. `keywords`
 * may be NULL.
 */
const struct srv6_keyword *srv6_keyword_of_json(const struct srv6_keyword *keywords,
						const char *key);

#endif
