/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Describes one packet of a built-in scenario, and builds its frames. A "shape" says how a packet
 * differs from the default packet, which is the one that is timed. Packets of other shapes are sent
 * untimed. They catch a faulty kernel that happens to give the right output for the default packet.
 */
#ifndef SCENARIO_PACKET_H
#define SCENARIO_PACKET_H

#include "scenario/frame.h"

/* The SRH that a packet has when it arrives at an End behaviour. */
enum srh_shape {
	/* Two segments, with the router's SID in the position that the behaviour expects. */
	SRH_USUAL,
	SRH_LONG, /* four segments, and a value in the SRH's Tag field */
	SRH_ABSENT,
	SRH_FINISHED, /* Segments Left is 0 */
	SRH_UNFINISHED, /* Segments Left is 1 */
	SRH_OVERRUN, /* Segments Left is greater than the number of segments */
};

enum signature {
	SIGNATURE_NONE,
	SIGNATURE_RIGHT,
	SIGNATURE_FORGED,
	SIGNATURE_UNKNOWN_KEY,
};

/* How a packet differs from the scenario's default packet. A zeroed struct is the default. */
struct packet_shape {
	uint32_t flow;
	struct srv6_addr destination; /* replaces the flow's destination, unless its family is 0 */
	struct srv6_addr source; /* replaces the default source, unless its family is 0 */
	/* The packet's index among the GSO segments or the burst that it is part of. */
	uint32_t place;
	uint8_t path; /* the number of the path by which the packet must leave */
	struct header_values inner;
	/* The remaining members apply only to a packet that arrives in an SRv6 tunnel. */
	struct header_values outer;
	/*
	 * The last 16 bits of the next segment; unused if an IPv6 `destination` gives the whole
	 * segment.
	 */
	uint16_t next_host;
	bool has_other_family; /* the inner packet has the other IP version than the scenario's */
	bool fills_container; /* the destination is a full container of compressed SIDs */
	enum srh_shape srh;
	enum signature signature;
};

struct packet {
	const struct spec *spec;
	struct packet_shape shape;
	struct frame plain; /* the UDP or TCP frame before any tunnel is added */
};

/*
 * Returns true if each path of the scenario's route has its own first segment, as for a headend. An
 * output frame's first segment then shows which path the frame took. In all other scenarios, the
 * next hop's MAC address shows the path.
 */
static inline bool packet_marks_path_by_segment(const struct spec *spec)
{
	return spec->entry->packet.mode && !spec->entry->packet.wrap;
}

/*
 * These two functions build the frame for a shape: as the router receives it, and as it must leave
 * the router if it is forwarded.
 */
void packet_arriving(const struct spec *spec, const struct packet_shape *shape, struct frame *in);
void packet_leaving(const struct spec *spec, const struct packet_shape *shape, struct frame *out);

#endif
