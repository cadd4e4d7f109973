// SPDX-License-Identifier: GPL-2.0-only
/* libpcap reads pcap and pcapng. What is left to us is to make an Ethernet frame of each packet. */
#include <errno.h>
#include <netinet/ip.h>
#include <pcap/pcap.h>
#include <pcap/sll.h>

#include "base/io.h"
#include "base/progress.h"
#include "base/unpack.h"
#include "scenario/capture.h"
#include "scenario/frame.h"

#define ETHERNET_TYPE_OFFSET (2 * (size_t)ETH_ALEN)
#define NO_TYPE (-1)
#define MICROSECONDS_A_SECOND 1000000

static const struct link_type {
	int number;
	size_t header_len;
	int type_offset; /* of the EtherType; NO_TYPE if the IP version tells */
} link_types[] = {
	{ DLT_EN10MB, ETH_HLEN, ETHERNET_TYPE_OFFSET },
	{ DLT_LINUX_SLL, SLL_HDR_LEN, offsetof(struct sll_header, sll_protocol) },
	{ DLT_LINUX_SLL2, SLL2_HDR_LEN, offsetof(struct sll2_header, sll2_protocol) },
	{ DLT_RAW, 0, NO_TYPE },
	{ DLT_IPV4, 0, NO_TYPE },
	{ DLT_IPV6, 0, NO_TYPE },
};

struct reader {
	struct unpack file;
	struct srv6_error *err;
	bool is_damaged; /* its compression is, and the error says how */
	pcap_t *pcap;
	const struct link_type *link;
	struct bpf_program filter;
	struct frame_origin origin; /* of the frame that is being read */
	struct frame_list *list;
};

static ssize_t read_unpacked(void *cookie, char *buffer, size_t size)
{
	struct reader *reader = cookie;
	const ssize_t got = unpack_read(&reader->file, buffer, size, reader->err);

	if (got < 0) {
		reader->is_damaged = true;
		errno = EIO;
	}
	return got;
}

static int fail(const struct reader *reader, const char *what, const char *libpcap_text)
{
	return reader->is_damaged ? -1 : srv6_bad_input(reader->err, "%s: %s", what, libpcap_text);
}

static int check_frame(const uint8_t *bytes, size_t len, struct srv6_error *err)
{
	const struct frame_layout layout = frame_layout_of(bytes, len);

	if (!layout.family)
		return srv6_bad_input(
			err,
			"it is no IPv4 or IPv6 packet with at most one tag (its type is 0x%04x); 'filter ip or ip6 or vlan' leaves such frames out",
			layout.type);
	if (layout.end > len)
		return srv6_bad_input(
			err, "it is truncated: its IP header counts %zu bytes, and it has %zu",
			layout.end - layout.start, len - layout.start);
	return 0;
}

static int check_size(const struct reader *reader, const struct pcap_pkthdr *header)
{
	const size_t header_len = reader->link->header_len;

	if (header->caplen < header->len)
		return srv6_bad_input(
			reader->err,
			"it is truncated: %u of its %u bytes were captured; capture with 'tcpdump -s 0'",
			header->caplen, header->len);
	if (header->caplen <= header_len)
		return srv6_bad_input(reader->err, "it is truncated: it has only %u bytes",
				      header->caplen);
	if (ETH_HLEN + header->caplen - header_len > SRV6BENCH_MAX_LISTED_FRAME)
		return srv6_bad_input(
			reader->err,
			"it has %u bytes, and the limit is %d; if offloads merged it, capture after 'ethtool -K DEVICE gro off tso off gso off'",
			header->caplen, SRV6BENCH_MAX_LISTED_FRAME);
	return 0;
}

static void write_type(const struct link_type *link, const uint8_t *data, uint8_t *frame)
{
	const uint16_t by_version = htons(data[0] >> 4 == IPVERSION ? ETH_P_IP : ETH_P_IPV6);

	if (link->type_offset == NO_TYPE)
		memcpy(frame + ETHERNET_TYPE_OFFSET, &by_version, sizeof(by_version));
	else
		memcpy(frame + ETHERNET_TYPE_OFFSET, data + link->type_offset, sizeof(by_version));
}

static int add_frame(struct reader *reader, const struct pcap_pkthdr *header, const uint8_t *data)
{
	const struct link_type *link = reader->link;
	const size_t len = ETH_HLEN + header->caplen - link->header_len;
	uint8_t *frame;

	if (check_size(reader, header))
		return -1;
	frame = frame_list_add(reader->list, len, reader->origin, reader->err);
	if (!frame)
		return -1;
	memset(frame, 0, ETH_HLEN);
	if (link->number == DLT_EN10MB)
		memcpy(frame, data, ETH_HLEN);
	write_type(link, data, frame);
	memcpy(frame + ETH_HLEN, data + link->header_len, len - ETH_HLEN);
	if (frame_list_check_limits(reader->list, reader->err))
		return srv6_hint(reader->err, "a filter or 'editcap -r' takes a part of a capture");
	return check_frame(frame, len, reader->err);
}

static int read_frames(struct reader *reader)
{
	for (reader->origin.number = 1;; reader->origin.number++) {
		struct pcap_pkthdr *header;
		const uint8_t *data;
		const int got = pcap_next_ex(reader->pcap, &header, &data);
		int ret = 0;

		if (got == PCAP_ERROR_BREAK)
			return 0;
		if (got < 0)
			ret = fail(reader, "the file is damaged or truncated here",
				   pcap_geterr(reader->pcap));
		else if (pcap_offline_filter(&reader->filter, header, data))
			ret = add_frame(reader, header, data);
		if (ret)
			return -1;
	}
}

static int find_link_type(struct reader *reader)
{
	const int number = pcap_datalink(reader->pcap);

	for (size_t i = 0; i < ARRAY_SIZE(link_types); i++) {
		reader->link = &link_types[i];
		if (reader->link->number == number)
			return 0;
	}
	return srv6_bad_input(reader->err,
			      "its link type is %s; expected Ethernet, raw IP or Linux cooked",
			      pcap_datalink_val_to_description_or_dlt(number));
}

static int read_filtered(struct reader *reader, const char *filter)
{
	int ret;

	if (find_link_type(reader))
		return -1;
	if (pcap_compile(reader->pcap, &reader->filter, filter ?: "", true, PCAP_NETMASK_UNKNOWN))
		return fail(reader, "bad filter", pcap_geterr(reader->pcap));
	ret = read_frames(reader);
	pcap_freecode(&reader->filter);
	return ret;
}

static int read_file(struct reader *reader, const char *filter)
{
	FILE *stream = fopencookie(reader, "r", (cookie_io_functions_t){ .read = read_unpacked });
	char why[PCAP_ERRBUF_SIZE];
	int ret;

	if (!stream)
		return srv6_no_memory(reader->err);
	reader->pcap = pcap_fopen_offline(stream, why);
	if (!reader->pcap) {
		fclose(stream);
		return fail(reader, "it is no pcap or pcapng file", why);
	}
	ret = read_filtered(reader, filter);
	pcap_close(reader->pcap);
	return ret;
}

int capture_read(const char *path, const char *filter, struct frame_list *list,
		 struct srv6_error *err)
{
	struct reader reader = { .err = err, .origin = { path }, .list = list };
	const size_t before = list->count;
	int ret = unpack_open(&reader.file, path, err);

	if (!ret)
		ret = read_file(&reader, filter);
	unpack_close(&reader.file);
	if (ret && reader.origin.number)
		return srv6_context(err, "%s, frame %u", path, reader.origin.number);
	if (ret)
		return srv6_context(err, "%s", path);
	if (list->count == before)
		return srv6_bad_input(err, "%s holds no frame%s", path,
				      filter ? " that matches the filter" : "");
	if (filter)
		note("%s: the filter takes %zu of %u frames", path, list->count - before,
		     reader.origin.number - 1);
	return 0;
}

/* Frames are a microsecond apart from 1970 on, so that the same frames give the same file. */
static void dump_frames(const struct frame_list *list, pcap_dumper_t *dumper)
{
	for (size_t i = 0; i < list->count; i++) {
		const struct pcap_pkthdr header = {
			{ (time_t)(i / MICROSECONDS_A_SECOND),
			  (suseconds_t)(i % MICROSECONDS_A_SECOND) },
			list->frames[i].len,
			list->frames[i].len,
		};

		pcap_dump((u_char *)dumper, &header, frame_list_bytes(list, i));
	}
}

int capture_save(const struct frame_list *list, const char *path, struct srv6_error *err)
{
	pcap_t *pcap = pcap_open_dead(DLT_EN10MB, UINT16_MAX);
	pcap_dumper_t *dumper = NULL;
	char *bytes = NULL;
	size_t len = 0;
	FILE *stream = pcap ? open_memstream(&bytes, &len) : NULL;
	int ret;

	if (stream)
		dumper = pcap_dump_fopen(pcap, stream);
	if (dumper)
		dump_frames(list, dumper);
	if (!dumper || pcap_dump_flush(dumper) || ferror(stream))
		ret = srv6_no_memory(err);
	else
		ret = file_replace_bytes(path, bytes, len, err);
	if (dumper)
		pcap_dump_close(dumper);
	if (pcap)
		pcap_close(pcap);
	free(bytes);
	return ret;
}
