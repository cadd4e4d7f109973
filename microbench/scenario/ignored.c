// SPDX-License-Identifier: GPL-2.0-only
/*
 * Compares two frames while ignoring some fields. It copies both frames, and zeroes the ignored
 * fields in the copies. A field's name always refers to the outermost IP header.
 */
#include <srv6/words.h>

#include "scenario/frame.h"
#include "scenario/ignored.h"

#define EXTENSION_UNIT 8
#define EXTENSION_FIXED_BYTES 2

/* A range of bits, counted from the first bit of the IP header. */
struct bits {
	size_t first, count;
};

static const struct ignorable {
	const char *name;
	struct bits ipv4, ipv6;
	/* The field is the options of an IPv6 hop-by-hop header, whose length varies. */
	bool is_options;
} fields[] = {
	{ "flowlabel", {}, { 12, 20 } },       { "class", { 8, 8 }, { 4, 8 } },
	{ "hoplimit", { 64, 8 }, { 56, 8 } },  { "id", { 32, 16 }, {} },
	{ "source", { 96, 32 }, { 64, 128 } }, { "hopbyhop", .is_options = true },
};

static int parse_range(char *word, struct byte_range *range, struct srv6_error *err)
{
	const uint32_t most = SRV6BENCH_MAX_LISTED_OUTPUT - 1;
	char *dots = strstr(word, "..");

	if (dots)
		*dots = '\0';
	if (srv6_parse_u32(word, "a byte", 0, most, &range->first, err))
		return -1;
	return srv6_parse_u32(dots ? dots + 2 : word, "a range's last byte", range->first, most,
			      &range->last, err);
}

static int parse_item(char *word, struct ignored *ignored, struct srv6_error *err)
{
	int row;

	texts_add(&ignored->names, "%s", word);
	if (*word >= '0' && *word <= '9')
		return parse_range(word, list_append(&ignored->ranges), err);
	row = srv6_choose(word, "field", fields, err);
	if (row < 0)
		return srv6_hint(err, "or bytes of the frame, such as 70..73");
	ignored->fields |= 1U << row;
	return 0;
}

int ignored_parse(const char *list, struct ignored *ignored, struct srv6_error *err)
{
	char *rest = pool_printf("%s", list);

	while (rest) {
		char *word = strsep(&rest, ",");

		if (*word && parse_item(word, ignored, err))
			return -1;
	}
	return 0;
}

static void clear_bits(uint8_t *header, size_t len, struct bits bits)
{
	for (size_t bit = bits.first; bit < bits.first + bits.count && bit / 8 < len; bit++)
		header[bit / 8] &= ~(0x80 >> bit % 8);
}

static struct bits hop_by_hop_options(const uint8_t *header, size_t len)
{
	const size_t start = sizeof(struct ip6_hdr) + EXTENSION_FIXED_BYTES;

	if (len < start || header[offsetof(struct ip6_hdr, ip6_nxt)] != IPPROTO_HOPOPTS)
		return (struct bits){};
	return (struct bits){ 8 * start, 8 * (EXTENSION_UNIT * ((size_t)header[start - 1] + 1) -
					      EXTENSION_FIXED_BYTES) };
}

/*
 * Overwrites the IPv4 checksum with the sum of the whole header, which is the same for every valid
 * header. The checksum itself cannot be compared, since it depends on the ignored fields. This way,
 * the comparison still notices a wrong checksum.
 */
static void replace_ipv4_checksum(uint8_t *header, size_t len)
{
	const size_t header_len = 4 * (size_t)(header[0] & 0xf);
	const uint16_t sum = checksum_add(0, header, MIN(header_len, len));

	memcpy(header + offsetof(struct iphdr, check), &sum, sizeof(sum));
}

static void clear_fields(unsigned int chosen, uint8_t *frame, size_t frame_len)
{
	const struct frame_layout layout = frame_layout_of(frame, frame_len);
	const size_t len = frame_len - layout.start;
	uint8_t *header = frame + layout.start;

	if (!chosen || !layout.family || layout.end > frame_len)
		return;
	if (layout.family == AF_INET)
		replace_ipv4_checksum(header, len);
	for (size_t row = 0; row < ARRAY_SIZE(fields); row++) {
		if (!(chosen & 1U << row))
			continue;
		if (layout.family == AF_INET)
			clear_bits(header, len, fields[row].ipv4);
		else if (fields[row].is_options)
			clear_bits(header, len, hop_by_hop_options(header, len));
		else
			clear_bits(header, len, fields[row].ipv6);
	}
}

static void copy_and_clear(const struct ignored *ignored, struct frame_view frame, uint8_t *copy)
{
	memcpy(copy, frame.bytes, frame.len);
	clear_fields(ignored->fields, copy, frame.len);
	list_for_each(range, &ignored->ranges)
		memset(copy + range->first, 0, range->last - range->first + 1);
}

static const char *part_name(struct frame_view frame, size_t offset)
{
	const struct frame_layout layout = frame_layout_of(frame.bytes, frame.len);
	const size_t header_len = layout.family == AF_INET ? sizeof(struct iphdr) :
							     sizeof(struct ip6_hdr);

	if (offset < layout.start)
		return ", in the Ethernet header,";
	if (!layout.family)
		return "";
	if (offset < layout.start + header_len)
		return pool_printf(", byte %zu of the %s header,", offset - layout.start,
				   srv6_family_name(layout.family));
	return pool_printf(", byte %zu after the %s header,", offset - layout.start - header_len,
			   srv6_family_name(layout.family));
}

int ignored_compare(const struct ignored *ignored, size_t from, struct frame_view wanted,
		    struct frame_view found, struct srv6_error *err)
{
	uint8_t first[SRV6BENCH_MAX_LISTED_OUTPUT], second[SRV6BENCH_MAX_LISTED_OUTPUT];

	if (found.len != wanted.len)
		return srv6_refused(err, 0, "%zu bytes, not %zu", found.len, wanted.len);
	copy_and_clear(ignored, wanted, first);
	copy_and_clear(ignored, found, second);
	for (size_t at = from; at < found.len; at++)
		if (first[at] != second[at])
			return srv6_refused(err, 0, "byte %zu%s is 0x%02x, not 0x%02x", at,
					    part_name(wanted, at), found.bytes[at],
					    wanted.bytes[at]);
	return 0;
}
