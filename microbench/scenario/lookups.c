// SPDX-License-Identifier: GPL-2.0-only
/*
 * The catalogue of route look-up scenarios. Each has a routing table, and addresses to look up in
 * that table.
 */
#include <sys/param.h>

#include "base/progress.h"
#include "scenario/scenario.h"
#include "scenario/spec.h"

#define TABLE_KEYS                                                                              \
	(KEY_BIT(KEY_ROUTES) | KEY_BIT(KEY_PATTERN) | KEY_BIT(KEY_BATCH) | KEY_BIT(KEY_ENTRY) | \
	 KEY_BIT(KEY_CACHE) | KEY_BIT(KEY_CPUS) | KEY_BIT(KEY_CHURN))

/*
 * The key path= selects the kernel's look-up function. For each family, it defaults to the function
 * that Vincent Bernat timed in his study (see docs/results.md).
 */
#define IPV4(more_defaults)                                                                     \
	AF_INET, TABLE_KEYS, "0.0.0.0/0 via " NEXT_HOP4 " dev " OUT_DEV " onlink proto static", \
		"path=table" more_defaults
#define IPV6(more_defaults)                                                                   \
	AF_INET6, TABLE_KEYS, "::/0 via " LINK_LOCAL_GATEWAY " dev " OUT_DEV " proto static", \
		"path=output" more_defaults

static const struct catalogue_entry entries[] = {
	{ "fib4", "IPv4 look-up in --table, or in a small generated view", IPV4(""),
	  .table = { SHAPE_VIEW, .takes_file = true } },
	{ "fib6", "IPv6 look-up in --table, or in a small generated view", IPV6(""),
	  .table = { SHAPE_VIEW, .takes_file = true } },
	{ "fib4-view", "a generated full IPv4 view, 1,050,000 routes", IPV4(",routes=1050000"),
	  .table = { SHAPE_VIEW } },
	{ "fib4-view2017", "a generated IPv4 view of 2017, 500,000 routes", IPV4(",routes=500000"),
	  .table = { SHAPE_VIEW_2017 } },
	{ "fib4-32", "500,000 contiguous /32", IPV4(",routes=500000,pattern=uniform"),
	  .table = { SHAPE_32 } },
	{ "fib6-view", "a generated full IPv6 view, 260,000 routes", IPV6(",routes=260000"),
	  .table = { SHAPE_VIEW } },
	{ "fib6-view2017", "a generated IPv6 view of 2017, 40,000 routes", IPV6(",routes=40000"),
	  .table = { SHAPE_VIEW_2017 } },
	{ "fib6-48", "40,000 /48, of which two look-ups in three match",
	  IPV6(",routes=40000,pattern=uniform"), .table = { SHAPE_48 } },
	{ "fib6-128", "40,000 random /128 in a range of 24 bits",
	  IPV6(",routes=40000,pattern=uniform"), .table = { SHAPE_128 } },
};

static int make_addresses(const struct spec *spec, const struct scenario_inputs *inputs,
			  struct scenario *scenario, struct srv6_error *err)
{
	const struct draw_request request = {
		.pattern = spec->values[KEY_PATTERN],
		.count = MIN(inputs->samples, SRV6BENCH_MAX_ADDRESSES),
		.seed = inputs->seed,
		.stride = table_shape_stride(spec->entry->table.shape),
		.list = inputs->addresses,
		.own = topology_address(OUT4),
	};
	const bool from_list = request.pattern == PATTERN_LIST;
	struct draw *draw = &scenario->draw;

	if (draw_addresses(&scenario->table, &request, draw, err))
		return -1;
	if (!draw->count)
		return srv6_bad_input(err, "%s holds no global %s address, which %s needs",
				      from_list ? inputs->addresses_path : inputs->table_path,
				      srv6_family_name(spec->entry->family), spec->name);
	if (from_list && draw->count == request.count && inputs->addresses->count > draw->count)
		note("%s: only the first %zu addresses are looked up; --samples raises that",
		     spec->name, draw->count);
	return 0;
}

/*
 * Sets up look-ups through bpf_fib_lookup(). That helper reports the gateway, but not which prefix
 * matched. So each prefix length gets its own gateway, from which we can tell the match. The helper
 * also resolves the gateway's MAC address, so each gateway needs a neighbour entry.
 */
static void use_bpf(const struct spec *spec, struct scenario *scenario)
{
	const char *gateway = scenario->family == AF_INET ? NEXT_HOP4 : LINK_LOCAL_GATEWAY;

	scenario->runner = RUNNER_BPF;
	scenario->plan.batch = spec->values[KEY_BATCH];
	scenario->spreads_gateways = true;
	network_add_gateways(&scenario->network, topology_address(gateway),
			     srv6_family_bits(scenario->family) + 1, spec->macs);
}

static int complete(struct spec *spec, struct srv6_error *err)
{
	if (spec->values[KEY_ENTRY] == ENTRY_BPF && spec->values[KEY_CACHE] == CACHE_COLD)
		return srv6_bad_input(err,
				      "cache=cold needs the module, so it cannot go with path=bpf");
	if (spec->values[KEY_ENTRY] == ENTRY_BPF && spec->values[KEY_CPUS] > 1)
		return srv6_bad_input(err, "cpus= needs the module, so it cannot go with path=bpf");
	if (spec_cpus(spec) > 1 && spec->values[KEY_CACHE] == CACHE_COLD)
		return srv6_bad_input(
			err,
			"cache=cold cannot go with cpus= or churn=, since the other CPUs keep the table in the caches");
	if (spec_cpus(spec) > SRV6BENCH_MAX_CPUS)
		return srv6_bad_input(err, "with churn=on, cpus must be below %d",
				      SRV6BENCH_MAX_CPUS);
	return 0;
}

static int make(const struct spec *spec, const struct scenario_inputs *inputs,
		struct scenario *scenario, struct srv6_error *err)
{
	network_add_sink(&scenario->network, OUT_DEV, spec->macs->out);
	network_add_sink(&scenario->network, IN_DEV, spec->macs->in);
	/*
	 * The kernel accepts no IPv4 gateway until there is an IPv4 address. A /32 adds no
	 * connected route among the table's routes.
	 */
	network_add_address(&scenario->network, OUT_DEV, OUT4 "/32");

	scenario->table_route = spec->entry->route;
	scenario->plan.changers = spec->values[KEY_CHURN];
	scenario->plan.first_changer = spec->values[KEY_CPUS] - 1;
	if (scenario_make_table(spec, inputs, scenario, err))
		return -1;
	scenario->spreads_gateways = spec->entry->family == AF_INET &&
				     spec->values[KEY_ENTRY] != ENTRY_TABLE;
	if (spec->values[KEY_ENTRY] == ENTRY_BPF)
		use_bpf(spec, scenario);
	return make_addresses(spec, inputs, scenario, err);
}

const struct catalogue lookup_catalogue = { entries, ARRAY_SIZE(entries), complete, make };
