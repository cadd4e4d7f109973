// SPDX-License-Identifier: GPL-2.0-only
/*
 * The table of untimed test packets (see cases.h). The packets that must be dropped are taken from
 * RFC 8754, section 4.3.1.1 and RFC 8986, section 4. A default route leads to the decoy device, so
 * that a packet which the kernel wrongly accepts comes out, and is not dropped by luck for lack of
 * a route.
 */
#include "scenario/cases.h"

#define KEYS_OF_CASES \
	(KEY_BIT(KEY_SEGS) | KEY_BIT(KEY_TUNSRC) | KEY_BIT(KEY_PATH) | KEY_BIT(KEY_CLONED))

static bool always(const struct spec *spec)
{
	return true;
}

static bool is_transit(const struct spec *spec)
{
	return spec->entry->packet.role == ROLE_TRANSIT;
}

static bool is_endpoint(const struct spec *spec)
{
	return spec->entry->packet.role != ROLE_SENDS_ON;
}

static bool unwraps(const struct spec *spec)
{
	return is_endpoint(spec) && !is_transit(spec);
}

static bool unwraps_both_families(const struct spec *spec)
{
	return spec->entry->packet.takes_both_families;
}

static bool unwraps_one_family(const struct spec *spec)
{
	return spec->entry->packet.role == ROLE_UNWRAPS_PACKET && !unwraps_both_families(spec);
}

/*
 * Returns true if the router checks the hop limit of the plain (inner) packet, and so must drop a
 * packet whose hop limit is 1. A headend does not check an IPv4 packet's TTL, because Linux
 * encapsulates the packet before it reaches that check.
 */
static bool counts_inner_hop(const struct spec *spec)
{
	const struct packet_recipe *recipe = &spec->entry->packet;

	if (recipe->role != ROLE_SENDS_ON)
		return recipe->role == ROLE_UNWRAPS_PACKET;
	if (spec->values[KEY_PATH] == PATH_LOCAL)
		return false;
	return !recipe->mode || spec->entry->family == AF_INET6;
}

/* All six values differ, so that a field which is copied from the wrong place is noticed. */
#define UNUSUAL .inner = { 23, 0xb9, 0xabcde }, .outer = { 37, 0x6e, 0x54321 }
#define SHAPE(...)                             \
	{                                      \
		.flow = CASE_FLOW, __VA_ARGS__ \
	}

const struct packet_case packet_cases[] = {
	{ "beside decoy routes", CASES_DECOYS, always, SHAPE() },

	{ "with a traffic class, a flow label and another hop limit", CASES_HEADERS, always,
	  SHAPE(UNUSUAL, .fills_container = true) },
	{ "with a hop limit of 2", CASES_HEADERS, always, SHAPE(.inner = { 2 }, .outer = { 2 }) },
	{ "with every bit set in its class, label and hop limit", CASES_HEADERS, always,
	  SHAPE(.inner = { 255, 0xff, 0xfffff }, .outer = { 255, 0xff, 0xfffff }) },
	{ "with four segments and a tag", CASES_HEADERS, is_endpoint,
	  SHAPE(UNUSUAL, .srh = SRH_LONG) },
	{ "with no SRH", CASES_HEADERS, unwraps, SHAPE(.srh = SRH_ABSENT) },
	{ "with a right HMAC", CASES_HEADERS, is_endpoint, SHAPE(.signature = SIGNATURE_RIGHT) },
	{ "that carries IPv4", CASES_HEADERS, unwraps_both_families,
	  SHAPE(UNUSUAL, .has_other_family = true) },

	{ "with a spent hop limit", CASES_DROPS, counts_inner_hop, SHAPE(.inner = { 1 }) },
	{ "with a spent hop limit", CASES_DROPS, is_transit, SHAPE(.outer = { 1 }) },
	{ "with no segments left", CASES_DROPS, is_transit, SHAPE(.srh = SRH_FINISHED) },
	{ "with no SRH", CASES_DROPS, is_transit, SHAPE(.srh = SRH_ABSENT) },
	{ "with more segments left than it has", CASES_DROPS, is_transit,
	  SHAPE(.srh = SRH_OVERRUN) },
	{ "with a segment still left", CASES_DROPS, unwraps, SHAPE(.srh = SRH_UNFINISHED) },
	{ "that carries the other IP version", CASES_DROPS, unwraps_one_family,
	  SHAPE(.has_other_family = true) },
	{ "with a wrong HMAC", CASES_DROPS, is_endpoint, SHAPE(.signature = SIGNATURE_FORGED) },
	{ "with the HMAC of an unknown key", CASES_DROPS, is_endpoint,
	  SHAPE(.signature = SIGNATURE_UNKNOWN_KEY) },
};
const size_t npacket_cases = ARRAY_SIZE(packet_cases);

struct spec cases_spec(const struct spec *spec)
{
	struct spec plain = *spec;

	for (int key = 0; key < NKEYS; key++)
		if (spec_takes(spec, key) && !(KEYS_OF_CASES & KEY_BIT(key)))
			plain.values[key] = key_table[key].standard;
	return plain;
}

void cases_add_decoys(const struct spec *spec, bool has_hmac, struct scenario *scenario)
{
	static const uint8_t decoy_mac[ETH_ALEN] = { 2, 0, 0, 0, 4, 2 };
	const char *key = has_hmac && is_endpoint(spec) ? HMAC_KEY_LINE : "";

	network_add_sink(&scenario->network, DECOY_DEV, decoy_mac);
	network_add_address(&scenario->network, DECOY_DEV, DECOY6 "/64");
	network_add_address(&scenario->network, DECOY_DEV, DECOY4 "/24");
	scenario->routes = pool_printf("%sroute add ::/0" VIA_DECOY6 "\n"
				       "route add 0.0.0.0/0" VIA_DECOY4 "\n%s%s",
				       scenario->routes, key, spec->entry->packet.decoys ?: "");
}
