// SPDX-License-Identifier: GPL-2.0-only
/*
 * The catalogue of packet scenarios. Each has the router of topology.h, one route, an input frame,
 * and the frame that the router must turn it into.
 */
#include "base/pool.h"
#include "scenario/endpoint.h"
#include "scenario/headend.h"
#include "scenario/packet_keys.h"
#include "scenario/routing.h"

#define BUFFER_KEYS                                                                                \
	(KEY_BIT(KEY_HEADROOM) | KEY_BIT(KEY_SIZE) | KEY_BIT(KEY_CLONED) | KEY_BIT(KEY_FREE_CPU) | \
	 KEY_BIT(KEY_PROTO) | KEY_BIT(KEY_CSUM) | KEY_BIT(KEY_BURST) | KEY_BIT(KEY_CPUS))
#define FORWARD_KEYS                                                                 \
	(BUFFER_KEYS | ROUTING_KEYS | KEY_BIT(KEY_VLAN) | KEY_BIT(KEY_REORDER_HDR) | \
	 KEY_BIT(KEY_PATH) | KEY_BIT(KEY_FLOWS) | KEY_BIT(KEY_GSO))
#define END_KEYS                                                                      \
	(BUFFER_KEYS | KEY_BIT(KEY_FLOWS) | KEY_BIT(KEY_RULES) | KEY_BIT(KEY_TABLE) | \
	 KEY_BIT(KEY_ROUTES))
#define INLINE_KEYS (FORWARD_KEYS | KEY_BIT(KEY_SEGS) | KEY_BIT(KEY_DST_CACHE))
#define ENCAP_KEYS (INLINE_KEYS | KEY_BIT(KEY_TUNSRC))

#define PLAIN4 DESTINATION_NET4 " via " NEXT_HOP4 " dev " OUT_DEV
#define PLAIN6 DESTINATION_NET6 " via " NEXT_HOP6 " dev " OUT_DEV
#define IN_TABLE " table " SID_TABLE
#define SEG6(net, mode) net " encap seg6 mode " mode " segs " SEGS_MARK " dev " OUT_DEV

#define SEG6_LOCAL(action) SID "/48 encap seg6local action " action
#define TAKES_TABLE .table = { SHAPE_VIEW, .takes_file = true }
#define MAIN_DECOY "route add f1::/128" VIA_DECOY6 "\n"

/* These macros initialise a catalogue entry from its `family` member on. */
#define ENCAP6(mode, first_version)                                      \
	AF_INET6, ENCAP_KEYS, SEG6(DESTINATION_NET6, mode), TAKES_TABLE, \
		.baseline = "forward6",                                  \
		.packet = { expect_encapsulated, NULL, mode, .since = (first_version) }
#define END(family, more_keys, action)                                                   \
	family, END_KEYS | (more_keys), SEG6_LOCAL(action) " dev " OUT_DEV, TAKES_TABLE, \
		.baseline = "forward6"
#define END4(action) END(AF_INET, KEY_BIT(KEY_ECMP), action)
#define END6(action) END6_WITH(0, action)
#define END6_WITH(more_keys, action) END(AF_INET6, KEY_BIT(KEY_ECMP) | (more_keys), action)
/* These macros initialise the first members of a struct packet_recipe. */
#define ADVANCES expect_advanced, wrap_in_transit, .role = ROLE_TRANSIT
#define UNWRAPS expect_forwarded, wrap_packet, .role = ROLE_UNWRAPS_PACKET
/* These macros describe an End behaviour's route look-up; see `onward` in struct packet_recipe. */
#define BY_PACKET(prefix) .onward = (prefix)
#define BY_TABLE(prefix) .onward = (prefix), .looks_in_table = true
#define BY_FIXED(prefix) .onward = (prefix), .has_fixed_lookup = true

static const struct catalogue_entry entries[] = {
	{ "forward4", "plain IPv4 forwarding", AF_INET, FORWARD_KEYS, PLAIN4, TAKES_TABLE,
	  .packet = { expect_forwarded } },
	{ "forward6", "plain IPv6 forwarding", AF_INET6, FORWARD_KEYS, PLAIN6, TAKES_TABLE,
	  .packet = { expect_forwarded } },
	{ "encap", "H.Encaps of IPv6", ENCAP6("encap", NULL) },
	{ "encap4", "H.Encaps of IPv4", AF_INET, ENCAP_KEYS, SEG6(DESTINATION_NET4, "encap"),
	  TAKES_TABLE, .baseline = "forward4", .packet = { expect_encapsulated, .mode = "encap" } },
	{ "encap.red", "H.Encaps.Red of IPv6", ENCAP6("encap.red", "6.0") },
	{ "inline", "H.Insert: an SRH put into IPv6", AF_INET6, INLINE_KEYS,
	  SEG6(DESTINATION_NET6, "inline"), TAKES_TABLE, .baseline = "forward6",
	  .packet = { expect_inserted, .mode = "inline" } },
	{ "l2encap", "H.Encaps.L2 of an IPv6 frame", ENCAP6("l2encap", NULL) },
	{ "l2encap.red", "H.Encaps.L2.Red of an IPv6 frame", ENCAP6("l2encap.red", "6.0") },
	{ "encap.hmac", "H.Encaps of IPv6, signed with HMAC-SHA256", AF_INET6, ENCAP_KEYS,
	  DESTINATION_NET6 " encap seg6 mode encap segs " SEGS_MARK
			   " hmac " TEXT_OF(HMAC_KEY) " dev " OUT_DEV,
	  TAKES_TABLE, .baseline = "forward6",
	  .packet = { expect_encapsulated, .mode = "encap", .signs = true, .needs = HMAC_KEY_LINE,
		      .option = HMAC_OPTION } },
	{ "End", "on to the next segment", END6_WITH(KEY_BIT(KEY_PSP), "End"),
	  .packet = { ADVANCES, BY_PACKET(SEGMENT_NET) } },
	{ "End.X", "on to the next segment, through a given neighbour",
	  END6("End.X nh6 " NEXT_HOP6),
	  .packet = { ADVANCES, BY_FIXED(NEXT_HOP6), .decoys = MAIN_DECOY } },
	{ "End.T", "on to the next segment, by a given table", END6("End.T" IN_TABLE),
	  .packet = { ADVANCES, BY_TABLE(SEGMENT_NET), .decoys = MAIN_DECOY,
		      .option = "CONFIG_IPV6_MULTIPLE_TABLES" } },
	{ "End.next-csid", "on to the next compressed SID, with no SRH",
	  END6("End flavors next-csid"),
	  .packet = { expect_shifted, wrap_in_container, .role = ROLE_TRANSIT,
		      BY_FIXED(SEGMENT_NET), .since = "6.1" } },
	{ "End.DX2", "decapsulation of a frame, to a given device",
	  END(AF_INET6, 0, "End.DX2 oif " OUT_DEV),
	  .packet = { expect_inner_frame, wrap_frame, .role = ROLE_UNWRAPS_FRAME, BY_FIXED(NULL),
		      .decoys = "route add " SEG6_LOCAL("End.DX2 oif " OUT_DEV) " dev " DECOY_DEV
										" metric 1\n" } },
	/*
	 * Linux uses nh4 only to find a route. If that route has no gateway, Linux looks for the
	 * neighbour entry of the inner packet's destination, and not for that of nh4.
	 */
	{ "End.DX4", "decapsulation of IPv4, to a given next hop",
	  END4("End.DX4 nh4 " DESTINATION4),
	  .packet = { UNWRAPS, BY_FIXED(DESTINATION_NET4),
		      .decoys = "route add " CASE_DESTINATION4 VIA_DECOY4 "\n" } },
	{ "End.DX6", "decapsulation of IPv6, to a given next hop", END6("End.DX6 nh6 " NEXT_HOP6),
	  .packet = { UNWRAPS, BY_FIXED(NEXT_HOP6) } },
	{ "End.DT4", "decapsulation of IPv4, into a VRF", END4("End.DT4 vrftable " SID_TABLE),
	  .packet = { UNWRAPS, BY_TABLE(DESTINATION_NET4), .needs = VRF_LINE,
		      .option = "CONFIG_NET_VRF", .since = "5.11" } },
	{ "End.DT6", "decapsulation of IPv6, into a table", END6("End.DT6" IN_TABLE),
	  .packet = { UNWRAPS, BY_TABLE(DESTINATION_NET6),

		      .option = "CONFIG_IPV6_MULTIPLE_TABLES" } },
	{ "End.DT46", "decapsulation of IPv6 or IPv4, into a VRF; IPv6 is timed",
	  END6("End.DT46 vrftable " SID_TABLE),
	  .packet = { UNWRAPS, BY_TABLE(DESTINATION_NET6), .takes_both_families = true,
		      .needs = VRF_LINE "route add " PLAIN4 IN_TABLE "\n",
		      .option = "CONFIG_NET_VRF", .since = "5.14" } },
	{ "End.B6", "another SRH put into a tunnel",
	  END6_WITH(KEY_BIT(KEY_SEGS), "End.B6 srh segs " SEGS_MARK),
	  .packet = { expect_bound_inline, wrap_in_transit, "inline", .role = ROLE_TRANSIT,
		      BY_FIXED(SEGMENT_NET) } },
	{ "End.B6.Encaps", "on to the next segment, through another tunnel",
	  END6_WITH(KEY_BIT(KEY_SEGS) | KEY_BIT(KEY_TUNSRC), "End.B6.Encaps srh segs " SEGS_MARK),
	  .packet = { expect_bound, wrap_in_transit, "encap", .role = ROLE_TRANSIT,
		      BY_FIXED(SEGMENT_NET) } },
};

/*
 * The entry that replaces End when psp=on. It is not in the list above because it needs Linux 6.3,
 * and every listed scenario runs on Linux 6.1.
 */
static const struct catalogue_entry end_psp = {
	"End", "on to the last segment, with the SRH taken off",
	END6_WITH(KEY_BIT(KEY_PSP), "End flavors psp"),
	.packet = { expect_popped, wrap_in_transit, .role = ROLE_TRANSIT, BY_PACKET(SEGMENT_NET),
		    .since = "6.3" }
};

static int complete(struct spec *spec, struct srv6_error *err)
{
	if (spec->values[KEY_PSP])
		spec->entry = &end_psp;
	return packet_keys_complete(spec, err);
}

static const char *make_settings(const struct spec *spec)
{
	const char *tunsrc = spec->values[KEY_TUNSRC] ? "tunsrc set " TUNSRC "\n" : "";

	if (!spec->values[KEY_VLAN])
		return tunsrc;
	return pool_printf("%svlan add " VLAN_DEV " link " IN_DEV " id %u reorder_hdr %s up\n",
			   tunsrc, spec->values[KEY_VLAN], spec_value_text(spec, KEY_REORDER_HDR));
}

static void add_requirements(const struct spec *spec, struct requirements *requirements)
{
	const struct packet_recipe *recipe = &spec->entry->packet;

	if (recipe->mode || recipe->wrap)
		*list_append(&requirements->options) = "CONFIG_IPV6_SEG6_LWTUNNEL";
	if (recipe->option)
		*list_append(&requirements->options) = recipe->option;
	if (spec->values[KEY_VLAN])
		*list_append(&requirements->options) = "CONFIG_VLAN_8021Q";
	requirements->since = recipe->since;
}

/*
 * Builds a separate frame for each flow of an End scenario. The kernel module makes flows by
 * incrementing the outer destination address, which does not work here, because that address must
 * remain the router's SID.
 */
static int list_frames(const struct spec *spec, struct scenario *scenario, struct srv6_error *err)
{
	for (uint32_t flow = 0; flow < scenario->flows; flow++) {
		const struct packet_shape shape = routing_shape_of_flow(scenario, flow);
		struct frame frame;

		packet_arriving(spec, &shape, &frame);
		if (frame_list_copy(&scenario->tunnels, frame.bytes, frame.len,
				    (struct frame_origin){}, err) ||
		    frame_list_check_limits(&scenario->tunnels, err))
			return srv6_context(err, "%s", spec->name);
	}
	return 0;
}

static int make(const struct spec *spec, const struct scenario_inputs *inputs,
		struct scenario *scenario, struct srv6_error *err)
{
	const struct packet_shape first_flow = {};
	struct packet_shape last;

	add_requirements(spec, &scenario->requirements);
	network_add_router(&scenario->network, spec->macs);
	scenario->settings = make_settings(spec);
	scenario->flows = spec->values[KEY_FLOWS] ?: 1;
	if (routing_make(spec, inputs, scenario, err))
		return -1;

	packet_arriving(spec, &first_flow, &scenario->frame);
	last = routing_shape_of_flow(scenario, scenario->flows - 1);
	packet_leaving(spec, &last, &scenario->expected);
	if (spec->entry->packet.wrap && (scenario->flows > 1 || scenario->draw.count))
		return list_frames(spec, scenario, err);
	return 0;
}

const struct catalogue packet_catalogue = { entries, ARRAY_SIZE(entries), complete, make };
