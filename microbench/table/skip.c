// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decides whether a line in which list.c or bgp.c found no route may be skipped. Routers print
 * routes in more ways than we can list, so the check is conservative: an address anywhere in the
 * line may be a route, and so is an error, unless the line shows that the address is something
 * else.
 */
#include <ctype.h>
#include <sys/param.h>

#include "table/layout.h"

#define PROMPT_ENDS "#>$"
#define MAX_QUOTED 60

static bool follows(const char *text, const char *place, const char *before)
{
	return (size_t)(place - text) >= strlen(before) &&
	       starts_with(place - strlen(before), before);
}

/*
 * Returns true if the word before the address marks it as a router's address and not a route, as in
 * "router ID is 192.0.2.1".
 */
static bool is_labelled(const char *text, const char *address)
{
	const char *end = address, *start;
	char word[sizeof("distinguisher") + 1];

	while (end > text && !isalnum((unsigned char)end[-1]))
		end--;
	if (follows(text, end, " is"))
		end -= strlen(" is");
	for (start = end; start > text && isalpha((unsigned char)start[-1]);)
		start--;
	snprintf(word, sizeof(word), "%.*s", (int)(end - start), start);
	/* "UN" is FRR's underlay next hop, and "resort" comes from "Gateway of last resort". */
	return IS_ONE_OF(word, "id", "identifier", "distinguisher", "router", "neighbor", "peer",
			 "from", "to", "resort", "un");
}

static bool is_slash_length(const char *text)
{
	return text[0] == '/' && isdigit((unsigned char)text[1]);
}

static bool has_length(const char *after_address)
{
	const char *next = after_address + strspn(after_address, "] \"" CELL_ENDS);

	return is_slash_length(next) || starts_with(next, "255.");
}

/*
 * Returns how many characters an error message should quote: the address, with its prefix length if
 * it has one.
 */
static int quoted_len(const char *address, size_t address_len)
{
	return (int)MIN(address_len + strspn(address + address_len, "/" DIGITS), MAX_QUOTED);
}

static int refuse(const struct layout *layout, const struct line *line, const char *address,
		  size_t address_len, struct srv6_error *err)
{
	const int len = quoted_len(address, address_len);

	if (line->comment && address > line->comment)
		srv6_bad_input(err,
			       "the '#' before '%.*s' may be a route's status or start a comment",
			       len, address);
	else
		srv6_bad_input(err,
			       "the line with '%.*s' may hold a route, but its layout is unknown",
			       len, address);
	return reader_suggest_list(layout->reader, err);
}

bool line_is_command(const struct line *line)
{
	const char *prompt_end = strpbrk(line->text, PROMPT_ENDS);
	const char *command;
	size_t len;

	if (!prompt_end)
		return false;
	command = prompt_end + 1 + strspn(prompt_end + 1, " ");
	if (!strstr(command, "show ") && !starts_with(command, "sh ") &&
	    !starts_with(command, "display "))
		return false;
	return strcspn(line->text, CELL_ENDS) >= (size_t)(command - line->text) &&
	       (text_find_address(line->text, line->text, &len) ?: command) >= command;
}

bool line_is_continuation(const struct layout *layout, const struct line *line)
{
	if (!layout->first.line || !line->is_indented)
		return false;
	return *line->text == '\t' || (strlen(line->text) > layout->route_offset &&
				       line->text[layout->route_offset] == ' ');
}

int skip_check_prefixes(const struct layout *layout, const struct line *line,
			struct srv6_error *err)
{
	const char *address = line->text;

	if (!strchr(line->text, '/') && !strstr(line->text, "255."))
		return 0;
	for (size_t len = 0; (address = text_find_address(line->text, address + len, &len));)
		if (has_length(address + len))
			return refuse(layout, line, address, len, err);
	return 0;
}

int skip_check_line(const struct layout *layout, const struct line *line, struct srv6_error *err)
{
	size_t len;
	const char *address = text_find_address(line->text, line->text, &len);

	if (!address)
		return 0;
	/*
	 * On a continuation line, an address that follows a word such as "via" is a next hop. An
	 * address that follows only status codes may be another route, and so is refused.
	 */
	if ((line_is_continuation(layout, line) &&
	     !text_is_codes(line->text, address - line->text)) ||
	    is_labelled(line->text, address))
		return skip_check_prefixes(layout, line, err);
	return refuse(layout, line, address, len, err);
}

int skip_refuse_destination(const struct layout *layout, const char *word, struct srv6_error *err)
{
	srv6_bad_input(err, "'%.60s' may be a route, but it is no valid ADDRESS/LENGTH", word);
	return reader_suggest_list(layout->reader, err);
}

int skip_check_rest(const struct line *line, struct srv6_error *err)
{
	const char *address = line->text;
	bool has_prefix = false;

	if (strchr(line->text, '/') == strrchr(line->text, '/') && !strstr(line->text, "255."))
		return 0;
	for (size_t len = 0; (address = text_find_address(line->text, address + len, &len));) {
		if (line->comment && address > line->comment)
			break;
		/* A prefix after "from" is the route's source. */
		if (!has_length(address + len) || follows(line->text, address, " from "))
			continue;
		if (has_prefix)
			return srv6_bad_input(
				err, "'%.*s' is a second prefix; expected only one on each line",
				quoted_len(address, len), address);
		has_prefix = true;
	}
	return 0;
}

static bool takes_address(const char *word)
{
	return IS_ONE_OF(word, "via", "inet", "inet6", "src", "dst", "from", "nh4", "nh6",
			 "tunsrc");
}

/*
 * Detects a wrapped line. A terminal wraps at any character, even within an address, and an editor
 * wraps at any blank.
 */
int skip_check_wrap(struct layout *layout, const struct line *line, struct srv6_error *err)
{
	const char *const *last = &line->words[line->count - 1];

	if (layout->awaits_address) {
		char joined[2 * sizeof(layout->address_start)];

		snprintf(joined, sizeof(joined), "%s%s", layout->address_start, line->words[0]);
		if (word_is_address(line->words[0]) && word_is_address(joined))
			return srv6_bad_input(
				err,
				"'%.60s' may be a route, or the rest of the line before; join the lines that were wrapped",
				line->words[0]);
	}
	layout->awaits_address = line->count > 1 && !line->has_cells &&
				 (takes_address(last[0]) ||
				  (takes_address(last[-1]) && !word_is_address(last[0])));
	if (layout->awaits_address)
		snprintf(layout->address_start, sizeof(layout->address_start), "%s",
			 takes_address(last[0]) ? "" : last[0]);
	return 0;
}

void skip_comment(struct layout *layout, const struct line *line)
{
	size_t len;
	const char *address = text_find_address(line->text, line->comment, &len);
	const char *destination;

	if (!address)
		return;
	destination = MIN(strcasestr(line->comment, "default") ?: address, address);
	if (!layout->doubtful_comment && text_is_codes(line->comment, destination - line->comment))
		layout->doubtful_comment = layout->reader->place;
	if (has_length(address + len))
		reader_skip_comment(layout->reader);
}

int skip_check_comments(const struct layout *layout, struct srv6_error *err)
{
	const struct position *first = &layout->first;
	const bool has_status_column = first->has_details &&
				       (first->has_codes ||
					(first->is_indented && !first->has_cells));

	if (!layout->doubtful_comment || !(layout->is_bgp || has_status_column))
		return 0;
	layout->reader->place = layout->doubtful_comment;
	srv6_bad_input(
		err,
		"in a router's listing, the '#' may be a route's status; delete the line if it is a comment");
	return reader_suggest_list(layout->reader, err);
}
