// SPDX-License-Identifier: GPL-2.0-only
/* Captures in each form that is read, written out here byte by byte, and the fields that `ignore` names. */
#include <sys/mman.h>

#include "scenario/capture.h"
#include "scenario/ignored.h"
#include "scenario/plain.h"
#include "unit.h"

/* As they are numbered in a file. */
enum link_type {
	ETHERNET = 1,
	RAW = 101,
	WIFI = 105,
	COOKED = 113,
	RAW4 = 228,
	RAW6 = 229,
	COOKED2 = 276,
};

enum container {
	PCAP,
	PCAP_BIG_ENDIAN,
	PCAP_NANOSECONDS,
	PCAPNG,
};

struct writer {
	enum container container;
	enum link_type link;
	FILE *file;
	char path[32];
};

static struct srv6_error err;
static struct frame_list list;

static void put_word(const struct writer *writer, uint32_t word)
{
	const uint32_t stored = writer->container == PCAP_BIG_ENDIAN ? htobe32(word) :
								       htole32(word);

	fwrite(&stored, sizeof(stored), 1, writer->file);
}

#define PUT(writer, ...)                                          \
	do {                                                      \
		const uint32_t words[] = { __VA_ARGS__ };         \
                                                                  \
		for (size_t at = 0; at < ARRAY_SIZE(words); at++) \
			put_word(writer, words[at]);              \
	} while (0)

static struct writer begin_capture(enum container container, enum link_type link)
{
	struct writer writer = { container, link, fdopen(memfd_create("capture", 0), "w") };
	const uint32_t magic = container == PCAP_NANOSECONDS ? 0xa1b23c4d : 0xa1b2c3d4;
	const uint32_t version = container == PCAP_BIG_ENDIAN ? 0x00020004 : 0x00040002;

	snprintf(writer.path, sizeof(writer.path), "/proc/self/fd/%d", fileno(writer.file));
	if (container == PCAPNG)
		PUT(&writer, 0x0a0d0d0a, 28, 0x1a2b3c4d, 1, UINT32_MAX, UINT32_MAX, 28, 1, 20, link,
		    65535, 20);
	else
		PUT(&writer, magic, version, 0, 0, 65535, link);
	return writer;
}

/* `lost` bytes of its end were not captured. */
static void put_frame(const struct writer *writer, const struct frame *frame, uint32_t lost)
{
	const uint8_t *type = frame->bytes + ETH_HLEN - 2;
	uint8_t record[SRV6BENCH_MAX_OUTPUT] = {};
	uint32_t start = 0, len, padded;

	if (writer->link == ETHERNET || writer->link == WIFI) {
		start = ETH_HLEN;
		memcpy(record, frame->bytes, start);
	} else if (writer->link == COOKED) {
		start = 16;
		memcpy(record + 14, type, 2);
	} else if (writer->link == COOKED2) {
		start = 20;
		memcpy(record, type, 2);
	}
	memcpy(record + start, frame->bytes + ETH_HLEN, frame->len - ETH_HLEN);
	len = start + frame->len - ETH_HLEN - lost;
	padded = writer->container == PCAPNG ? roundup(len, 4) : len;

	if (writer->container == PCAPNG)
		PUT(writer, 6, 32 + padded, 0);
	PUT(writer, 0, 0, len, len + lost);
	fwrite(record, padded, 1, writer->file);
	if (writer->container == PCAPNG)
		PUT(writer, 32 + padded);
}

static int read_back(struct writer *writer, const char *filter)
{
	int ret;

	frame_list_free(&list);
	fflush(writer->file);
	ret = capture_read(writer->path, filter, &list, &err);
	fclose(writer->file);
	return ret;
}

static struct frame frame_of(int family, uint16_t vlan, struct header_values values)
{
	const struct spec spec = { .macs = &topology_standard_macs };
	struct plain_packet packet = plain_packet_of(family, 101);
	struct frame frame;

	packet.values = values;
	frame_begin_input(&frame, &spec, vlan, family);
	frame_put_plain(&frame, &packet);
	return frame;
}

static struct frame usual(int family)
{
	return frame_of(family, 0, (struct header_values){});
}

static void assert_frame(size_t index, const struct frame *frame)
{
	const size_t macs = 2 * (size_t)ETH_ALEN;

	assert_int_equal(list.frames[index].len, frame->len);
	assert_memory_equal(frame_list_bytes(&list, index) + macs, frame->bytes + macs,
			    frame->len - macs);
}

static void every_container_and_link_type_gives_the_same_frames(void **state)
{
	static const enum link_type links[] = { ETHERNET, RAW, COOKED, COOKED2, RAW4, RAW6 };

	for (enum container container = PCAP; container <= PCAPNG; container++) {
		for (size_t i = 0; i < ARRAY_SIZE(links); i++) {
			const struct frame first = usual(links[i] == RAW6 ? AF_INET6 : AF_INET);
			const struct frame second = usual(links[i] == RAW4 ? AF_INET : AF_INET6);
			struct writer writer = begin_capture(container, links[i]);

			put_frame(&writer, &first, 0);
			put_frame(&writer, &second, 0);
			assert_int_equal(read_back(&writer, NULL), 0);
			assert_int_equal(list.count, 2);
			assert_frame(0, &first);
			assert_frame(1, &second);
		}
	}
}

static void a_tag_is_kept(void **state)
{
	static const enum link_type links[] = { ETHERNET, COOKED };
	const struct frame tagged = frame_of(AF_INET6, 7, (struct header_values){});

	for (size_t i = 0; i < ARRAY_SIZE(links); i++) {
		struct writer writer = begin_capture(PCAP, links[i]);

		put_frame(&writer, &tagged, 0);
		assert_int_equal(read_back(&writer, NULL), 0);
		assert_frame(0, &tagged);
	}
}

/* The second of three frames is the odd one. */
static int read_with(const struct frame *odd, uint32_t lost, enum container container,
		     const char *filter)
{
	struct writer writer = begin_capture(container, ETHERNET);
	const struct frame good = usual(AF_INET6);

	put_frame(&writer, &good, 0);
	put_frame(&writer, odd, lost);
	put_frame(&writer, &good, 0);
	return read_back(&writer, filter);
}

static void a_bad_frame_is_refused_with_its_number(void **state)
{
	struct frame frame = usual(AF_INET);

	for (enum container container = PCAP; container <= PCAPNG; container++) {
		assert_int_equal(read_with(&frame, 1, container, NULL), -1);
		assert_contains(err.text, ", frame 2: it is truncated: 114 of its 115 bytes");
	}
	frame.len--;
	assert_int_equal(read_with(&frame, 0, PCAP, NULL), -1);
	assert_contains(
		err.text,
		", frame 2: it is truncated: its IP header counts 101 bytes, and it has 100");
	frame.bytes[ETH_HLEN - 1] = ETH_P_ARP & 0xff;
	assert_int_equal(read_with(&frame, 0, PCAP, NULL), -1);
	assert_contains(err.text, ", frame 2: it is no IPv4 or IPv6 packet");
	assert_int_equal(err.status, SRV6_BAD_INPUT);
}

static void a_filter_leaves_frames_out_and_keeps_the_numbers(void **state)
{
	const struct frame other = usual(AF_INET);

	assert_int_equal(read_with(&other, 1, PCAPNG, "ip6 and udp"), 0);
	assert_int_equal(list.count, 2);
	assert_int_equal(list.frames[1].origin.number, 3);
	assert_int_equal(read_with(&other, 0, PCAP, "tcp"), -1);
	assert_contains(err.text, "holds no frame that matches the filter");
	assert_int_equal(read_with(&other, 0, PCAP, "no such words"), -1);
	assert_contains(err.text, "bad filter");
}

static void another_link_type_is_named(void **state)
{
	struct writer writer = begin_capture(PCAP, WIFI);

	assert_int_equal(read_back(&writer, NULL), -1);
	assert_contains(err.text, "its link type is 802.11");
}

static bool are_alike(const char *fields, const struct frame *a, const struct frame *b)
{
	struct ignored ignored = {};

	assert_int_equal(ignored_parse(fields, &ignored, &err), 0);
	return !ignored_compare(&ignored, 0, (struct frame_view){ a->bytes, a->len },
				(struct frame_view){ b->bytes, b->len }, &err);
}

static void each_field_hides_its_own_difference_and_no_other(void **state)
{
	static const struct {
		int family;
		struct header_values values;
		const char *field, *others;
	} rows[] = {
		{ AF_INET6,
		  { .label = 0xfffff },
		  "flowlabel",
		  "class,hoplimit,id,source,hopbyhop" },
		{ AF_INET6, { .traffic_class = 0xff }, "class", "flowlabel,hoplimit,id,source" },
		{ AF_INET6, { .hop_limit = 0xbf }, "hoplimit", "flowlabel,class,id,source,22..99" },
		{ AF_INET6, { .hop_limit = 1 }, "21", "20,22" },
		{ AF_INET, { .traffic_class = 0xff }, "class", "flowlabel,hoplimit,id,source" },
		{ AF_INET, { .hop_limit = 0xbf }, "hoplimit", "flowlabel,class,id,source" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		const struct frame plain = usual(rows[i].family);
		const struct frame changed = frame_of(rows[i].family, 0, rows[i].values);

		assert_true(are_alike(rows[i].field, &plain, &changed));
		assert_false(are_alike(rows[i].others, &plain, &changed));
	}
}

static void an_ignored_field_does_not_excuse_a_wrong_checksum(void **state)
{
	const struct frame plain = usual(AF_INET);
	struct frame changed = plain;

	changed.bytes[ETH_HLEN + offsetof(struct iphdr, id)]++;
	assert_false(are_alike("id", &plain, &changed));
	changed.bytes[ETH_HLEN + offsetof(struct iphdr, check)]--;
	assert_true(are_alike("id", &plain, &changed));
}

static void hop_by_hop_options_are_ignored_up_to_their_end(void **state)
{
	const size_t start = ETH_HLEN + sizeof(struct ip6_hdr);
	struct frame plain = usual(AF_INET6), changed;

	plain.bytes[ETH_HLEN + offsetof(struct ip6_hdr, ip6_nxt)] = IPPROTO_HOPOPTS;
	plain.bytes[start + 1] = 1;
	changed = plain;
	changed.bytes[start + 2]++;
	changed.bytes[start + 15]++;
	assert_true(are_alike("hopbyhop", &plain, &changed));
	changed.bytes[start + 16]++;
	assert_false(are_alike("hopbyhop", &plain, &changed));
	assert_contains(err.text, "byte 70, byte 16 after the IPv6 header, is 0x0a, not 0x09");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_container_and_link_type_gives_the_same_frames),
		cmocka_unit_test(a_tag_is_kept),
		cmocka_unit_test(a_bad_frame_is_refused_with_its_number),
		cmocka_unit_test(a_filter_leaves_frames_out_and_keeps_the_numbers),
		cmocka_unit_test(another_link_type_is_named),
		cmocka_unit_test(each_field_hides_its_own_difference_and_no_other),
		cmocka_unit_test(an_ignored_field_does_not_excuse_a_wrong_checksum),
		cmocka_unit_test(hop_by_hop_options_are_ignored_up_to_their_end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
