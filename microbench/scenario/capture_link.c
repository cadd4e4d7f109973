// SPDX-License-Identifier: GPL-2.0-only
/*
 * Converts captured records of each supported link type to Ethernet frames. A packet that was
 * captured without an Ethernet header gets one with all-zero addresses.
 */
#include <net/if_arp.h>
#include <netinet/ip.h>
#include <pcap/sll.h>

#include "scenario/capture_link.h"
#include "scenario/frame.h"

#define TYPE_OFFSET (2 * (size_t)ETH_ALEN)
#define IPV6_VERSION 6

static void set_type(struct capture_frame *frame, uint16_t big_endian_type)
{
	memcpy(frame->bytes + TYPE_OFFSET, &big_endian_type, sizeof(big_endian_type));
}

static void read_ethernet(struct capture_frame *frame, const uint8_t *data)
{
	memcpy(frame->bytes, data, ETH_HLEN);
}

static void read_raw(struct capture_frame *frame, const uint8_t *data)
{
	if (*data >> 4 == IPVERSION)
		set_type(frame, htons(ETH_P_IP));
	else if (*data >> 4 == IPV6_VERSION)
		set_type(frame, htons(ETH_P_IPV6));
}

static enum capture_direction cooked_direction(uint16_t packet_type, uint16_t device_type)
{
	if (device_type == ARPHRD_LOOPBACK)
		return CAPTURE_LOOPBACK;
	return packet_type == LINUX_SLL_OUTGOING ? CAPTURE_OUTGOING : CAPTURE_RECEIVED;
}

/*
 * Reads a Linux cooked header of version 1, which has no interface index. Instead, the device
 * number is 1 for a frame with a VLAN tag and 0 for one without. That is enough to tell a VLAN's
 * lower device from the VLAN device itself.
 */
static void read_cooked(struct capture_frame *frame, const uint8_t *data)
{
	struct sll_header header;

	memcpy(&header, data, sizeof(header));
	set_type(frame, header.sll_protocol);
	frame->direction = cooked_direction(ntohs(header.sll_pkttype), ntohs(header.sll_hatype));
	frame->device = frame_layout_of(frame->bytes, ETH_HLEN).start > ETH_HLEN;
}

static void read_cooked2(struct capture_frame *frame, const uint8_t *data)
{
	struct sll2_header header;

	memcpy(&header, data, sizeof(header));
	set_type(frame, header.sll2_protocol);
	frame->direction = cooked_direction(header.sll2_pkttype, ntohs(header.sll2_hatype));
	frame->device = ntohl(header.sll2_if_index);
}

static const struct link_type {
	int number;
	uint32_t header_len;
	/* The callback may read header_len + 1 bytes of `data`. */
	void (*read_header)(struct capture_frame *frame, const uint8_t *data);
} link_types[] = {
	{ DLT_EN10MB, ETH_HLEN, read_ethernet },
	{ DLT_LINUX_SLL, SLL_HDR_LEN, read_cooked },
	{ DLT_LINUX_SLL2, SLL2_HDR_LEN, read_cooked2 },
	{ DLT_RAW, 0, read_raw },
	{ DLT_IPV4, 0, read_raw },
	{ DLT_IPV6, 0, read_raw },
};

static const struct link_type *find_link_type(int number)
{
	for (size_t i = 0; i < ARRAY_SIZE(link_types); i++)
		if (link_types[i].number == number)
			return &link_types[i];
	return NULL;
}

void capture_frame_make(struct capture_frame *frame, const struct capture_record *record)
{
	const struct link_type *link = find_link_type(record->link_type);
	const struct pcap_pkthdr *header = &record->header;

	frame->direction = CAPTURE_UNKNOWN;
	frame->device = 0;
	frame->header = (struct pcap_pkthdr){};
	if (link && header->caplen > link->header_len) {
		const uint32_t added = ETH_HLEN - link->header_len;

		frame->header.len = MAX(header->len, header->caplen) + added;
		frame->header.caplen = MIN(header->caplen + added, sizeof(frame->bytes));
		memset(frame->bytes, 0, ETH_HLEN);
		link->read_header(frame, record->data);
		memcpy(frame->bytes + ETH_HLEN, record->data + link->header_len,
		       frame->header.caplen - ETH_HLEN);
	}
	if (record->direction != CAPTURE_UNKNOWN && frame->direction != CAPTURE_LOOPBACK)
		frame->direction = record->direction;
}

static int check_size(const struct capture_frame *frame, const struct pcap_pkthdr *header,
		      struct srv6_error *err)
{
	if (header->caplen < header->len)
		return srv6_bad_input(
			err,
			"it is truncated: %u of its %u bytes were captured; capture with 'tcpdump -s 0'",
			header->caplen, header->len);
	if (!frame->header.len)
		return srv6_bad_input(err, "it is truncated: it has only %u bytes", header->caplen);
	if (frame->header.len > sizeof(frame->bytes))
		return srv6_bad_input(
			err,
			"it has %u bytes, and the limit is %zu; if offloads merged it, capture after 'ethtool -K DEVICE gro off tso off gso off'",
			frame->header.len, sizeof(frame->bytes));
	return 0;
}

static int check_packet(const uint8_t *bytes, size_t len, struct srv6_error *err)
{
	const struct frame_layout layout = frame_layout_of(bytes, len);

	if (len < layout.start)
		return srv6_bad_input(err, "it is truncated: it ends within its VLAN tag");
	if (layout.end > len)
		return srv6_bad_input(
			err, "it is truncated: its IP header counts %zu bytes, and it has %zu",
			layout.end - layout.start, len - layout.start);
	return 0;
}

int capture_frame_check(const struct capture_frame *frame, const struct capture_record *record,
			struct srv6_error *err)
{
	if (!find_link_type(record->link_type))
		return srv6_bad_input(
			err, "its link type is %s; expected Ethernet, raw IP or Linux cooked",
			pcap_datalink_val_to_description_or_dlt(record->link_type));
	if (check_size(frame, &record->header, err))
		return -1;
	return check_packet(frame->bytes, frame->header.len, err);
}
