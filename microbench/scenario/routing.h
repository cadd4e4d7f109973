/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Builds the routes of a packet scenario. Its catalogue entry has one route. The keys in
 * ROUTING_KEYS give that route several paths, copy it for many prefixes, or move it to another
 * table.
 */
#ifndef SCENARIO_ROUTING_H
#define SCENARIO_ROUTING_H

#include "scenario/packet.h"
#include "scenario/scenario.h"

#define ROUTING_KEYS                                                                     \
	(KEY_BIT(KEY_ECMP) | KEY_BIT(KEY_NHID) | KEY_BIT(KEY_VRF) | KEY_BIT(KEY_RULES) | \
	 KEY_BIT(KEY_TABLE) | KEY_BIT(KEY_ROUTES))

/* The placeholder for the segment list in a catalogue entry's route. */
#define SEGS_MARK "SEGS"

/*
 * If a multipath route gets at least this many flows for each of its paths, the chance that a
 * uniform hash leaves some path unused is below one in 10^9.
 */
#define FLOWS_TO_FIND_A_PATH 32

/*
 * Sets the scenario's routes and routing table, and adds what they need to its network. Lowers
 * scenario->flows if the table has too few addresses for that many flows.
 */
int routing_make(const struct spec *spec, const struct scenario_inputs *inputs,
		 struct scenario *scenario, struct srv6_error *err);
/*
 * Returns the shape of a flow's first packet. If the scenario has `spreads_gateways`, the shape's
 * path is the length of the prefix that the destination matches. Otherwise it is 0.
 */
struct packet_shape routing_shape_of_flow(const struct scenario *scenario, uint32_t flow);
/*
 * Returns the number of the ecmp= path that an output frame took, or 0 if the frame does not show a
 * valid one.
 */
uint8_t routing_path_taken(const struct spec *spec, const uint8_t *frame, size_t len);

#endif
