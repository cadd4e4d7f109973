// SPDX-License-Identifier: GPL-2.0-only
/*
 * The layout of `show bgp` in FRR, Quagga and Cisco's IOS:
 *
 *	   Network          Next Hop
 *	*>i10.0.0.0/8       192.0.2.1
 *	*                   192.0.2.2
 *	*> 2001:db8:1234::/48
 *	                    2001:db8::1
 *
 * A path's codes are glued to its network. A further path has no network, and a long network pushes
 * its next hop on to the following line. So only its column tells what an address is.
 */
#include <ctype.h>

#include "table/layout.h"

#define CODES "*>=?#isdhmxrbfacSRVINUL"
/* Where there is no heading: the codes that are no hex digits, and a column between the two. */
#define PLAIN_CODES "*>=?#ishmxrSRVINUL"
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

/* How many of the word's first characters are codes. */
static size_t count_codes(const struct layout *layout, const struct line *line, size_t index)
{
	const char *word = line->words[index];
	size_t count = 0;

	while (word[count]) {
		const bool is_before_network = line->offsets[index] + count <
					       layout->network_offset;

		if (!strchr(is_before_network ? CODES : PLAIN_CODES, word[count]))
			break;
		count++;
	}
	return count;
}

/* Cisco and Quagga leave out a length that is the one of the address's class. */
static int read_classful(const char *network, struct srv6_prefix *prefix, struct srv6_error *err)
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
	return reader_suggest_list(err);
}

int bgp_read_line(const struct layout *layout, const struct line *line, struct srv6_prefix *prefix,
		  struct srv6_error *err)
{
	for (size_t i = 0; i < line->count; i++) {
		const size_t codes = count_codes(layout, line, i);
		const char *network = line->words[i] + codes;

		if (!*network)
			continue;
		if (word_is_like_prefix(network))
			return srv6_prefix_parse(network, AF_UNSPEC, prefix, err);
		if (line->offsets[i] + codes >= (layout->next_hop_offset ?: USUAL_GAP) - 1)
			break;
		if (word_is_like_address(network))
			return read_classful(network, prefix, err);
		break;
	}
	return layout_check_no_prefix(line, err);
}
