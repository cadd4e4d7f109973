// SPDX-License-Identifier: GPL-2.0-only
/*
 * A cache that speeds up the parsing of large tables. Such a table has few next hops, so most lines
 * differ from an earlier line only in their prefix. Such a line is not parsed, but gets a copy of
 * the earlier line's entry.
 *
 * This relies on a property of the route parser: only the destination's family affects how the rest
 * of the line is parsed. A line that is not a route may change what a device name refers to, so it
 * empties the cache.
 */
#include <stdlib.h>

#include "input/input.h"

#define SLOTS 1024
#define MAX_TEXT 512
/* The cache is allocated only after this many route lines, since a short file does not need it. */
#define LINES_BEFORE_USE 64

/*
 * A slot of the cache: the text of a line `route VERB PREFIX REST` without PREFIX, and its route.
 */
struct pattern {
	/*
	 * `route` is valid only if this equals patterns->generation + 1, so 0 marks an empty slot.
	 */
	uint32_t generation;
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

/*
 * Parses the prefix at `word`, and returns the rest of the line. Returns NULL if nothing follows,
 * or if the word is not a plain prefix without host bits and so needs the full parser.
 */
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

	/* If this allocation fails, every line is parsed in the normal way. */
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
