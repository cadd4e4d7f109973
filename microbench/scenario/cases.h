/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The timed packet cannot tell work from its absence: its class and label are 0, its hop limit is
 * the default, and its router has one way out. A case is another packet for the same route, which
 * is sent untimed to a router that also has a decoy device.
 */
#ifndef SCENARIO_CASES_H
#define SCENARIO_CASES_H

#include "scenario/packet.h"
#include "scenario/scenario.h"

enum case_group {
	CASES_DECOYS = 1 << 0, /* an ordinary packet must find the right one of several routes */
	CASES_HEADERS = 1 << 1, /* an unusual one must come out right */
	CASES_DROPS = 1 << 2, /* a bad one must not come out */
	CASES_ALL = CASES_DECOYS | CASES_HEADERS | CASES_DROPS,
};

struct packet_case {
	const char *name; /* follows "a packet" */
	enum case_group group;
	bool (*applies)(const struct spec *spec);
	struct packet_shape shape;
};

extern const struct packet_case packet_cases[];
extern const size_t npacket_cases;

/* The spec that has the same cases, with the default of each key that they do not depend on. */
struct spec cases_spec(const struct spec *spec);
/* Turns the scenario of such a spec into that of its cases. */
void cases_add_decoys(const struct spec *spec, bool has_hmac, struct scenario *scenario);

#endif
