// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fuzzes the parsers of packets from the network: the one with which ping and trace read a reply,
 * and the one with which `doctor --live` reads a dropped packet.
 */
#include <srv6/oam.h>

#include "fuzz.h"

static void check_layers(const struct srv6_packet *packet, const uint8_t *data, size_t size)
{
	for (const struct srv6_layer *layer = packet->layers; layer <= srv6_packet_inner(packet);
	     layer++) {
		require(layer->offset < size && layer->src.family == layer->dst.family);
		require(!layer->srh ||
			(layer->srh > layer->offset && layer->srh + SRV6_SRH_BYTES <= size));
	}
	require(!packet->payload_len || packet->payload + packet->payload_len == data + size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct srv6_answer answer;
	struct srv6_packet packet;
	char text[SRV6_ADDR_TEXT];

	if (srv6_packet_read(data, size, &packet)) {
		check_layers(&packet, data, size);
		require(!srv6_packet_is_doomed_probe(&packet) || memmem(data, size, "srv6ctl!", 8));
	}
	if (!srv6_answer_read(data, size, &answer))
		return 0;
	require(answer.kind != SRV6_ANSWER_NONE && srv6_answer_words[answer.kind].name);
	require(srv6_addr_format(&answer.from, text));
	require(answer.segment.family != AF_INET && (answer.segment.family || !answer.has_srh));
	return 0;
}
