// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds the routes of a packet scenario. An output frame always shows which path it took, so that
 * a kernel which takes the wrong path is detected. Each plain path has its own neighbour, with its
 * own MAC address, and each encapsulating path has its own first segment.
 */
#include <arpa/inet.h>

#include <srv6/seg6.h>

#include "base/progress.h"
#include "scenario/routing.h"

#define GROUP_ID 100
/*
 * A prefix of the table may equal one of the router's connected networks. This metric lets both
 * routes exist.
 */
#define TABLE_ROUTE_WORDS " metric 1024 proto static"
/*
 * Covers the router's own IPv4 networks. Destinations in it are not used, because the connected
 * routes would match them instead of the table's routes. The router's IPv6 networks lie outside the
 * global unicast range, so they need no such exception.
 */
#define OWN_NETWORKS4 "198.18.0.0/22"

static uint32_t count_paths(const struct spec *spec)
{
	return spec->values[KEY_ECMP] ?: 1;
}

static const char *family_flag(const struct spec *spec)
{
	return spec->entry->family == AF_INET ? "-4" : "-6";
}

/*
 * Returns the words that put a route in SID_TABLE, if vrf= or rules= is set. The main table then
 * lacks the route, so a kernel that ignores the VRF or the rules drops every packet.
 */
static const char *table_words(const struct spec *spec)
{
	return spec->values[KEY_VRF] || spec->values[KEY_RULES] ? " table " SID_TABLE : "";
}

/* Returns the words that select the routing table for the routes that ecmp= and table= create. */
static const char *onward_table_words(const struct spec *spec)
{
	return spec->entry->packet.looks_in_table ? " table " SID_TABLE : table_words(spec);
}

static const char *with_segments(const struct spec *spec, const char *words, uint8_t path)
{
	const char *mark = strstr(words, SEGS_MARK);
	char segments[SRV6_MAX_SEGMENTS * INET6_ADDRSTRLEN] = "";

	if (!mark)
		return words;
	for (unsigned int i = 0; i < spec->values[KEY_SEGS]; i++) {
		const struct in6_addr segment = topology_segment_of_path(i, path);
		char address[INET6_ADDRSTRLEN];

		inet_ntop(AF_INET6, &segment, address, sizeof(address));
		srv6_append(segments, sizeof(segments), "%s%s", i ? "," : "", address);
	}
	return pool_printf("%.*s%s%s", (int)(mark - words), words, segments,
			   mark + strlen(SEGS_MARK));
}

/* Returns the catalogue entry's route without its prefix, and with the segments filled in. */
static const char *entry_path(const struct spec *spec, uint8_t path)
{
	return with_segments(spec, strchr(spec->entry->route, ' '), path);
}

/*
 * Returns the words for path number `path`, with a gateway of its own. An encapsulating path does
 * not use the gateway, but still needs one, since the kernel rejects an IPv6 multipath route if a
 * path has no gateway.
 */
static const char *numbered_path(const struct spec *spec, uint8_t path)
{
	const struct srv6_addr gateway = topology_gateway(spec->entry->family, path);
	const char *rest = packet_marks_path_by_segment(spec) ? entry_path(spec, path) :
								" dev " OUT_DEV;
	char text[SRV6_ADDR_TEXT];

	return pool_printf("%s via %s onlink", rest, srv6_addr_format(&gateway, text));
}

static const char *multipath_words(const struct spec *spec)
{
	const char *words = "";

	for (uint32_t path = 0; path < count_paths(spec); path++)
		words = pool_printf("%s nexthop%s", words, numbered_path(spec, path));
	return words;
}

/*
 * Returns the lines that create the nexthop object GROUP_ID. It is a group if there are several
 * paths, and otherwise a single nexthop.
 */
static const char *nexthop_lines(const struct spec *spec)
{
	const char *lines = "", *members = "";

	if (count_paths(spec) == 1)
		return pool_printf("%s nexthop add id %d%s\n", family_flag(spec), GROUP_ID,
				   numbered_path(spec, 0));
	for (uint32_t path = 0; path < count_paths(spec); path++) {
		lines = pool_printf("%s%s nexthop add id %u%s\n", lines, family_flag(spec),
				    path + 1, numbered_path(spec, path));
		members = pool_join(members, "/", pool_printf("%u", path + 1));
	}
	return pool_printf("%snexthop add id %d group %s\n", lines, GROUP_ID, members);
}

static bool has_one_own_path(const struct spec *spec)
{
	return count_paths(spec) == 1 && !spec->values[KEY_NHID];
}

static const char *path_words(const struct spec *spec)
{
	if (spec->values[KEY_NHID])
		return " nhid " TEXT_OF(GROUP_ID);
	if (count_paths(spec) > 1)
		return multipath_words(spec);
	if (spec->values[KEY_TABLE] && !packet_marks_path_by_segment(spec))
		return numbered_path(spec, 0);
	return entry_path(spec, 0);
}

static void add_neighbours(const struct spec *spec, uint32_t paths, struct network *network)
{
	network_add_gateways(network, topology_gateway(spec->entry->family, 0), paths, spec->macs);
}

static void leave_out_own_networks(struct scenario *scenario)
{
	const struct srv6_prefix own = topology_prefix(OWN_NETWORKS4);
	const size_t size = srv6_family_bytes(scenario->family);
	struct draw *draw = &scenario->draw;
	size_t kept = 0;

	for (size_t i = 0; i < draw->count; i++) {
		const struct srv6_addr addr = scenario_address(scenario, i);
		const struct srv6_prefix host = { addr, srv6_family_bits(addr.family) };

		if (!srv6_prefix_contains(&own, &host))
			memcpy(draw->addresses + size * kept++, addr.bytes, size);
	}
	draw->count = kept;
	draw->distinct = kept;
}

static int draw_destinations(const struct spec *spec, const struct scenario_inputs *inputs,
			     struct scenario *scenario, struct srv6_error *err)
{
	/* Draw spare addresses, to make up for those that leave_out_own_networks() removes. */
	const struct draw_request request = { PATTERN_PREFIX, scenario->flows + 1024,
					      inputs->seed };

	if (draw_addresses(&scenario->table, &request, &scenario->draw, err))
		return -1;
	leave_out_own_networks(scenario);
	if (!scenario->draw.count)
		return srv6_bad_input(err, "%s holds no global %s address, which %s needs",
				      inputs->table_path, srv6_family_name(scenario->family),
				      spec->name);
	if (scenario->draw.count < scenario->flows)
		note("%s: the table has room for only %zu flows", spec->name, scenario->draw.count);
	scenario->flows = MIN(scenario->flows, scenario->draw.count);
	scenario->draw.count = scenario->flows;
	return 0;
}

static int make_table(const struct spec *spec, const struct scenario_inputs *inputs,
		      struct scenario *scenario, struct srv6_error *err)
{
	const char *any = scenario->family == AF_INET ? "0.0.0.0/0" : "::/0";

	if (scenario_make_table(spec, inputs, scenario, err))
		return srv6_hint(
			err,
			"--table is for the look-up scenarios and for packets, of its own family");
	scenario->table_route = pool_printf("%s%s" TABLE_ROUTE_WORDS "%s", any,
					    onward_table_words(spec), path_words(spec));
	scenario->spreads_gateways = has_one_own_path(spec) &&
				     !spec->entry->packet.has_fixed_lookup;
	return draw_destinations(spec, inputs, scenario, err);
}

static const char *route_line(const struct spec *spec, const char *paths)
{
	const char *route = spec->entry->route;

	return pool_printf("route add %.*s%s%s\n", (int)strcspn(route, " "), route,
			   table_words(spec), paths);
}

/*
 * Returns the line for the route by which an End behaviour sends the packet on. None is needed for
 * a single path to NEXT_HOP6, which the connected route already covers.
 */
static const char *onward_line(const struct spec *spec)
{
	const char *onward = spec->entry->packet.onward;
	const char *paths = spec->entry->family == AF_INET ? " via " NEXT_HOP4 " dev " OUT_DEV :
							     " via " NEXT_HOP6 " dev " OUT_DEV;

	if (count_paths(spec) > 1)
		paths = multipath_words(spec);
	else if (!onward || streq(onward, NEXT_HOP6))
		return "";
	return pool_printf("route add %s%s%s\n", onward, onward_table_words(spec), paths);
}

/*
 * Returns the lines for the scenario's routes. In an End scenario, ecmp= and table= do not change
 * the SID's own route. They apply to the route by which the packet is sent on.
 */
static const char *route_lines(const struct spec *spec)
{
	const struct packet_recipe *recipe = &spec->entry->packet;
	const char *segments = pool_printf("route add " SEGMENT_ROUTE "%s\n", table_words(spec));
	const char *needs = recipe->needs ?: "";

	if (!recipe->wrap)
		return pool_printf("%s%s%s%s", segments, needs,
				   spec->values[KEY_NHID] ? nexthop_lines(spec) : "",
				   spec->values[KEY_TABLE] ? "" :
							     route_line(spec, path_words(spec)));
	if (streq(recipe->onward ?: "", SEGMENT_NET) &&
	    streq(onward_table_words(spec), table_words(spec)))
		segments = "";
	return pool_printf("%s%s%s%s", segments, needs, onward_line(spec),
			   route_line(spec, entry_path(spec, 0)));
}

static void add_requirements(const struct spec *spec, struct texts *options)
{
	if (spec->values[KEY_VRF])
		*list_append(options) = "CONFIG_NET_VRF";
	if (spec->values[KEY_RULES]) {
		*list_append(options) = "CONFIG_IP_MULTIPLE_TABLES";
		*list_append(options) = "CONFIG_IPV6_MULTIPLE_TABLES";
	}
	if (count_paths(spec) > 1 && spec->entry->family == AF_INET)
		*list_append(options) = "CONFIG_IP_ROUTE_MULTIPATH";
}

int routing_make(const struct spec *spec, const struct scenario_inputs *inputs,
		 struct scenario *scenario, struct srv6_error *err)
{
	const bool has_table = spec->values[KEY_TABLE];

	/*
	 * This check cannot be in packet_keys.c, since the option --table may turn table= on after
	 * the keys have been checked there.
	 */
	if (!has_table && scenario->flows > SRV6BENCH_MAX_FLOWS)
		return srv6_bad_input(
			err,
			"%s: flows must be a number from 1 to %d, or up to %d with --table or table=on",
			spec->name, SRV6BENCH_MAX_FLOWS, SRV6BENCH_MAX_LISTED);
	add_requirements(spec, &scenario->requirements.options);
	scenario->network.has_vrf = spec->values[KEY_VRF];
	scenario->network.rules = spec->values[KEY_RULES];
	scenario->routes = route_lines(spec);
	if (has_table && make_table(spec, inputs, scenario, err))
		return -1;

	if (packet_marks_path_by_segment(spec))
		return 0;
	if (scenario->spreads_gateways)
		add_neighbours(spec, srv6_family_bits(scenario->family) + 1, &scenario->network);
	else if (has_table || !has_one_own_path(spec))
		add_neighbours(spec, count_paths(spec), &scenario->network);
	return 0;
}

struct packet_shape routing_shape_of_flow(const struct scenario *scenario, uint32_t flow)
{
	/*
	 * Each flow gets its own flow label, so that tunnelled flows spread over the paths even if
	 * the behaviour sends them all to one destination.
	 */
	struct packet_shape shape = { .flow = flow, .outer.label = flow, .next_host = flow };

	if (scenario->draw.count)
		shape.destination = scenario_address(scenario, flow);
	if (scenario->spreads_gateways)
		shape.path = tree_match(&scenario->tree, &shape.destination)->len;
	return shape;
}

uint8_t routing_path_taken(const struct spec *spec, const uint8_t *frame, size_t len)
{
	const size_t end_of_destination = ETH_HLEN + sizeof(struct ip6_hdr);
	const size_t mark = packet_marks_path_by_segment(spec) ? end_of_destination - 1 :
								 PATH_BYTE_OF_MAC;

	return mark < len && frame[mark] < count_paths(spec) ? frame[mark] : 0;
}
