// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <sched.h>

#include <srv6/fib.h>
#include <srv6/link.h>
#include <srv6/netns.h>
#include <srv6/tunsrc.h>

#include <srv6bench/abi.h>

#include "agent/fixture.h"
#include "agent/memory.h"
#include "agent/module.h"
#include "agent/stage.h"
#include "base/progress.h"
#include "scenario/topology.h"

/* Holds the longest SRH around the largest packet. */
#define SINK_MTU 9000

static int add_address(struct srv6_nl *nl, const char *dev, const char *text,
		       struct srv6_error *err)
{
	struct srv6_prefix address;

	if (srv6_prefix_parse(text, AF_UNSPEC, &address, err))
		return -1;
	return srv6_address_add(nl, dev, &address, err);
}

static int add_neighbour(struct srv6_nl *nl, const char *text, struct srv6_error *err)
{
	const struct srv6_addr addr = topology_address(text);

	return srv6_neighbour_set(nl, OUT_DEV, &addr, topology_macs.next_hop, err);
}

static int set_tunsrc(struct srv6_error *err)
{
	struct in6_addr addr;

	if (srv6_addr_parse_unicast6(TUNSRC, "tunsrc", &addr, err))
		return -1;
	return srv6_tunsrc_set(&addr, err);
}

static int add_vlan(const struct stage *stage, struct srv6_error *err)
{
	const struct srv6_device vlan = { VLAN_DEV,
					  SRV6_DEVICE_VLAN,
					  .facts.up = true,
					  .link = IN_DEV,
					  .id = stage->spec.values[KEY_VLAN],
					  .protocol = ETH_P_8021Q,
					  .reorder_hdr = stage->spec.values[KEY_REORDER_HDR] };

	return srv6_device_add(stage->nl, &vlan, err);
}

static int build_router(const struct stage *stage, struct srv6_error *err)
{
	struct srv6_nl *nl = stage->nl;
	struct fixture fixture = { nl, OUT_DEV };

	if (add_address(nl, IN_DEV, IN6 "/64", err) || add_address(nl, IN_DEV, IN4 "/24", err) ||
	    add_address(nl, OUT_DEV, OUT6 "/64", err) ||
	    add_address(nl, OUT_DEV, OUT4 "/24", err) || add_neighbour(nl, NEXT_HOP6, err) ||
	    add_neighbour(nl, NEXT_HOP4, err))
		return -1;
	if ((stage->spec.values[KEY_TUNSRC] && set_tunsrc(err)) ||
	    (stage->spec.values[KEY_VLAN] && add_vlan(stage, err)))
		return -1;
	return fixture_install(&fixture, &stage->spec, err);
}

static int load_table(struct stage *stage, const struct table *table, struct srv6_error *err)
{
	struct srv6_route model;
	char *argv[16], line[128];
	struct srv6_words words = { argv };
	int64_t memory;
	double start;

	snprintf(line, sizeof(line), "%s", stage->spec.scenario->route);
	words.left = srv6_words_split(line, argv, ARRAY_SIZE(argv), err);
	/* IPv4 takes no gateway until it has an address. A /32 puts no route among the table's. */
	if (add_address(stage->nl, OUT_DEV, OUT4 "/32", err) ||
	    srv6_route_parse(&words, SRV6_ADD, AF_UNSPEC, &model, err) ||
	    srv6_route_resolve(stage->nl, NULL, SRV6_ADD, &model, err))
		return -1;
	memory = memory_used_at_rest();
	start = seconds_now();
	if (srv6_fib_load(stage->nl, &model, table->prefixes, table->count, err))
		return -1;
	stage->load_seconds = seconds_now() - start;
	stage->table_bytes = memory_used_at_rest() - memory;
	return 0;
}

/* A new namespace may inherit these from the machine's first. */
static int set_sysctls(struct srv6_error *err)
{
	static const char *const settings[][2] = {
		{ "net/ipv6/conf/all/disable_ipv6", "0" },  { "net/ipv6/conf/all/forwarding", "1" },
		{ "net/ipv4/conf/all/forwarding", "1" },    { "net/ipv4/conf/all/rp_filter", "0" },
		{ "net/ipv4/conf/default/rp_filter", "0" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		if (srv6_sysctl_set(settings[i][0], settings[i][1], err))
			return -1;
	return 0;
}

static int furnish(struct stage *stage, const struct table *table, struct srv6_error *err)
{
	stage->files = module_open(err);
	if (stage->files < 0)
		return -1;
	stage->nl = srv6_nl_open(NETLINK_ROUTE, err);
	if (!stage->nl || set_sysctls(err) ||
	    srv6_link_add(stage->nl, OUT_DEV, SRV6BENCH_SINK_KIND, topology_macs.out, SINK_MTU,
			  err) ||
	    srv6_link_add(stage->nl, IN_DEV, SRV6BENCH_SINK_KIND, topology_macs.in, SINK_MTU,
			  err) ||
	    srv6_link_index(OUT_DEV, &stage->out_ifindex, err))
		return -1;
	return stage->spec.scenario->expect ? build_router(stage, err) :
					      load_table(stage, table, err);
}

int stage_build(struct stage *stage, const struct spec *spec, const struct table *table,
		struct srv6_error *err)
{
	const int home = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
	int ret;

	if (home < 0)
		return srv6_refused(err, errno, "this kernel has no network namespaces");
	*stage = (struct stage){ *spec, .netns = srv6_netns_create(err), .files = -1 };
	ret = stage->netns < 0 ? -1 : furnish(stage, table, err);
	if (setns(home, CLONE_NEWNET) && !ret)
		ret = srv6_refused(err, errno, "cannot leave the scenario's namespace");
	close(home);
	if (ret)
		stage_release(stage);
	return ret;
}

static int count_route(const struct srv6_route *route, void *count, struct srv6_error *err)
{
	++*(json_int_t *)count;
	return 0;
}

json_t *stage_inspect(const struct stage *stage, struct srv6_error *err)
{
	struct srv6_route selector;
	json_int_t routes = 0;

	srv6_route_init(&selector, stage->spec.scenario->family);
	selector.has = SRV6_HAS_PROTO;
	selector.proto = RTPROT_STATIC;
	if (srv6_fib_list(stage->nl, &selector, count_route, &routes, err))
		return NULL;
	return json_pack("{sI sf sI si}", "routes", routes, "load_seconds", stage->load_seconds,
			 "table_bytes", (json_int_t)stage->table_bytes, "out_ifindex",
			 stage->out_ifindex);
}

void stage_release(struct stage *stage)
{
	srv6_nl_close(stage->nl);
	if (stage->files >= 0)
		close(stage->files);
	if (stage->netns >= 0)
		close(stage->netns);
	stage->spec.scenario = NULL;
}
