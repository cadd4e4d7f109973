// SPDX-License-Identifier: GPL-2.0-only
/* Reads words that may come in any order, by a table. */
#include <srv6/words.h>

/* The bit that a keyword shares with its aliases. */
static uint64_t bit_of(const struct srv6_keyword *keywords, const struct srv6_keyword *keyword)
{
	unsigned int row = 0;

	while (keywords[row].parse != keyword->parse)
		row++;
	return 1ULL << row;
}

static const struct srv6_keyword *find(const struct srv6_keyword *keywords, const char *name)
{
	for (const struct srv6_keyword *keyword = keywords; keyword->name; keyword++)
		if (streq(name, keyword->name))
			return keyword;
	return NULL;
}

static int refuse_unknown(const struct srv6_keyword *keywords, const char *word,
			  struct srv6_error *err)
{
	char names[512] = "";

	for (const struct srv6_keyword *keyword = keywords; keyword->name; keyword++)
		if (*keyword->name && !keyword->is_alias)
			srv6_append_item(names, sizeof(names), keyword->name);
	return srv6_bad_input(err, "unknown word '%s'; expected one of: %s", word, names);
}

int srv6_parse_keywords(struct srv6_words *words, const struct srv6_keyword *keywords, void *model,
			struct srv6_error *err)
{
	uint64_t seen = 0;

	while (words->left) {
		const char *word = srv6_words_take(words);
		const struct srv6_keyword *keyword = find(keywords, word) ?: find(keywords, "");
		const bool is_repeated = keyword && (seen & bit_of(keywords, keyword));

		if (!keyword || (is_repeated && !*keyword->name))
			return refuse_unknown(keywords, word, err);
		if (is_repeated)
			return srv6_bad_input(err, "'%s' repeats or contradicts an earlier word",
					      word);
		seen |= bit_of(keywords, keyword);
		if (!keyword->bare)
			word = srv6_words_value(words, word, err);
		if (!word || keyword->parse(word, model, err))
			return -1;
	}
	return 0;
}
