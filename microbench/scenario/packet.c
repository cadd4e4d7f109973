// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds a packet's input frame and expected output frame from a spec and a packet_shape, using the
 * packet_recipe of the spec's catalogue entry.
 */
#include "scenario/packet.h"
#include "scenario/plain.h"

static void make_packet(const struct spec *spec, const struct packet_shape *shape, uint16_t vlan,
			struct packet *packet)
{
	int family = spec->entry->family;
	struct plain_packet plain;

	if (shape->has_other_family)
		family = family == AF_INET ? AF_INET6 : AF_INET;
	plain = plain_packet_of(family, spec->values[KEY_SIZE]);
	plain.transport = spec->values[KEY_PROTO];
	plain.values = shape->inner;
	plain.place = shape->place;
	plain.is_summed_by_kernel = spec->values[KEY_CSUM] == CSUM_PARTIAL && spec_train(spec) == 1;
	if (shape->source.family)
		plain.source = shape->source;
	if (shape->destination.family)
		plain.destination = shape->destination;
	else
		plain_packet_set_flow(&plain, shape->flow);

	packet->spec = spec;
	packet->shape = *shape;
	frame_begin_input(&packet->plain, spec, vlan, family);
	frame_put_plain(&packet->plain, &plain);
}

void packet_arriving(const struct spec *spec, const struct packet_shape *shape, struct frame *in)
{
	const struct packet_recipe *recipe = &spec->entry->packet;
	struct packet packet;

	make_packet(spec, shape, spec->values[KEY_VLAN], &packet);
	if (recipe->wrap)
		recipe->wrap(&packet, in);
	else
		*in = packet.plain;
}

void packet_leaving(const struct spec *spec, const struct packet_shape *shape, struct frame *out)
{
	/* With reorder_hdr on, the VLAN device removes the tag before the route sees the frame. */
	const uint16_t vlan_seen = spec->values[KEY_REORDER_HDR] ? 0 : spec->values[KEY_VLAN];
	struct packet packet;

	make_packet(spec, shape, vlan_seen, &packet);
	if (!packet_marks_path_by_segment(spec))
		packet.shape.path = 0;
	spec->entry->packet.expect(&packet, out);
	out->bytes[PATH_BYTE_OF_MAC] += shape->path - packet.shape.path;
}
