// SPDX-License-Identifier: GPL-2.0-only
/*
 * The thread enters a new namespace, builds the scenario there, and leaves again. The sockets and
 * descriptors that it opened inside still lead there.
 */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>

#include <srv6/fib.h>
#include <srv6/link.h>
#include <srv6/netns.h>

#include "agent/configuration.h"
#include "agent/memory.h"
#include "agent/module.h"
#include "agent/netns.h"
#include "base/io.h"
#include "base/progress.h"

/* Holds the longest SRH around the largest packet. */
#define SINK_MTU 9000
/* The last byte of the gateway of a /0, where each length has its own. It is above the router's. */
#define FIRST_GATEWAY 100

/* A new namespace may inherit these from the machine's first. */
static int set_sysctls(struct srv6_error *err)
{
	static const struct {
		const char *path, *value;
	} settings[] = {
		{ "net/ipv6/conf/all/disable_ipv6", "0" },  { "net/ipv6/conf/all/forwarding", "1" },
		{ "net/ipv4/conf/all/forwarding", "1" },    { "net/ipv4/conf/all/rp_filter", "0" },
		{ "net/ipv4/conf/default/rp_filter", "0" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		if (srv6_sysctl_set(settings[i].path, settings[i].value, err))
			return -1;
	return 0;
}

static int build_network(struct netns *netns, const struct network *network, struct srv6_error *err)
{
	for (size_t i = 0; i < network->nsinks; i++) {
		const struct network_sink *sink = &network->sinks[i];

		if (srv6_link_add(netns->nl, sink->name, SRV6BENCH_SINK_KIND, sink->mac, SINK_MTU,
				  err))
			return -1;
	}
	for (size_t i = 0; i < network->naddresses; i++) {
		const struct network_address *address = &network->addresses[i];

		if (srv6_address_add(netns->nl, address->dev, &address->prefix, err))
			return -1;
	}
	for (size_t i = 0; i < network->nneighbours; i++) {
		const struct network_neighbour *neighbour = &network->neighbours[i];

		if (srv6_neighbour_set(netns->nl, neighbour->dev, &neighbour->addr, neighbour->mac,
				       err))
			return -1;
	}
	return srv6_link_index(network->sinks[0].name, &netns->facts.out_ifindex, err);
}

/* What is installed here goes with the namespace, so nothing is kept for removing it. */
static int configure(const struct netns *netns, const char *lines, struct srv6_error *err)
{
	struct configuration configuration = { netns->nl, OUT_DEV };

	return configuration_install(&configuration, lines, err);
}

static int parse_route(struct srv6_nl *nl, const char *text, struct srv6_route *route,
		       struct srv6_error *err)
{
	char *argv[16], line[128];
	struct srv6_words words = { argv };
	int count;

	snprintf(line, sizeof(line), "%s", text);
	count = srv6_words_split(line, argv, ARRAY_SIZE(argv), err);
	if (count < 0)
		return -1;
	words.left = count;
	if (srv6_route_parse(&words, SRV6_ADD, AF_UNSPEC, route, err))
		return -1;
	return srv6_route_resolve(nl, NULL, SRV6_ADD, route, err);
}

static void spread_gateway(struct srv6_route *route)
{
	struct srv6_addr *gateway = &route->paths[0].via;

	gateway->bytes[srv6_family_bytes(gateway->family) - 1] = FIRST_GATEWAY + route->dst.len;
}

static int load_table(struct netns *netns, const struct scenario *scenario, struct srv6_error *err)
{
	const struct table *table = &scenario->table;
	struct srv6_route model;
	int64_t memory_before;
	double start;

	if (parse_route(netns->nl, scenario->table_route, &model, err))
		return -1;
	memory_before = memory_used_at_rest();
	start = srv6_seconds();
	if (srv6_fib_load(netns->nl, &model, scenario->spreads_gateways ? spread_gateway : NULL,
			  table->prefixes, table->count, err))
		return -1;
	netns->facts.load_seconds = srv6_seconds() - start;
	netns->facts.table_bytes = memory_used_at_rest() - memory_before;
	return 0;
}

static int write_input(const struct netns *netns, const struct scenario *scenario,
		       struct srv6_error *err)
{
	if (scenario->frame.len)
		return module_write(netns->module_files, "frame", scenario->frame.bytes,
				    scenario->frame.len, err);
	if (scenario->draw.count)
		return module_write(netns->module_files, "addresses", scenario->draw.addresses,
				    scenario_address_bytes(scenario), err);
	return 0;
}

/* Leaves the thread inside the new namespace. */
static int enter_and_install(struct netns *netns, const struct scenario *scenario,
			     struct srv6_error *err)
{
	netns->fd = srv6_netns_create(err);
	if (netns->fd < 0)
		return -1;
	netns->module_files = module_open(err);
	if (netns->module_files < 0)
		return -1;
	netns->nl = srv6_nl_open(NETLINK_ROUTE, err);
	if (!netns->nl)
		return -1;

	if (set_sysctls(err) || build_network(netns, &scenario->network, err))
		return -1;
	if (configure(netns, scenario->settings, err) || configure(netns, scenario->routes, err))
		return -1;
	if (scenario->table.count && load_table(netns, scenario, err))
		return -1;
	return write_input(netns, scenario, err);
}

static int install(struct netns *netns, const struct scenario *scenario, struct srv6_error *err)
{
	const int home = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
	bool is_back;
	int ret;

	if (home < 0)
		return srv6_refused(err, errno, "this kernel has no network namespaces");
	ret = enter_and_install(netns, scenario, err);
	is_back = setns(home, CLONE_NEWNET) == 0;
	if (!is_back && !ret)
		ret = srv6_refused(err, errno, "cannot leave the scenario's namespace");
	close(home);
	return ret;
}

struct netns *netns_build(const struct scenario *scenario, struct srv6_error *err)
{
	struct netns *netns = malloc(sizeof(*netns));

	if (!netns) {
		srv6_no_memory(err);
		return NULL;
	}
	*netns = (struct netns){ .fd = -1, .module_files = -1, .family = scenario->family };
	if (install(netns, scenario, err)) {
		netns_free(netns);
		return NULL;
	}
	return netns;
}

void netns_free(struct netns *netns)
{
	if (!netns)
		return;
	srv6_nl_close(netns->nl);
	close_if_open(netns->module_files);
	close_if_open(netns->fd);
	free(netns);
}
