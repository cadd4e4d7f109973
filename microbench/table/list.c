// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads the list layout, which has one route on each line, always in the same position. This covers
 * plain lists, CSV, pfx2as files, and the output of `ip route`, `bgpdump -m`, BIRD's `show route`
 * and FRR's `show ip route`. A line with nothing like a route in that position may be a title or a
 * continuation; skip.c decides whether it can be skipped.
 */
#include <ctype.h>
#include <srv6/words.h>
#include <sys/param.h>

#include "table/layout.h"

/*
 * An address that is indented by up to this many blanks more than the first route may still be a
 * route with stray indentation. Beyond that, it may be a next hop.
 */
#define MAX_STRAY_BLANKS 8

static const char *const *find_prefix(const char *const *word)
{
	while (**word && !word_is_like_prefix(*word))
		word++;
	return **word ? word : NULL;
}

/*
 * Returns true if the word after a destination is a keyword of `ip route`, or if no word follows.
 */
static bool is_ip_route(const char *const *word)
{
	return !**word || IS_ONE_OF(*word, "from", "tos", "nhid", "encap", "via", "dev", "table",
				    "proto", "scope", "src", "metric");
}

/*
 * Sets the prefix's length from `word`, if that is a contiguous IPv4 netmask. Returns false if it
 * is not. 0.0.0.0 could also be a gateway, so it counts as a netmask only if the heading names the
 * column as one (`is_named`), or if the prefix's address is 0.0.0.0 too.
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

/*
 * Sets the prefix's length from `word`. Returns 1 if the word is a length or a netmask, 0 if it is
 * neither, or -1 if it is a number that is out of range.
 */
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

/*
 * Fails if it is unclear which of two numbers is the prefix length. word[0] was taken as the
 * length. If that leaves host bits set and word[1] would not, then word[0] may really be an AS
 * number that comes before the length.
 */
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

/*
 * Fails if some rows have an empty cell between the address and the next number, and others do not.
 * In a row whose length is missing, that number belongs to another column, such as an AS number.
 */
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
		"'%.60s' is not in the column of the earlier lengths, so either this row or the earlier rows lack a length",
		line->words[index + 1]);
}

/*
 * Reads the prefix length for the bare address in the word at `index`. The length is in the cell
 * that the heading names for it, or else in the next word.
 */
static int read_length(struct layout *layout, const struct line *line, size_t index,
		       struct srv6_prefix *prefix, struct srv6_error *err)
{
	const char *const *next = &line->words[index + 1];
	const bool is_named = layout->length_cell != NO_CELL;
	const char *word = is_named ? line_cell(line, layout->length_cell) : *next;
	int taken;

	if (!is_named && word_is_number(word) && line->cells[index + 1] < MAX_WORDS &&
	    (layout->number_cells >> line->cells[index + 1] & 1)) {
		srv6_bad_input(
			err,
			"'%.60s' has no length: the heading says that the number after it is something else",
			line->words[index]);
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

/*
 * Returns the family of a "default" route in the output of `ip route`. ip prints `pref` for every
 * IPv6 route. An IPv6 address directly after `via` also means IPv6, since an IPv4 route with an
 * IPv6 gateway has `via inet6`.
 */
static int default_family(const char *const *word)
{
	for (; **word; word++)
		if (streq(*word, "pref") || (streq(*word, "via") && strchr(word[1], ':')))
			return AF_INET6;
	return AF_INET;
}

/*
 * Returns true for a line to skip: a local, broadcast, multicast or anycast route in the output of
 * `ip route`, or a BGP update from bgpdump that is not an announcement.
 */
static bool is_other_than_a_route(const struct layout *layout, const char *const *word)
{
	if (starts_with(*word, "BGP4MP"))
		return !streq(word[2], "A");
	/*
	 * `ip route` prints most routes with the prefix first. So if a word came before the file's
	 * first route, this is another program's output, in which "local" names a protocol.
	 */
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

/*
 * read_heading() has read the line before the first row as a heading, but that line may be only a
 * title that contains a word such as "length". It is a real heading if it has as many cells as the
 * first row, or if both lines have cell delimiters. Otherwise this forgets the columns that
 * read_heading() found.
 */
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
	/*
	 * Also compare the positions from the end of the line, since an unquoted name before the
	 * route may contain a comma.
	 */
	if (first->has_cells && now->has_cells && (first->cell || now->cell))
		return first->cell == now->cell || first->cells_after == now->cells_after;
	if (first->follows_semicolon != now->follows_semicolon)
		return false;
	if (first->word == now->word)
		return true;
	/*
	 * A router's status codes take a varying number of words, so the route need not be in the
	 * same word as in the first route's line. But a remark that merely mentions a prefix must
	 * not pass. It differs in its indentation, or has ordinary words before the prefix.
	 */
	return first->word && now->word && first->is_indented == now->is_indented &&
	       first->has_codes == now->has_codes;
}

static bool is_in_later_cell(const struct position *position)
{
	return position->has_cells && position->cell;
}

/*
 * Returns the index of a word that is an address with no prefix length and stands where a route
 * should be. Returns line->count if there is no such word.
 */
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

/*
 * Returns true if the word is a number that fills a column of its own, as when BSD abbreviates
 * 127.0.0.0/8 to 127. At least two spaces must follow it, which rules out a text such as "5
 * routes".
 */
static bool is_number_in_column(const struct line *line, const char *const *word)
{
	return word_is_number(*word) && *word[1] &&
	       starts_with(line->text + line->offsets[word - line->words] + strlen(*word), "  ");
}

/*
 * Checks that a line in which no route was found can be skipped. skip.c looks only for valid
 * addresses, so first check the route's usual position for other destinations, such as "default" or
 * 10/8.
 */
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

/*
 * Returns true if the address in this line may be a next hop instead of a route. Some routers print
 * a route's next hop on an indented line of its own, below the route.
 */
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
		"this is Cisco's classful layout, in which lines such as '%.60s is subnetted' are not routes",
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
	/* Most lines start with a digit, so they can skip these comparisons with keywords. */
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
