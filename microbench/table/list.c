// SPDX-License-Identifier: GPL-2.0-only
/*
 * The layout with one route a line, in the same place on each: a list, CSV, pfx2as, and what
 * `ip route`, `bgpdump -m`, BIRD's `show route` and FRR's `show ip route` print. A line with nothing
 * like a route in that place may be a title or a continuation, which skip.c decides.
 */
#include <ctype.h>
#include <srv6/words.h>
#include <sys/param.h>

#include "table/layout.h"

/* So far a line of a list may be indented by mistake. */
#define MAX_STRAY_BLANKS 8

static const char *const *find_prefix(const char *const *word)
{
	while (**word && !word_is_like_prefix(*word))
		word++;
	return **word ? word : NULL;
}

/* Whether the words after a destination are those of `ip route`, or there are none. */
static bool is_ip_route(const char *const *word)
{
	return !**word || IS_ONE_OF(*word, "from", "tos", "nhid", "encap", "via", "dev", "table",
				    "proto", "scope", "src", "metric");
}

/*
 * Returns false unless the word is an IPv4 netmask, with its ones all at the front. 0.0.0.0 may also be
 * a gateway, so it is a netmask only under such a heading, or for the address 0.0.0.0.
 */
static bool read_netmask(const char *word, bool is_named, struct srv6_prefix *prefix)
{
	struct srv6_error ignored;
	struct srv6_addr mask;
	uint32_t host_bits;

	if (!word_is_address(word) || srv6_addr_parse(word, "netmask", AF_INET, &mask, &ignored) ||
	    (!address_value(&mask) && !is_named && address_value(&prefix->addr)))
		return false;
	host_bits = ~(uint32_t)address_value(&mask);
	if (host_bits & (host_bits + 1))
		return false;
	prefix->len = 32 - __builtin_popcount(host_bits);
	return true;
}

/* Returns 1 if the word is a length or a netmask, and 0 if it is neither. */
static int take_length(const char *word, bool is_named, struct srv6_prefix *prefix,
		       struct srv6_error *err)
{
	const char *digits = *word == '/' ? word + 1 : word;
	uint32_t len;

	if (!word_is_number(digits))
		return prefix->addr.family == AF_INET && read_netmask(word, is_named, prefix);
	if (srv6_parse_u32(digits, "prefix length", 0, srv6_family_bits(prefix->addr.family), &len,
			   err))
		return -1;
	prefix->len = len;
	return 1;
}

static bool has_host_bits(struct srv6_prefix prefix)
{
	return srv6_prefix_mask(&prefix);
}

/* With no heading, a length that fits badly may be an AS number, before the real length. */
static int check_length(const struct layout *layout, const char *const *word,
			const struct srv6_prefix *prefix, struct srv6_error *err)
{
	struct srv6_prefix other = *prefix;
	struct srv6_error ignored;

	if (!has_host_bits(*prefix) || take_length(word[1], false, &other, &ignored) != 1 ||
	    has_host_bits(other))
		return 0;
	srv6_bad_input(
		err,
		"'%.60s' or '%.60s' could be the length; a heading can name its column 'length'",
		word[0], word[1]);
	return reader_suggest_list(layout->reader, err);
}

/* In a row whose length is missing, the next number is some other column's, such as an AS number. */
static int check_gap(struct layout *layout, const struct line *line, size_t index,
		     struct srv6_error *err)
{
	const bool has_gap = line->cells[index + 1] > line->cells[index] + 1;

	layout->has_length_after_gap |= has_gap;
	layout->has_adjacent_length |= !has_gap;
	if (!layout->has_length_after_gap || !layout->has_adjacent_length)
		return 0;
	return srv6_bad_input(
		err,
		"'%.60s' is not in the column of the earlier lengths, so this row or those lack one",
		line->words[index + 1]);
}

/* The length of the address at `index`, which has none: in the cell that a heading names, or next. */
static int read_length(struct layout *layout, const struct line *line, size_t index,
		       struct srv6_prefix *prefix, struct srv6_error *err)
{
	const char *const *next = &line->words[index + 1];
	const bool is_named = layout->length_cell != NO_CELL;
	const char *word = is_named ? line_cell(line, layout->length_cell) : *next;
	int taken;

	if (!is_named && word_is_number(word) && line->cells[index + 1] < MAX_WORDS &&
	    (layout->number_cells >> line->cells[index + 1] & 1)) {
		srv6_bad_input(err, "'%.60s' has no length, by the heading", line->words[index]);
		return reader_suggest_list(layout->reader, err);
	}
	if (!is_named && word_is_number(word) && check_gap(layout, line, index, err))
		return -1;
	taken = take_length(word, is_named, prefix, err);
	if (taken < 0)
		return -1;
	if (taken)
		return is_named ? 0 : check_length(layout, next, prefix, err);
	if (!is_named && is_ip_route(next))
		return 0;
	return srv6_bad_input(err, "'%.60s' follows the address, and is no length or netmask",
			      word);
}

/* ip prints `pref` for every IPv6 route, and `via inet6` for an IPv4 one. */
static int default_family(const char *const *word)
{
	for (; **word; word++)
		if (streq(*word, "pref") || (streq(*word, "via") && strchr(word[1], ':')))
			return AF_INET6;
	return AF_INET;
}

/* A route of ip's that is not unicast, or an update of bgpdump's that is no announcement. */
static bool is_other_than_a_route(const struct layout *layout, const char *const *word)
{
	if (starts_with(*word, "BGP4MP"))
		return !streq(word[2], "A");
	/* If other routes follow some word too, this is not ip's listing, and "local" is a protocol. */
	return !layout->first.word &&
	       IS_ONE_OF(*word, "local", "broadcast", "multicast", "anycast") && *word[2] &&
	       is_ip_route(word + 2);
}

static void read_heading(struct layout *layout, const struct line *line)
{
	layout->length_cell = NO_CELL;
	layout->number_cells = 0;
	layout->heading_has_cells = line->has_cells;
	layout->heading_cells = line->ncells;
	for (size_t i = 0; i < line->count && line->cells[i] < MAX_WORDS; i++) {
		const char *word = line->words[i];

		if (IS_ONE_OF(word, "length", "len", "plen", "prefixlen", "prefix_len",
			      "prefix_length", "prefixlength", "prefix-length", "pfxlen", "masklen",
			      "mask_length", "bits", "mask", "netmask", "genmask") &&
		    layout->length_cell == NO_CELL)
			layout->length_cell = line->cells[i];
		if (IS_ONE_OF(word, "as", "asn", "origin", "origin_as", "origin_asn", "metric",
			      "count"))
			layout->number_cells |= (uint64_t)1 << line->cells[i];
	}
}

/* A title may have the word "length" too, but only a heading has a cell for each of a row's. */
static void check_heading(struct layout *layout, const struct line *line)
{
	if (layout->heading_cells == line->ncells && layout->heading_has_cells == line->has_cells)
		return;
	if (layout->heading_has_cells && line->has_cells)
		return;
	layout->length_cell = NO_CELL;
	layout->number_cells = 0;
}

static struct position position_of(const struct layout *layout, const struct line *line,
				   size_t start, size_t index)
{
	const bool has_lead = index > start &&
			      (!line->has_cells || line->cells[start] == line->cells[index]);

	return (struct position){
		.line = layout->reader->place,
		.word = index - start,
		.has_cells = line->has_cells,
		.is_indented = line->is_indented,
		.has_codes = has_lead && text_is_codes(line->text, line->offsets[index]),
		.has_slash = word_is_like_prefix(line->words[index]),
		.has_details = index + 1 < line->count,
		.follows_semicolon = line->text[strspn(line->text, " ")] == ';',
		.indent = line->offsets[0],
		.cell = line->cells[index],
		.cells_after = line->ncells - line->cells[index],
	};
}

static bool are_alike(const struct position *first, const struct position *now)
{
	/* Counting from the end allows for a comma in a name that has no quotes. */
	if (first->has_cells && now->has_cells && (first->cell || now->cell))
		return first->cell == now->cell || first->cells_after == now->cells_after;
	if (first->follows_semicolon != now->follows_semicolon)
		return false;
	if (first->word == now->word)
		return true;
	/* A router's codes take one word or several, but its remarks are indented or have real words. */
	return first->word && now->word && first->is_indented == now->is_indented &&
	       first->has_codes == now->has_codes;
}

static bool is_in_later_cell(const struct position *position)
{
	return position->has_cells && position->cell;
}

/* The index of an address with no length that stands where a route does, or the line's count. */
static size_t find_address(const struct layout *layout, const struct line *line, size_t start)
{
	const struct position *first = &layout->first;

	if (word_is_like_address(line->words[start]))
		return start;
	for (size_t i = start; i < line->count; i++) {
		const bool starts_cell = i == 0 || line->cells[i] != line->cells[i - 1];

		if (!word_is_address(line->words[i]))
			continue;
		if (!first->line && layout->length_cell != NO_CELL && line->has_cells &&
		    starts_cell)
			return i;
		if (is_in_later_cell(first) && line->cells[i] == first->cell && starts_cell)
			return i;
	}
	return line->count;
}

/* BSD shortens 127.0.0.0/8 to 127. In "5 routes", no gap between columns follows the number. */
static bool is_number_in_column(const struct line *line, const char *const *word)
{
	return word_is_number(*word) && *word[1] &&
	       starts_with(line->text + line->offsets[word - line->words] + strlen(*word), "  ");
}

/* The place of the routes may hold a destination that is no address, which skip.c would miss. */
static int check_no_route(const struct layout *layout, const struct line *line, size_t start,
			  struct srv6_error *err)
{
	const struct position *first = &layout->first;
	const char *cell = line_cell(line, first->cell);
	const char *const *word = &line->words[MIN(start + first->word, line->count)];
	const char *placed = is_in_later_cell(first) ? cell : *word;

	if (word_is_error_cell(cell))
		return srv6_bad_input(err, "'%.60s' is a spreadsheet's error, and no prefix", cell);
	if (!is_in_later_cell(first) && line_is_continuation(layout, line))
		return skip_check_line(layout, line, err);
	if (word_is_address(placed)) {
		srv6_bad_input(err, "'%.60s' has no length, unlike the route of line %zu", placed,
			       first->line);
		return reader_suggest_list(layout->reader, err);
	}
	if (word_ends_in_length(placed) ||
	    (streq(placed, "default") && (*word[1] || line->has_cells)) ||
	    (is_in_later_cell(first) ? word_is_like_address(placed) :
				       is_number_in_column(line, word)))
		return skip_refuse_destination(layout, placed, err);
	return skip_check_line(layout, line, err);
}

/* A router may put a route's next hop on a line of its own, below the route and indented. */
static bool may_be_next_hop(const struct layout *layout, const struct line *line,
			    const struct position *now)
{
	const struct position *first = &layout->first;

	if (now->word)
		return !is_in_later_cell(first) && line_is_continuation(layout, line);
	if (now->has_slash || now->indent <= first->indent)
		return false;
	if (now->indent - first->indent > MAX_STRAY_BLANKS)
		return true;
	return first->has_slash &&
	       (now->has_details ? !is_ip_route(line->words + 1) : first->has_details);
}

static int hold_to_layout(struct layout *layout, const struct line *line, size_t start,
			  size_t index, struct srv6_error *err)
{
	const struct position position = position_of(layout, line, start, index);

	if (!layout->first.line) {
		layout->first = position;
	} else if (!are_alike(&layout->first, &position)) {
		srv6_bad_input(
			err,
			"'%.60s' is not where line %zu has its route, so the layout is unknown",
			line->words[index], layout->first.line);
		return reader_suggest_list(layout->reader, err);
	} else if (may_be_next_hop(layout, line, &position)) {
		srv6_bad_input(err, "'%.60s' may be a route or a next hop", line->words[index]);
		return reader_suggest_list(layout->reader, err);
	}
	layout->route_offset = line->offsets[index - start];
	return 0;
}

static int check_not_classful(const struct layout *layout, const struct line *line,
			      struct srv6_error *err)
{
	if (!streq(line->words[1], "is") || !IS_ONE_OF(line->words[2], "subnetted", "variably"))
		return 0;
	srv6_bad_input(
		err,
		"this is Cisco's classful layout, whose lines of '%.60s is subnetted' are no routes",
		line->words[0]);
	return reader_suggest_list(layout->reader, err);
}

static int read_route(struct layout *layout, const struct line *line, size_t start,
		      struct srv6_prefix *prefix, struct srv6_error *err)
{
	const char *const *slashed = find_prefix(line->words + start);
	size_t index;

	/* A prefix after "from" is a route's source, and not its destination. */
	if (slashed && slashed != line->words + start && streq(slashed[-1], "from") &&
	    word_is_like_address(line->words[start]))
		slashed = NULL;
	index = slashed ? (size_t)(slashed - line->words) : find_address(layout, line, start);
	if (index == line->count)
		return check_no_route(layout, line, start, err);
	if (!layout->first.line)
		check_heading(layout, line);
	if (hold_to_layout(layout, line, start, index, err))
		return -1;
	if (slashed)
		return srv6_prefix_parse(*slashed, AF_UNSPEC, prefix, err);
	if (srv6_prefix_parse(line->words[index], AF_UNSPEC, prefix, err))
		return -1;
	return layout->reader->addresses ? 0 : read_length(layout, line, index, prefix, err);
}

int list_read_line(struct layout *layout, const struct line *line, struct srv6_prefix *prefix,
		   struct srv6_error *err)
{
	const char *const *word = line->words;

	if (check_not_classful(layout, line, err) || skip_check_wrap(layout, line, err))
		return -1;
	/* Most lines start with an address, and need none of these comparisons. */
	if (isalpha((unsigned char)**word)) {
		if (is_other_than_a_route(layout, word))
			return 0;
		if (IS_ONE_OF(*word, "unicast", "blackhole", "unreachable", "prohibit", "throw"))
			word++;
		if (IS_ONE_OF(*word, "default") && is_ip_route(word + 1)) {
			prefix->addr.family = default_family(word);
			return 0;
		}
	}
	if (read_route(layout, line, word - line->words, prefix, err))
		return -1;
	if (!layout->first.line)
		read_heading(layout, line);
	return 0;
}
