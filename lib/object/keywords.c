// SPDX-License-Identifier: GPL-2.0-only
/*
 * The generic parser and printer of an object's words. Both are driven by the table of keywords
 * that each kind of object has; see <srv6/keywords.h>.
 */
#include <srv6/keywords.h>
#include <srv6/link.h>
#include <srv6/print.h>

#define for_each_keyword(row, keywords) \
	for (const struct srv6_keyword *(row) = (keywords); (row)->name; (row)++)

static bool takes(const struct srv6_keyword *keyword, unsigned int verb)
{
	return !keyword->verbs || (keyword->verbs & verb);
}

static bool fits(const char *word, const char *name, unsigned int shortest)
{
	if (*word != *name)
		return false;
	return shortest ? strlen(word) >= shortest && srv6_abbreviates(word, name) :
			  streq(word, name);
}

static const struct srv6_keyword *find(const struct srv6_parser *parser, const char *word,
				       bool abbreviated)
{
	for_each_keyword(row, parser->keywords)
	{
		const unsigned int shortest = abbreviated ? row->shortest : 0;

		if (!takes(row, parser->verb))
			continue;
		if (fits(word, row->name, shortest))
			return row;
		for (size_t i = 0; i < ARRAY_SIZE(row->aliases) && row->aliases[i]; i++)
			if (fits(word, row->aliases[i], shortest))
				return row;
	}
	return NULL;
}

/*
 * Returns true if the keyword's aliases are different choices, as `up` and `down` are, so that an
 * error should list them all. Most aliases are only other spellings.
 */
static bool has_alternatives(const struct srv6_keyword *keyword)
{
	return keyword->bare && keyword->parse;
}

int srv6_parser_refuse(const struct srv6_parser *parser, const char *word)
{
	char names[640] = "";

	for_each_keyword(row, parser->keywords)
	{
		if (!*row->name || row->is_unlisted || !takes(row, parser->verb))
			continue;
		srv6_append_item(names, sizeof(names), row->name);
		for (size_t i = 0;
		     has_alternatives(row) && i < ARRAY_SIZE(row->aliases) && row->aliases[i]; i++)
			srv6_append_item(names, sizeof(names), row->aliases[i]);
	}
	return srv6_bad_input(parser->err, "unknown word '%s'; expected one of: %s", word, names);
}

static int parse_plain(const struct srv6_parser *parser, const char *word)
{
	const struct srv6_keyword *keyword = parser->keyword;
	void *value = (char *)parser->model + keyword->plain.offset;

	switch (keyword->plain.kind) {
	case SRV6_PLAIN_NUMBER:
		return srv6_parse_u32(word, keyword->name, keyword->plain.min, keyword->plain.max,
				      value, parser->err);
	case SRV6_PLAIN_NAME:
		return srv6_name_parse(keyword->plain.names, word, value, parser->err);
	case SRV6_PLAIN_DEVICE:
		return srv6_link_parse_name(word, value, parser->err);
	case SRV6_PLAIN_FLAG:
		*(bool *)value = true;
		break;
	case SRV6_PLAIN_BIT:
		*(uint32_t *)value |= keyword->plain.bit;
		break;
	case SRV6_NOT_PLAIN: /* the keyword is accepted and ignored */
		break;
	}
	return 0;
}

static int note_given(struct srv6_parser *parser, const char *word)
{
	const struct srv6_keyword *first = parser->keyword;
	const char **given;

	while (first->is_variant)
		first--;
	given = &parser->given[first - parser->keywords];
	if (*given && !*parser->keyword->name)
		return srv6_parser_refuse(parser, word);
	if (*given && streq(*given, word))
		return srv6_bad_input(parser->err, "'%s' is given twice", word);
	if (*given)
		return srv6_bad_input(parser->err, "'%s' repeats or contradicts an earlier word",
				      word);
	*given = word;
	if (parser->keyword->has)
		*parser->has |= parser->keyword->has;
	return 0;
}

static int parse_word(struct srv6_parser *parser, const char *word)
{
	const struct srv6_keyword *keyword = find(parser, word, false) ?: find(parser, word, true);

	if (!keyword && parser->parse_other)
		return parser->parse_other(parser, word);
	parser->keyword = keyword = keyword ?: find(parser, "", false);
	if (!keyword)
		return srv6_parser_refuse(parser, word);
	if (note_given(parser, word))
		return -1;
	if (!keyword->bare)
		word = srv6_words_value(parser->words, word, parser->err);
	if (!word)
		return -1;
	return keyword->parse ? keyword->parse(parser, word) : parse_plain(parser, word);
}

int srv6_parse_keywords(struct srv6_parser *parser)
{
	while (parser->words->left) {
		const int ret = parse_word(parser, srv6_words_take(parser->words));

		if (ret > 0)
			srv6_words_put_back(parser->words);
		if (ret)
			return ret < 0 ? -1 : 0;
	}
	return 0;
}

bool srv6_parser_was_given(const struct srv6_parser *parser, const char *name)
{
	for_each_keyword(row, parser->keywords) if (streq(row->name, name)) return parser
		->given[row - parser->keywords];
	return false;
}

static void print_plain(struct srv6_printer *printer, const struct srv6_keyword *keyword,
			const void *value)
{
	const char *key = keyword->json ?: keyword->name;
	const uint32_t *number = value;

	switch (keyword->plain.kind) {
	case SRV6_PLAIN_NUMBER:
		if (*number)
			emit_number(&printer->out, key, keyword->name, *number);
		break;
	case SRV6_PLAIN_NAME:
		if (*number)
			srv6_print_name(printer, key, keyword->name, keyword->plain.names, *number);
		break;
	case SRV6_PLAIN_DEVICE:
		if (*(const char *)value)
			emit_word(&printer->out, key, keyword->name, value);
		break;
	case SRV6_PLAIN_FLAG:
		if (*(const bool *)value)
			emit_bool(&printer->out, key, true, keyword->name);
		break;
	case SRV6_PLAIN_BIT:
		if (*number & keyword->plain.bit)
			emit_bool(&printer->out, key, true, keyword->name);
		break;
	case SRV6_NOT_PLAIN:
		break;
	}
}

void srv6_print_keywords(struct srv6_printer *printer, const struct srv6_keyword *keywords,
			 const void *model, unsigned int verb)
{
	for_each_keyword(row, keywords)
	{
		if ((row->is_detail && verb == SRV6_VERB(SRV6_DEL)) ||
		    (row->is_mark && printer->configuration) || !takes(row, verb))
			continue;
		if (row->print)
			row->print(printer, model);
		else
			print_plain(printer, row, (const char *)model + row->plain.offset);
	}
}

const struct srv6_keyword *srv6_keyword_of_json(const struct srv6_keyword *keywords,
						const char *key)
{
	if (!keywords)
		return NULL;
	for_each_keyword(row, keywords) if (row->plain.kind &&
					    streq(row->json ?: row->name, key)) return row;
	return NULL;
}
