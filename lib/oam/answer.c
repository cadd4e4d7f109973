// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parses the answers to probes, which are echo replies and ICMP errors. They come from the network,
 * so nothing in them is trusted.
 */
#include <netinet/icmp6.h>
#include <netinet/ip_icmp.h>

#include "prober.h"

#define ANY_CODE (-1)
#define ICMP6_POLICY_FAILED 5
#define ICMP6_REJECT_ROUTE 6

const struct srv6_answer_words srv6_answer_words[] = {
	[SRV6_ANSWER_NONE] = { "none", "*", "no answer" },
	[SRV6_ANSWER_REPLY] = { "reply", NULL, "echo reply" },
	[SRV6_ANSWER_EXPIRED] = { "time-exceeded", NULL, "hop limit exceeded" },
	[SRV6_ANSWER_TOO_BIG] = { "too-big", "!F", "packet too big" },
	[SRV6_ANSWER_NO_ROUTE] = { "no-route", "!N", "no route" },
	[SRV6_ANSWER_NO_NEIGHBOUR] = { "host-unreachable", "!H", "address unreachable" },
	[SRV6_ANSWER_PROHIBITED] = { "prohibited", "!X", "administratively prohibited" },
	[SRV6_ANSWER_NOT_UNDERSTOOD] = { "parameter-problem", "!P", "parameter problem" },
	[SRV6_ANSWER_OTHER_ERROR] = { "error", "!E", "destination unreachable" },
};

/*
 * Maps an ICMP type and code to a kind of answer. The first row that matches is used. "Port
 * unreachable" counts as prohibited: an echo request has no port, so only a firewall sends that
 * error.
 */
static const struct message {
	uint8_t family, type;
	int code;
	enum srv6_answer_kind kind;
} messages[] = {
	{ AF_INET, ICMP_ECHOREPLY, ANY_CODE, SRV6_ANSWER_REPLY },
	{ AF_INET, ICMP_TIME_EXCEEDED, ICMP_EXC_TTL, SRV6_ANSWER_EXPIRED },
	{ AF_INET, ICMP_PARAMETERPROB, ANY_CODE, SRV6_ANSWER_NOT_UNDERSTOOD },
	{ AF_INET, ICMP_DEST_UNREACH, ICMP_NET_UNREACH, SRV6_ANSWER_NO_ROUTE },
	{ AF_INET, ICMP_DEST_UNREACH, ICMP_HOST_UNREACH, SRV6_ANSWER_NO_NEIGHBOUR },
	{ AF_INET, ICMP_DEST_UNREACH, ICMP_FRAG_NEEDED, SRV6_ANSWER_TOO_BIG },
	{ AF_INET, ICMP_DEST_UNREACH, ICMP_PORT_UNREACH, SRV6_ANSWER_PROHIBITED },
	{ AF_INET, ICMP_DEST_UNREACH, ICMP_NET_ANO, SRV6_ANSWER_PROHIBITED },
	{ AF_INET, ICMP_DEST_UNREACH, ICMP_HOST_ANO, SRV6_ANSWER_PROHIBITED },
	{ AF_INET, ICMP_DEST_UNREACH, ICMP_PKT_FILTERED, SRV6_ANSWER_PROHIBITED },
	{ AF_INET, ICMP_DEST_UNREACH, ANY_CODE, SRV6_ANSWER_OTHER_ERROR },
	{ AF_INET6, ICMP6_ECHO_REPLY, ANY_CODE, SRV6_ANSWER_REPLY },
	{ AF_INET6, ICMP6_TIME_EXCEEDED, ICMP6_TIME_EXCEED_TRANSIT, SRV6_ANSWER_EXPIRED },
	{ AF_INET6, ICMP6_PACKET_TOO_BIG, ANY_CODE, SRV6_ANSWER_TOO_BIG },
	{ AF_INET6, ICMP6_PARAM_PROB, ANY_CODE, SRV6_ANSWER_NOT_UNDERSTOOD },
	{ AF_INET6, ICMP6_DST_UNREACH, ICMP6_DST_UNREACH_NOROUTE, SRV6_ANSWER_NO_ROUTE },
	{ AF_INET6, ICMP6_DST_UNREACH, ICMP6_REJECT_ROUTE, SRV6_ANSWER_NO_ROUTE },
	{ AF_INET6, ICMP6_DST_UNREACH, ICMP6_DST_UNREACH_ADDR, SRV6_ANSWER_NO_NEIGHBOUR },
	{ AF_INET6, ICMP6_DST_UNREACH, ICMP6_DST_UNREACH_ADMIN, SRV6_ANSWER_PROHIBITED },
	{ AF_INET6, ICMP6_DST_UNREACH, ICMP6_DST_UNREACH_NOPORT, SRV6_ANSWER_PROHIBITED },
	{ AF_INET6, ICMP6_DST_UNREACH, ICMP6_POLICY_FAILED, SRV6_ANSWER_PROHIBITED },
	{ AF_INET6, ICMP6_DST_UNREACH, ANY_CODE, SRV6_ANSWER_OTHER_ERROR },
};

/* Returns the packet's ICMP message, or NULL if it has none or the ICMP header is cut off. */
static const uint8_t *icmp_of(const struct srv6_packet *packet)
{
	const struct srv6_layer *inner = srv6_packet_inner(packet);

	if (inner->protocol != srv6_icmp_protocol(inner->dst.family) ||
	    packet->payload_len < ICMP_HEADER_BYTES)
		return NULL;
	return packet->payload;
}

bool packet_is_request(const struct srv6_packet *packet, uint16_t *id, uint16_t *sequence)
{
	const uint8_t *icmp = icmp_of(packet);

	if (!icmp ||
	    icmp[0] != (srv6_packet_inner(packet)->dst.family == AF_INET ? ICMP_ECHO :
									   ICMP6_ECHO_REQUEST))
		return false;
	*id = srv6_get16(icmp + 4);
	*sequence = srv6_get16(icmp + 6);
	return true;
}

static enum srv6_answer_kind kind_of(const struct srv6_answer *answer)
{
	for (const struct message *row = messages; row < messages + ARRAY_SIZE(messages); row++)
		if (row->family == answer->from.family && row->type == answer->type &&
		    (row->code == ANY_CODE || row->code == answer->code))
			return row->kind;
	return SRV6_ANSWER_NONE;
}

static bool read_quotation(const uint8_t *bytes, size_t len, struct srv6_answer *answer)
{
	struct srv6_packet quoted;

	if (!srv6_packet_read(bytes, len, &quoted))
		return false;
	if (!packet_is_request(&quoted, &answer->id, &answer->sequence) &&
	    !srv6_packet_is_tunnelled(&quoted))
		return false;
	answer->quoted_source = quoted.layers->src;
	answer->quoted_size = quoted.layers->size;
	if (srv6_packet_is_tunnelled(&quoted))
		answer->segment = quoted.layers->dst;
	answer->has_srh = quoted.layers->srh != 0;
	answer->segments_left = quoted.layers->segments_left;
	return true;
}

bool srv6_answer_read(const uint8_t *bytes, size_t len, struct srv6_answer *answer)
{
	struct srv6_packet packet;
	const uint8_t *icmp = srv6_packet_read(bytes, len, &packet) ? icmp_of(&packet) : NULL;

	if (!icmp)
		return false;
	*answer = (struct srv6_answer){
		.from = srv6_packet_inner(&packet)->src,
		.hop_limit = srv6_packet_inner(&packet)->hop_limit,
		.type = icmp[0],
		.code = icmp[1],
	};
	if (srv6_packet_is_tunnelled(&packet))
		answer->return_sid = packet.layers->dst;
	answer->kind = kind_of(answer);
	if (answer->kind == SRV6_ANSWER_REPLY) {
		answer->id = srv6_get16(icmp + 4);
		answer->sequence = srv6_get16(icmp + 6);
		return true;
	}
	if (answer->kind == SRV6_ANSWER_TOO_BIG)
		answer->mtu = answer->from.family == AF_INET ? srv6_get16(icmp + 6) :
							       srv6_get32(icmp + 4);
	return answer->kind != SRV6_ANSWER_NONE &&
	       read_quotation(icmp + ICMP_HEADER_BYTES, packet.payload_len - ICMP_HEADER_BYTES,
			      answer);
}
