// SPDX-License-Identifier: GPL-2.0-only
/*
 * A large table has few next hops, so most of its lines are an earlier line with another prefix. Such a line
 * is not parsed again. It gets a copy of that line's entry.
 *
 * This rests on one fact of the route's parser: of its destination, only the family bears on the rest of a
 * line. Any other line may give the name of a device a new meaning, and so empties the table.
 */
#include <stdlib.h>

#include "input/input.h"

#define SLOTS 1024
#define MAX_TEXT 512
/* A short file is not worth the table's memory. */
#define LINES_BEFORE_USE 64

/* A line `route VERB PREFIX REST`, without its prefix. */
struct pattern {
	uint32_t generation; /* 0 while it has no route */
	struct entry route;
	uint8_t family;
	size_t head_len, rest_len;
	char text[MAX_TEXT];
};

static bool has_text(const struct pattern *slot, const char *head, size_t head_len,
		     const char *rest, size_t rest_len)
{
	return slot->head_len == head_len && slot->rest_len == rest_len &&
	       !memcmp(slot->text, head, head_len) &&
	       !memcmp(slot->text + head_len, rest, rest_len);
}

/* Returns the rest of the line, or NULL if the line is not of that form or its prefix needs the parser. */
static const char *take_prefix(char *word, struct srv6_prefix *prefix)
{
	char *rest = strchr(word, ' ');
	struct srv6_error unused;
	bool is_plain;

	if (!rest)
		return NULL;
	*rest = '\0';
	is_plain = !srv6_prefix_parse(word, AF_UNSPEC, prefix, &unused) &&
		   !srv6_prefix_mask(prefix);
	*rest = ' ';
	return is_plain ? rest : NULL;
}

int patterns_try(struct patterns *patterns, struct store *routes, char *text, size_t len,
		 uint32_t line, struct srv6_error *err)
{
	char *word = strchr(text + strlen("route "), ' ');
	struct srv6_prefix prefix;
	size_t head_len, rest_len;
	struct pattern *slot;
	struct entry *route;
	const char *rest;

	/* Without the memory, every line is parsed. */
	if (++patterns->lines == LINES_BEFORE_USE)
		patterns->slots = calloc(SLOTS, sizeof(*patterns->slots));
	rest = patterns->slots && word && len <= MAX_TEXT ? take_prefix(word + 1, &prefix) : NULL;
	if (!rest)
		return 0;
	head_len = word - text;
	rest_len = text + len - rest;
	slot = &patterns->slots[hash_bytes(head_len + prefix.addr.family, rest, rest_len) % SLOTS];

	if (slot->generation != patterns->generation + 1 || slot->family != prefix.addr.family ||
	    !has_text(slot, text, head_len, rest, rest_len)) {
		slot->generation = 0;
		slot->family = prefix.addr.family;
		slot->head_len = head_len;
		slot->rest_len = rest_len;
		memcpy(mempcpy(slot->text, text, head_len), rest, rest_len);
		patterns->missed = slot;
		return 0;
	}

	route = store_copy(routes, &slot->route, err);
	if (!route)
		return -1;
	route->flags = slot->route.flags;
	route->line = line;
	entry_set_prefix(route, &prefix);
	return 1;
}

void patterns_learn(struct patterns *patterns, const struct entry *route)
{
	if (!route || entry_object(route) != &srv6_route_object) {
		patterns->generation++;
	} else if (patterns->missed && entry_is_route(route)) {
		patterns->missed->generation = patterns->generation + 1;
		patterns->missed->route = *route;
	}
}

void patterns_free(struct patterns *patterns)
{
	free(patterns->slots);
}
