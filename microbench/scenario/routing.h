/* SPDX-License-Identifier: GPL-2.0-only */
/* The routes of a packet scenario: its entry's one route, as the keys below multiply and move it. */
#ifndef SCENARIO_ROUTING_H
#define SCENARIO_ROUTING_H

#include "scenario/packet.h"
#include "scenario/scenario.h"

#define ROUTING_KEYS                                                                     \
	(KEY_BIT(KEY_ECMP) | KEY_BIT(KEY_NHID) | KEY_BIT(KEY_VRF) | KEY_BIT(KEY_RULES) | \
	 KEY_BIT(KEY_TABLE) | KEY_BIT(KEY_ROUTES))

/* In an entry's route, the place of the segments. */
#define SEGS_MARK "SEGS"

/* With so many flows for each path, a fair hash leaves a path unused less than once in 10^9. */
#define FLOWS_TO_FIND_A_PATH 32

/* Sets the routes and the table, and adds to the network. A small table may lower the flows. */
int routing_make(const struct spec *spec, const struct scenario_inputs *inputs,
		 struct scenario *scenario, struct srv6_error *err);
/* The first packet of a flow. It has the path of its prefix's length where that decides, or else 0. */
struct packet_shape routing_shape_of_flow(const struct scenario *scenario, uint32_t flow);
/* Which of the paths of ecmp= a frame shows that it took. 0 if it shows none. */
uint8_t routing_path_taken(const struct spec *spec, const uint8_t *frame, size_t len);

#endif
