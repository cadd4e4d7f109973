/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Extra test packets, called cases, which check that the kernel really does a scenario's work. The
 * timed packet cannot show that: its traffic class and flow label are 0, its hop limit is the
 * default, and its router has only one output device. A case is another packet for the same route.
 * It is sent untimed, to a router that has an extra "decoy" device. Every wrong route leads to that
 * device, so a packet that takes a wrong route is noticed.
 */
#ifndef SCENARIO_CASES_H
#define SCENARIO_CASES_H

#include "scenario/packet.h"
#include "scenario/scenario.h"

enum case_group {
	CASES_DECOYS = 1 << 0, /* an ordinary packet must find the right route among several */
	CASES_HEADERS = 1 << 1, /* a packet with unusual headers must come out correctly */
	CASES_DROPS = 1 << 2, /* an invalid packet must be dropped */
	CASES_ALL = CASES_DECOYS | CASES_HEADERS | CASES_DROPS,
};

struct packet_case {
	const char *name; /* completes the words "a packet ..." in an error message */
	enum case_group group;
	bool (*applies)(const struct spec *spec);
	struct packet_shape shape;
};

extern const struct packet_case packet_cases[];
extern const size_t npacket_cases;

/* Returns a copy of `spec` in which each key that the cases do not depend on has its default. */
struct spec cases_spec(const struct spec *spec);
/*
 * Adds the decoy device and its routes to a scenario. The scenario must have been made from the
 * spec that cases_spec() returned. If `has_hmac` is true, an End scenario also gets the HMAC key.
 */
void cases_add_decoys(const struct spec *spec, bool has_hmac, struct scenario *scenario);

#endif
