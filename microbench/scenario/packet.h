/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One packet of a scenario. The timed packet has the usual shape. Others are sent untimed, to tell a
 * kernel that does the work from one that only gives the usual result.
 */
#ifndef SCENARIO_PACKET_H
#define SCENARIO_PACKET_H

#include "scenario/frame.h"

/* What SRH a packet has when it arrives at an End behaviour. */
enum srh_shape {
	SRH_USUAL, /* two segments, of which the router's is the one that the behaviour expects */
	SRH_LONG, /* four segments, and a tag */
	SRH_ABSENT,
	SRH_FINISHED, /* no segment is left */
	SRH_UNFINISHED, /* one is */
	SRH_OVERRUN, /* more are left than it has */
};

enum signature {
	SIGNATURE_NONE,
	SIGNATURE_RIGHT,
	SIGNATURE_FORGED,
	SIGNATURE_UNKNOWN_KEY,
};

/* All zeroes is the usual shape. */
struct packet_shape {
	uint32_t flow;
	struct srv6_addr destination; /* in place of the flow's, if it has a family */
	struct srv6_addr source; /* likewise */
	uint32_t place; /* in its train */
	uint8_t path; /* that it leaves by */
	struct header_values inner;
	/* The rest is for a packet that arrives in a tunnel. */
	struct header_values outer;
	uint16_t next_host; /* the last 16 bits of its next segment, unless that is `destination` */
	bool has_other_family; /* inside, than the scenario's */
	bool fills_container; /* of compressed SIDs */
	enum srh_shape srh;
	enum signature signature;
};

struct packet {
	const struct spec *spec;
	struct packet_shape shape;
	struct frame plain; /* its UDP or TCP, before any tunnel */
};

/* A headend's path shows in its first segment, and any other in the next hop's MAC address. */
static inline bool packet_marks_path_by_segment(const struct spec *spec)
{
	return spec->entry->packet.mode && !spec->entry->packet.wrap;
}

/* The frame of that shape as it reaches the router, and as it must leave if it is forwarded. */
void packet_arriving(const struct spec *spec, const struct packet_shape *shape, struct frame *in);
void packet_leaving(const struct spec *spec, const struct packet_shape *shape, struct frame *out);

#endif
