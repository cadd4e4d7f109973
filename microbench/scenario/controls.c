// SPDX-License-Identifier: GPL-2.0-only
/*
 * The catalogue of control-plane scenarios. Each times one netlink operation on every route of a
 * table, or on many nexthop objects.
 */
#include <arpa/inet.h>

#include "scenario/scenario.h"

#define GROUP_ID 100
/*
 * A timed replace moves a route to different paths. This is added to the original path numbers, and
 * to the id of the nexthop group, to get those of the new paths.
 */
#define REPLACING 40

#define DUMP_KEYS                                                            \
	(KEY_BIT(KEY_ROUTES) | KEY_BIT(KEY_ECMP) | KEY_BIT(KEY_ROUTE_SEGS) | \
	 KEY_BIT(KEY_DISTINCT) | KEY_BIT(KEY_ORDER))
#define CHANGE_KEYS (DUMP_KEYS | KEY_BIT(KEY_BATCH))

/*
 * These macros initialise a catalogue entry from its `family` member on. Changes are sent 64 to a
 * system call, so that the call's own overhead is small.
 */
#define CHANGES(family, operation)                                                   \
	family, CHANGE_KEYS | KEY_BIT(KEY_NHID) | KEY_BIT(KEY_CPUS),                 \
		.defaults = "batch=64", .table = { SHAPE_VIEW, .takes_file = true }, \
		.control = { operation }
#define DUMPS(family)                                                                       \
	family, DUMP_KEYS | KEY_BIT(KEY_NHID), .table = { SHAPE_VIEW, .takes_file = true }, \
					       .control = { CONTROL_DUMP }

static const struct catalogue_entry entries[] = {
	{ "route-add4", "adding an IPv4 route, as a table is loaded",
	  CHANGES(AF_INET, CONTROL_ADD) },
	{ "route-add6", "adding an IPv6 route, as a table is loaded",
	  CHANGES(AF_INET6, CONTROL_ADD) },
	{ "route-del4", "deleting an IPv4 route, as a table is emptied",
	  CHANGES(AF_INET, CONTROL_DELETE) },
	{ "route-del6", "deleting an IPv6 route, as a table is emptied",
	  CHANGES(AF_INET6, CONTROL_DELETE) },
	{ "route-replace4", "giving an IPv4 route other paths", CHANGES(AF_INET, CONTROL_REPLACE) },
	{ "route-replace6", "giving an IPv6 route other paths",
	  CHANGES(AF_INET6, CONTROL_REPLACE) },
	{ "route-dump4", "listing an IPv4 route, in a dump of the table", DUMPS(AF_INET) },
	{ "route-dump6", "listing an IPv6 route, in a dump of the table", DUMPS(AF_INET6) },
	{ "nexthop-add", "adding a nexthop, or with ecmp= a group", AF_INET6, CHANGE_KEYS,
	  .defaults = "batch=64,routes=10000", .control = { CONTROL_ADD, .is_of_nexthops = true } },
	{ "nexthop-dump", "listing one, in a dump of all", AF_INET6, DUMP_KEYS,
	  .defaults = "routes=10000", .control = { CONTROL_DUMP, .is_of_nexthops = true } },
};

static bool shares_paths(const struct spec *spec)
{
	return spec->values[KEY_NHID] ||
	       (spec->entry->control.is_of_nexthops && spec->values[KEY_ECMP] > 1);
}

static int complete(struct spec *spec, struct srv6_error *err)
{
	if (spec->values[KEY_DISTINCT] && !spec->values[KEY_ROUTE_SEGS])
		return srv6_bad_input(err, "distinct=on needs segs=");
	if (spec->values[KEY_DISTINCT] && shares_paths(spec))
		return srv6_bad_input(
			err,
			"distinct=on needs a separate path for each object, so it cannot go with nhid=on or with nexthop groups");
	if (spec->entry->control.is_of_nexthops && spec->values[KEY_ORDER] == ORDER_SHORTEST)
		return srv6_bad_input(
			err, "order=shortest sorts by prefix length, and a nexthop has no prefix");
	return 0;
}

static const char *encap_words(const struct spec *spec, uint8_t path)
{
	const char *segments = "";

	for (unsigned int i = 0; i < spec->values[KEY_ROUTE_SEGS]; i++) {
		const struct in6_addr segment = topology_segment_of_path(i, path);
		char text[INET6_ADDRSTRLEN];

		segments = pool_join(segments, ",",
				     inet_ntop(AF_INET6, &segment, text, sizeof(text)));
	}
	return *segments ? pool_printf(" encap seg6 mode encap segs %s", segments) : "";
}

/*
 * Returns the words for one path of a route. The gateway is link-local or `onlink`, so the kernel
 * does not look it up, and the cost of adding a route does not depend on which other routes cover
 * the gateway.
 */
static const char *path_words(const struct spec *spec, uint8_t path)
{
	const char *encap = encap_words(spec, path);
	const struct srv6_addr gateway = topology_gateway(AF_INET, path);
	char text[SRV6_ADDR_TEXT];

	if (spec->entry->family == AF_INET6)
		return pool_printf("%s via fe80::%x dev " OUT_DEV, encap, FIRST_GATEWAY + path);
	return pool_printf("%s via %s dev " OUT_DEV " onlink", encap,
			   srv6_addr_format(&gateway, text));
}

/*
 * Returns the lines that create the members of a nexthop group. Each member's id is its path number
 * plus 1.
 */
static const char *member_lines(const struct spec *spec, uint8_t first)
{
	const char *lines = "";

	for (uint32_t path = first; path < first + spec->values[KEY_ECMP]; path++)
		lines = pool_printf("%snexthop add id %u%s\n", lines, path + 1,
				    path_words(spec, path));
	return lines;
}

static const char *group_words(const struct spec *spec, uint8_t first)
{
	const char *members = "";

	for (uint32_t path = first; path < first + spec->values[KEY_ECMP]; path++)
		members = pool_join(members, "/", pool_printf("%u", path + 1));
	return pool_printf(" group %s", members);
}

static const char *nexthop_words(const struct spec *spec, uint8_t first)
{
	return spec->values[KEY_ECMP] > 1 ? group_words(spec, first) : path_words(spec, first);
}

static const char *nexthop_lines(const struct spec *spec, uint8_t first)
{
	return pool_printf("%snexthop add id %d%s\n",
			   spec->values[KEY_ECMP] > 1 ? member_lines(spec, first) : "",
			   GROUP_ID + first, nexthop_words(spec, first));
}

static const char *route_words(const struct spec *spec, uint8_t first)
{
	const char *words = spec->entry->family == AF_INET ? "0.0.0.0/0 proto static" :
							     "::/0 proto static";
	const uint32_t paths = spec->values[KEY_ECMP];

	if (spec->values[KEY_NHID])
		return pool_printf("%s nhid %d", words, GROUP_ID + first);
	for (uint32_t path = first; path < first + paths; path++)
		words = pool_printf("%s%s%s", words, paths > 1 ? " nexthop" : "",
				    path_words(spec, path));
	return words;
}

static void make_nexthops(const struct spec *spec, struct scenario *scenario)
{
	scenario->plan.nexthops = spec->values[KEY_ROUTES];
	scenario->table_route = pool_printf("id %d%s proto static", FIRST_TIMED_ID,
					    nexthop_words(spec, 0));
	if (spec->values[KEY_ECMP] > 1)
		scenario->routes = member_lines(spec, 0);
}

static int make(const struct spec *spec, const struct scenario_inputs *inputs,
		struct scenario *scenario, struct srv6_error *err)
{
	const struct control_recipe *recipe = &spec->entry->control;

	scenario->runner = RUNNER_NETLINK;
	scenario->plan = (struct control_plan){ recipe->operation,
						spec->values[KEY_ORDER],
						spec_batch(spec),
						inputs->seed,
						.has_distinct_segments = spec->values[KEY_DISTINCT],
						.changers = spec_cpus(spec) - 1 };
	network_add_sink(&scenario->network, OUT_DEV, spec->macs->out);
	network_add_sink(&scenario->network, IN_DEV, spec->macs->in);
	/*
	 * The kernel accepts no IPv4 gateway until there is an IPv4 address. A /32 adds no
	 * connected route among the table's routes.
	 */
	network_add_address(&scenario->network, OUT_DEV, OUT4 "/32");
	if (recipe->is_of_nexthops) {
		make_nexthops(spec, scenario);
		return 0;
	}

	if (spec->values[KEY_NHID])
		scenario->routes = pool_printf("%s%s", nexthop_lines(spec, 0),
					       nexthop_lines(spec, REPLACING));
	scenario->table_route = route_words(spec, 0);
	scenario->replacing_route = route_words(spec, REPLACING);
	return scenario_make_table(spec, inputs, scenario, err);
}

const struct catalogue control_catalogue = { entries, ARRAY_SIZE(entries), complete, make };
