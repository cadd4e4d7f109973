// SPDX-License-Identifier: GPL-2.0-only
/* The scenarios of the control plane: one operation, done to each route of a table or to many nexthops. */
#include <arpa/inet.h>

#include "scenario/scenario.h"

#define GROUP_ID 100
/* What a replace adds to the numbers of the paths, and to GROUP_ID. */
#define REPLACING 40

#define DUMP_KEYS                                                            \
	(KEY_BIT(KEY_ROUTES) | KEY_BIT(KEY_ECMP) | KEY_BIT(KEY_ROUTE_SEGS) | \
	 KEY_BIT(KEY_DISTINCT) | KEY_BIT(KEY_ORDER))
#define CHANGE_KEYS (DUMP_KEYS | KEY_BIT(KEY_BATCH))

/* These fill an entry from its family on. So many to a system call make its own cost small. */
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
			err, "distinct=on needs paths of their own, and these share nexthops");
	if (spec->entry->control.is_of_nexthops && spec->values[KEY_ORDER] == ORDER_SHORTEST)
		return srv6_bad_input(err, "order=shortest is of prefixes, and a nexthop has none");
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

/* Neither gateway is looked up, so a route's cost does not depend on what covers it. */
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

/* A nexthop's id is one more than the number of its path. */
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
	/* IPv4 takes no gateway until it has an address. A /32 puts no route among the table's. */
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
