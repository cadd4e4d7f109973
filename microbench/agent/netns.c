// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds a scenario's namespace. The thread enters a new namespace, installs the scenario there,
 * and leaves again. The sockets and descriptors that it opened while inside still refer to that
 * namespace.
 */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>

#include <srv6/command.h>
#include <srv6/ethtool.h>
#include <srv6/fib.h>
#include <srv6/link.h>
#include <srv6/netns.h>

#include "agent/configuration.h"
#include "agent/memory.h"
#include "agent/module.h"
#include "agent/netns.h"
#include "agent/veth.h"
#include "base/io.h"
#include "base/progress.h"

/* An MTU that fits the largest packet under the longest SRH. */
#define SINK_MTU 9000
#define RULE_PRIORITY 100
/* Source prefixes that no scenario sends from, for rules that must never match. */
#define UNUSED_SOURCES4 "192.0.2.0/24"
#define UNUSED_SOURCES6 "2001:db8::/32"

/*
 * Sets the sysctls that scenarios rely on, since a new namespace may inherit other values from the
 * initial namespace.
 */
static int set_sysctls(struct srv6_error *err)
{
	static const struct {
		const char *path, *value;
	} settings[] = {
		{ "net/ipv6/conf/all/disable_ipv6", "0" },  { "net/ipv6/conf/all/forwarding", "1" },
		{ "net/ipv4/conf/all/forwarding", "1" },    { "net/ipv4/conf/all/rp_filter", "0" },
		{ "net/ipv4/conf/default/rp_filter", "0" },
	};
	struct srv6_error ignored;

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		if (srv6_sysctl_set(settings[i].path, settings[i].value, err))
			return -1;
	/*
	 * Fix the multipath hash seed, so that each flow takes the same path in every boot. The
	 * sysctl exists from Linux 6.11 on.
	 */
	srv6_sysctl_set("net/ipv4/fib_multipath_hash_seed", "1", &ignored);
	/*
	 * Let the listening socket of a scenario with `outcome socket` receive packets from a VRF
	 * too.
	 */
	srv6_sysctl_set("net/ipv4/udp_l3mdev_accept", "1", &ignored);
	srv6_sysctl_set("net/ipv4/tcp_l3mdev_accept", "1", &ignored);
	return 0;
}

/*
 * Installs configuration lines. They are not recorded for removal, since the objects disappear with
 * the namespace.
 */
static int configure(const struct netns *netns, const char *lines, struct srv6_error *err)
{
	return configuration_install_for_good(netns->nl, lines, err);
}

/*
 * Creates the VRF and moves the sinks into it. This must come before the sinks get their addresses,
 * because a device goes down and up when it joins a VRF, and so loses its IPv6 addresses.
 */
static int put_sinks_in_vrf(const struct netns *netns, const struct network *network,
			    struct srv6_error *err)
{
	if (configure(netns, VRF_LINE, err))
		return -1;
	for (size_t i = 0; i < network->nsinks; i++)
		if (srv6_command_send(netns->nl,
				      SRV6_WORDS("link", "set", "dev", network->sinks[i].name,
						 "master", VRF_DEV),
				      err))
			return -1;
	/*
	 * Bring up loopback. Its address creates IPv4's local table, which every look-up on a real
	 * router visits first.
	 */
	return srv6_command_send(netns->nl, SRV6_WORDS("link", "set", "dev", "lo", "up"), err);
}

static int add_rules(const struct netns *netns, const char *family, const char *unused_sources,
		     uint32_t count, struct srv6_error *err)
{
	char priority[SRV6_DECIMAL_TEXT], table[SRV6_DECIMAL_TEXT];

	srv6_decimal(table, SID_TABLE_NUMBER);
	for (uint32_t i = 1; i <= count; i++) {
		srv6_decimal(priority, RULE_PRIORITY + i);
		if (srv6_command_send(netns->nl,
				      SRV6_WORDS(family, "rule", "add", "priority", priority,
						 "from", i < count ? unused_sources : "all",
						 "lookup", table),
				      err))
			return srv6_context(err, "cannot add a rule");
	}
	return 0;
}

/* Adds an address. An IPv6 address gets "nodad", so that it is usable at once. */
static int add_address(const struct netns *netns, const struct network_address *address,
		       struct srv6_error *err)
{
	char text[SRV6_ADDR_TEXT];
	struct srv6_words words = SRV6_WORDS("address", "add",
					     srv6_prefix_format(&address->prefix, text), "dev",
					     address->dev, "nodad");

	words.left -= address->prefix.addr.family == AF_INET;
	return srv6_command_send(netns->nl, words, err);
}

static int add_neighbour(const struct netns *netns, const struct network_neighbour *neighbour,
			 struct srv6_error *err)
{
	char addr[SRV6_ADDR_TEXT], mac[SRV6_ADDR_TEXT];

	return srv6_command_send(
		netns->nl,
		SRV6_WORDS("neighbour", "replace", srv6_addr_format(&neighbour->addr, addr), "dev",
			   neighbour->dev, "lladdr", srv6_mac_format(neighbour->mac, mac)),
		err);
}

/*
 * Creates veth pairs in place of the module's sinks, for a scenario that runs without the module;
 * any kernel has veth. Link-local addresses are turned off, so that the devices send nothing and
 * add no routes later.
 */
static int add_veths(const struct netns *netns, const struct network *network,
		     struct srv6_error *err)
{
	if (srv6_sysctl_set("net/ipv6/conf/default/addr_gen_mode", "1", err))
		return -1;
	for (size_t i = 0; i < network->nsinks; i++) {
		char peer[IFNAMSIZ];

		snprintf(peer, sizeof(peer), "peer%u", (uint8_t)i);
		if (veth_add(netns->nl, network->sinks[i].name, peer, err))
			return -1;
	}
	return 0;
}

static int add_sinks(const struct netns *netns, const struct network *network,
		     struct srv6_error *err)
{
	for (size_t i = 0; i < network->nsinks; i++) {
		const struct network_sink *sink = &network->sinks[i];

		if (srv6_link_add(netns->nl, sink->name, SRV6BENCH_SINK_KIND, sink->mac,
				  sink->mtu ?: SINK_MTU, err))
			return -1;
		if (sink->offloads_checksums &&
		    srv6_feature_set(sink->name, "tx-checksum-ip-generic", true, err))
			return -1;
	}
	return 0;
}

static int build_network(struct netns *netns, const struct scenario *scenario,
			 struct srv6_error *err)
{
	const struct network *network = &scenario->network;

	if (scenario_needs_module(scenario) ? add_sinks(netns, network, err) :
					      add_veths(netns, network, err))
		return -1;
	if (network->has_vrf && put_sinks_in_vrf(netns, network, err))
		return -1;
	for (size_t i = 0; i < network->naddresses; i++)
		if (add_address(netns, &network->addresses[i], err))
			return -1;
	for (size_t i = 0; i < network->nneighbours; i++)
		if (add_neighbour(netns, &network->neighbours[i], err))
			return -1;
	if (add_rules(netns, "-4", UNUSED_SOURCES4, network->rules, err) ||
	    add_rules(netns, "-6", UNUSED_SOURCES6, network->rules, err))
		return -1;
	return srv6_link_index(network->sinks[0].name, &netns->facts.out_ifindex, err);
}

/*
 * Encodes the prefix's length in the last byte of the route's gateway or first segment. This must
 * match topology_gateway() and topology_segment_of_path().
 */
static void spread_gateway(struct srv6_route *route)
{
	struct srv6_path *path = &route->paths[0];
	struct in6_addr *segment = &path->seg6.segments[0];

	if (path->seg6.mode)
		segment->s6_addr[sizeof(*segment) - 1] = route->dst.len;
	else
		path->via.bytes[srv6_family_bytes(path->via.family) - 1] = FIRST_GATEWAY +
									   route->dst.len;
}

static int load_table(struct netns *netns, const struct scenario *scenario, struct srv6_error *err)
{
	const struct table *table = &scenario->table;
	struct srv6_route model;
	int64_t memory_before;
	double start;

	if (configuration_parse_route(netns->nl, scenario->table_route, SRV6_ADD, &model, err))
		return -1;
	netns->facts.table = model.table ?: RT_TABLE_MAIN;
	memory_before = scenario->is_unweighed ? 0 : memory_used_at_rest();
	start = srv6_seconds();
	if (srv6_fib_load(netns->nl, &model, scenario->spreads_gateways ? spread_gateway : NULL,
			  table->prefixes, table->count, err))
		return -1;
	netns->facts.load_seconds = srv6_seconds() - start;
	if (!scenario->is_unweighed)
		netns->facts.table_bytes = memory_used_at_rest() - memory_before;
	return 0;
}

static int write_input(struct netns *netns, const struct scenario *scenario, struct srv6_error *err)
{
	netns->module_files = module_open(err);
	if (netns->module_files < 0)
		return -1;
	if (scenario->frame.len && module_write(netns->module_files, "frame", scenario->frame.bytes,
						scenario->frame.len, err))
		return -1;
	if (scenario->draw.count)
		return module_write(netns->module_files, "addresses", scenario->draw.addresses,
				    scenario_address_bytes(scenario), err);
	return 0;
}

/* Creates the namespace and installs the scenario. The thread is left inside the new namespace. */
static int enter_and_install(struct netns *netns, const struct scenario *scenario,
			     struct srv6_error *err)
{
	netns->fd = srv6_netns_create(err);
	if (netns->fd < 0)
		return -1;
	netns->nl = srv6_nl_open(NETLINK_ROUTE, err);
	if (!netns->nl)
		return -1;

	if (set_sysctls(err) || build_network(netns, scenario, err))
		return -1;
	if (configure(netns, scenario->settings, err) || configure(netns, scenario->routes, err))
		return -1;
	if (scenario_loads_table(scenario) && load_table(netns, scenario, err))
		return -1;
	if (scenario_needs_module(scenario))
		return write_input(netns, scenario, err);
	netns->runner = runner_of(scenario->runner);
	return netns->runner ? netns->runner->open(netns, scenario, &netns->runner_state, err) : 0;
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

int netns_call(const struct netns *netns, netns_work *work, const void *arg, struct srv6_error *err)
{
	const int home = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
	int ret;

	if (home < 0)
		return srv6_refused(err, errno, "this kernel has no network namespaces");
	if (setns(netns->fd, CLONE_NEWNET))
		ret = srv6_refused(err, errno, "cannot enter the scenario's namespace");
	else
		ret = work(netns, arg, err);
	if (setns(home, CLONE_NEWNET))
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
	*netns = (struct netns){
		.fd = -1, .module_files = -1, .mounts = MOUNTS_NONE, .family = scenario->family
	};
	if (install(netns, scenario, err)) {
		netns_free(netns);
		return NULL;
	}
	return netns;
}

static int open_module_files(const struct netns *netns, const void *files, struct srv6_error *err)
{
	*(int *)files = module_open(err);
	return *(const int *)files < 0 ? -1 : 0;
}

int netns_open_module(struct netns *netns, struct srv6_error *err)
{
	return netns_call(netns, open_module_files, &netns->module_files, err);
}

void netns_free(struct netns *netns)
{
	if (!netns)
		return;
	changers_stop(netns->changers);
	if (netns->runner_state)
		netns->runner->close(netns->runner_state);
	srv6_nl_close(netns->nl);
	close_if_open(netns->module_files);
	mounts_close(&netns->mounts);
	close_if_open(netns->fd);
	free(netns);
}
