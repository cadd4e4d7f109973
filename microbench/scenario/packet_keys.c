// SPDX-License-Identifier: GPL-2.0-only
/*
 * Checks the keys of a packet scenario. A combination that the kernel or our module would reject is
 * rejected here, before any guest boots.
 */
#include <srv6/seg6.h>

#include "scenario/endpoint.h"
#include "scenario/packet_keys.h"
#include "scenario/plain.h"
#include "scenario/routing.h"

#define TABLE_FLOWS 30000

/* Pairs of keys that conflict: `key` and `other` cannot both have a non-zero value. */
static const struct clash {
	enum key key, other;
	const char *why;
} clashes[] = {
	{ KEY_VRF, KEY_PATH, "a packet of this host's own would need a socket in the VRF" },
	{ KEY_VRF, KEY_VLAN, "the VLAN's device would be outside the VRF" },
	{ KEY_VRF, KEY_RULES, "the VRF's own rule would match in place of the last policy rule" },
	{ KEY_GSO, KEY_VLAN, "the safety check for tagged frames covers only single packets" },
	{ KEY_BURST, KEY_VLAN, "the safety check for tagged frames covers only single packets" },
	{ KEY_BURST, KEY_PATH, "a burst consists of received packets" },
	{ KEY_BURST, KEY_CLONED, "GRO comes before any clone" },
	{ KEY_BURST, KEY_DST_CACHE, "only its first packet would find the cache cold" },
	{ KEY_BURST, KEY_GSO, "a burst of proto=tcp becomes a GSO packet by itself" },
};

static void set_default(struct spec *spec, enum key key, uint32_t value)
{
	if (!spec_is_given(spec, key))
		spec->values[key] = value;
}

static void set_dependent_defaults(struct spec *spec)
{
	if (spec_is_given(spec, KEY_ROUTES))
		set_default(spec, KEY_TABLE, true);
	if (spec->values[KEY_TABLE])
		set_default(spec, KEY_FLOWS, TABLE_FLOWS);
	else if (spec->values[KEY_ECMP] > 1)
		set_default(spec, KEY_FLOWS, FLOWS_TO_FIND_A_PATH * MAX_ECMP_PATHS);
}

int packet_keys_complete_buffer(struct spec *spec, struct srv6_error *err)
{
	if (spec->values[KEY_GSO] && spec_takes(spec, KEY_CSUM))
		set_default(spec, KEY_CSUM, CSUM_PARTIAL);
	for (const struct clash *row = clashes; row < clashes + ARRAY_SIZE(clashes); row++)
		if (spec->values[row->key] && spec->values[row->other])
			return srv6_bad_input(err, "%s= cannot go with %s=%s: %s",
					      key_table[row->key].name, key_table[row->other].name,
					      spec_value_text(spec, row->other), row->why);
	if (spec->values[KEY_CPUS] > 1 && spec->values[KEY_FREE_CPU] == FREE_CPU_OTHER)
		return srv6_bad_input(
			err, "cpus= cannot go with free_cpu=other: each CPU makes its own packets");
	if (spec->values[KEY_GSO] && spec_takes(spec, KEY_CSUM) &&
	    spec->values[KEY_CSUM] != CSUM_PARTIAL)
		return srv6_bad_input(err, "a GSO packet has csum=partial");
	return 0;
}

static int check_table(const struct spec *spec, struct srv6_error *err)
{
	if (spec->values[KEY_TABLE] && spec->values[KEY_DST_CACHE] == CACHE_COLD)
		return srv6_bad_input(
			err, "dst_cache=cold would walk the whole table before each packet");
	if (!spec->values[KEY_TABLE] && spec_is_given(spec, KEY_ROUTES))
		return srv6_bad_input(err, "routes= needs table=on");
	return 0;
}

static int check_transport(const struct spec *spec, struct srv6_error *err)
{
	const size_t headers = plain_headers_size(spec->entry->family, spec->values[KEY_PROTO]);
	const size_t size = spec->values[KEY_SIZE], segments = spec->values[KEY_GSO];

	if (size < headers)
		return srv6_bad_input(err, "size must be at least %zu, to hold the headers",
				      headers);
	if (spec->values[KEY_CSUM] == CSUM_COMPLETE && spec->values[KEY_PATH] == PATH_LOCAL)
		return srv6_bad_input(err,
				      "csum=complete is for a received packet, not path=local");
	if (!segments)
		return 0;
	if (size == headers)
		return srv6_bad_input(err, "gso= needs a payload, so a size above %zu", headers);
	if (headers + segments * (size - headers) > SRV6BENCH_MAX_GSO_BYTES)
		return srv6_bad_input(err, "at this size, gso must be at most %zu",
				      (SRV6BENCH_MAX_GSO_BYTES - headers) / (size - headers));
	return 0;
}

static int check_mode(const struct spec *spec, struct srv6_error *err)
{
	const struct packet_recipe *recipe = &spec->entry->packet;
	const struct srv6_mode *mode = srv6_mode_find(recipe->mode, false, err);
	const uint32_t segments = spec->values[KEY_SEGS];

	if (mode->inserts && segments == SRV6_MAX_SEGMENTS)
		return srv6_bad_input(
			err,
			"segs must be at most %d: the packet's destination takes one place in the SRH",
			SRV6_MAX_SEGMENTS - 1);
	if (recipe->signs && segments > HMAC_MAX_SEGMENTS)
		return srv6_bad_input(err, "segs must be at most %d: the kernel cannot sign more",
				      HMAC_MAX_SEGMENTS);
	if (mode->l2 && spec->values[KEY_PATH] == PATH_LOCAL)
		return srv6_bad_input(
			err,
			"path=local means nothing here: a local packet has no Ethernet header to carry");
	return 0;
}

static int check_vlan(const struct spec *spec, struct srv6_error *err)
{
	if (spec->values[KEY_PATH] == PATH_LOCAL)
		return srv6_bad_input(
			err, "vlan= is for a received frame, so it cannot go with path=local");
	if (spec->values[KEY_HEADROOM] < ETH_HLEN + VLAN_TAG_BYTES)
		return srv6_bad_input(err,
				      "headroom must be at least %d, to hold the tagged header",
				      ETH_HLEN + VLAN_TAG_BYTES);
	return 0;
}

int packet_keys_complete(struct spec *spec, struct srv6_error *err)
{
	const struct packet_recipe *recipe = &spec->entry->packet;

	set_dependent_defaults(spec);
	if (recipe->mode && check_mode(spec, err))
		return -1;
	if (recipe->wrap && spec->values[KEY_SIZE] > MAX_WRAPPED_BYTES)
		return srv6_bad_input(err, "size is the inner packet's, and must be at most %d",
				      MAX_WRAPPED_BYTES);
	if (recipe->wrap && spec->values[KEY_BURST] &&
	    (spec->values[KEY_FLOWS] > 1 || spec->values[KEY_TABLE]))
		return srv6_bad_input(
			err,
			"burst= of an End scenario has one flow, so it cannot go with flows=, ecmp= or table=");
	if (packet_keys_complete_buffer(spec, err) || check_table(spec, err) ||
	    check_transport(spec, err))
		return -1;
	if (spec->values[KEY_VLAN])
		return check_vlan(spec, err);
	if (spec_is_given(spec, KEY_REORDER_HDR))
		return srv6_bad_input(err, "reorder_hdr= needs vlan=");
	return 0;
}
