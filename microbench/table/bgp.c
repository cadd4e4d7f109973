// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads the routes from the output of `show bgp` in FRR, Quagga and Cisco's IOS:
 *
 *	   Network          Next Hop
 *	*>i10.0.0.0/8       192.0.2.1
 *	*                   192.0.2.2
 *	*> 2001:db8:1234::/48
 *	                    2001:db8::1
 *
 * A path's status codes may come directly before its network, with no space. A further path to the
 * same network leaves the Network column empty, and a long network pushes its next hop on to the
 * following line. So an address with no prefix length is taken as a network only if it is in the
 * Network column, or if a next hop follows it.
 */
#include <ctype.h>

#include "table/layout.h"

/* Status codes that cannot be part of an address, and so are recognised in any column. */
#define PLAIN_CODES "*>=?#ishmxrSRVINUL"
/*
 * The columns to assume if the table has no heading. USUAL_NETWORK_OFFSET is where a network
 * usually starts, and USUAL_GAP lies between the start of the network and the next hop.
 */
#define USUAL_NETWORK_OFFSET 3
#define USUAL_GAP 12

void bgp_recognise(struct layout *layout, const struct line *line)
{
	const char *const *word = line->words;

	if (streq(word[0], "Network") && streq(word[1], "Next") && streq(word[2], "Hop") &&
	    !line->has_cells) {
		layout->is_bgp = true;
		layout->network_offset = line->offsets[0];
		layout->next_hop_offset = line->offsets[1];
	} else if (!layout->first.line && starts_with(word[0], "*>")) {
		layout->is_bgp = true;
	}
}

/*
 * Returns how many of a word's leading characters are status codes. To the left of the Network
 * column, every character except a digit or a colon counts as a code.
 */
static size_t count_codes(const struct layout *layout, const struct line *line, size_t index)
{
	const size_t network_offset = layout->network_offset ?: USUAL_NETWORK_OFFSET;
	const char *word = line->words[index];
	size_t count = 0;

	for (; word[count]; count++) {
		const bool is_before_network = line->offsets[index] + count < network_offset;

		if (strchr(DIGITS ":", word[count]) ||
		    !(is_before_network || strchr(PLAIN_CODES, word[count])))
			break;
	}
	return count;
}

/*
 * Parses the prefix that follows the first `codes` characters of `word`. Fails if the last code
 * could also be the start of the address: in a line that has lost its indentation, the first letter
 * of fd00::/8 stands in the column of the codes.
 */
static int read_network(const struct layout *layout, const char *word, size_t codes,
			struct srv6_prefix *prefix, struct srv6_error *err)
{
	const char *network = word + codes;

	if (!codes || srv6_prefix_parse(network - 1, AF_INET6, prefix, err))
		return srv6_prefix_parse(network, AF_UNSPEC, prefix, err);
	srv6_bad_input(err, "the '%c' of '%.60s' may be a status code or a part of the address",
		       network[-1], network - 1);
	return reader_suggest_list(layout->reader, err);
}

/*
 * Parses a network that has no prefix length. Cisco and Quagga omit the length if it is the natural
 * one for the address's class (A, B or C).
 */
static int read_classful(const struct layout *layout, const char *network,
			 struct srv6_prefix *prefix, struct srv6_error *err)
{
	uint8_t first;

	if (srv6_prefix_parse(network, AF_INET, prefix, err))
		return -1;
	first = prefix->addr.bytes[0];
	if (first == 0)
		prefix->len = 0;
	else if (first < 128)
		prefix->len = 8;
	else
		prefix->len = first < 192 ? 16 : 24;
	if (!srv6_prefix_mask(prefix))
		return 0;
	srv6_bad_input(err, "the network '%.60s' has no length", network);
	return reader_suggest_list(layout->reader, err);
}

/*
 * Returns true if an address with no prefix length is a network, and not a next hop. `offset` is
 * its column, and `next` is the word after it.
 */
static bool is_network(const struct layout *layout, size_t offset, const char *next)
{
	if (word_starts_with_address(next))
		return !starts_with(next, "255.");
	return layout->network_offset && offset == layout->network_offset;
}

int bgp_read_line(const struct layout *layout, const struct line *line, struct srv6_prefix *prefix,
		  struct srv6_error *err)
{
	for (size_t i = 0; i < line->count; i++) {
		const size_t codes = count_codes(layout, line, i);
		const size_t offset = line->offsets[i] + codes;
		const char *network = line->words[i] + codes;

		if (!*network)
			continue;
		if (word_is_like_prefix(network))
			return read_network(layout, line->words[i], codes, prefix, err);
		if (word_is_address(network) && is_network(layout, offset, line->words[i + 1]))
			return read_classful(layout, network, prefix, err);
		if (offset >= (layout->next_hop_offset ?: USUAL_GAP) - 1)
			return skip_check_prefixes(layout, line, err);
		if (word_ends_in_length(network) ||
		    (word_is_like_address(network) && !word_is_address(network)))
			return skip_refuse_destination(layout, network, err);
		break;
	}
	return skip_check_line(layout, line, err);
}
