// SPDX-License-Identifier: GPL-2.0-only
/*
 * This rests on one fact of the route's parser: of its destination, only the family bears on the rest
 * of a line. The names in a line may come to mean something else through any line that is no route's,
 * so such a line empties the table.
 */
#include "patterns.h"

#define SLOTS 1024
#define MAX_TEXT 512
#define MAX_STEP 768
/* A short file is not worth the table's memory. */
#define LINES_BEFORE_USE 64

/* The words of a line `route VERB PREFIX ...`, with the prefix's family in its place. */
struct pattern_text {
	size_t len;
	char bytes[MAX_TEXT];
};

struct pattern {
	uint32_t generation;
	struct pattern_text text;
	union {
		struct step step;
		char bytes[MAX_STEP];
	};
};

/* Returns false if there is no room. */
static bool append_word(struct pattern_text *text, const char *word)
{
	const size_t size = strlen(word) + 1;

	if (text->len + size > sizeof(text->bytes))
		return false;
	memcpy(text->bytes + text->len, word, size);
	text->len += size;
	return true;
}

/* Returns false if the line is not of that form, or its prefix needs the parser's attention. */
static bool split_line(const struct srv6_words *words, struct srv6_prefix *prefix,
		       struct pattern_text *text)
{
	char *const *word = words->next;
	struct srv6_error unused;

	if (words->left < 3 || !streq(word[0], "route") ||
	    srv6_prefix_parse(word[2], AF_UNSPEC, prefix, &unused) || srv6_prefix_mask(prefix))
		return false;
	text->bytes[0] = (char)prefix->addr.family;
	text->len = 1;
	for (size_t i = 1; i < words->left; i++)
		if (i != 2 && !append_word(text, word[i]))
			return false;
	return true;
}

static struct pattern *slot_of(const struct patterns *patterns, const struct pattern_text *text)
{
	uint64_t hash = text->len;

	for (size_t at = 0; at < text->len; at += sizeof(hash)) {
		uint64_t part = 0;

		if (text->len - at >= sizeof(part))
			memcpy(&part, text->bytes + at, sizeof(part));
		else
			memcpy(&part, text->bytes + at, text->len - at);
		hash = hash_mix(hash, part);
	}
	return &patterns->slots[hash % SLOTS];
}

static bool holds(const struct patterns *patterns, const struct pattern *slot,
		  const struct pattern_text *text)
{
	return slot->generation == patterns->generation && slot->text.len == text->len &&
	       !memcmp(slot->text.bytes, text->bytes, text->len);
}

static void remember(const struct patterns *patterns, struct pattern *slot,
		     const struct pattern_text *text, const struct step *step)
{
	const size_t size = offsetof(struct step, message) + step->message.nlmsg_len;

	if (!step->has_message || size > sizeof(slot->bytes))
		return;
	slot->generation = patterns->generation;
	slot->text.len = text->len;
	memcpy(slot->text.bytes, text->bytes, text->len);
	memcpy(slot->bytes, step, size);
}

static int add_copy(struct steps *steps, const struct pattern *slot,
		    const struct srv6_prefix *prefix, uint32_t line, struct srv6_error *err)
{
	struct step *step = steps_copy(steps, &slot->step, err);

	if (!step)
		return -1;
	step->line = line;
	srv6_route_readdress(&step->message, prefix);
	return 0;
}

int patterns_add_line(struct patterns *patterns, struct steps *steps, struct srv6_words *words,
		      uint32_t line, step_maker *make, void *arg, struct srv6_error *err)
{
	struct pattern *slot = NULL;
	struct pattern_text text;
	struct srv6_prefix prefix;
	const struct step *step;

	/* Without the memory, every line is parsed. */
	if (++patterns->lines == LINES_BEFORE_USE)
		patterns->slots = calloc(SLOTS, sizeof(*patterns->slots));
	if (patterns->slots && split_line(words, &prefix, &text))
		slot = slot_of(patterns, &text);
	if (slot && holds(patterns, slot, &text))
		return add_copy(steps, slot, &prefix, line, err);

	step = make(words, line, arg, err);
	if (!step || !step_object(step)->bulk)
		patterns->generation++;
	else if (slot)
		remember(patterns, slot, &text, step);
	return step ? 0 : -1;
}

void patterns_free(struct patterns *patterns)
{
	free(patterns->slots);
}
