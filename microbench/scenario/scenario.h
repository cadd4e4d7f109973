/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A scenario is plain data that describes one benchmark: a network, its configuration, an input,
 * and the expected result. A catalogue (catalogue.h) makes it. The agent, which runs on the kernel
 * under test, installs it without knowing its name or its kind.
 */
#ifndef SCENARIO_SCENARIO_H
#define SCENARIO_SCENARIO_H

#include <net/if.h>

#include "base/pool.h"
#include "scenario/frame.h"
#include "scenario/frame_list.h"
#include "table/draw.h"
#include "table/order.h"
#include "table/tree.h"

#define MAX_SCENARIOS 512
#define NETWORK_MAX_SINKS 64
#define NETWORK_MAX_ADDRESSES 8
/* One neighbour for each prefix length from 0 to 128, plus the router's two ordinary next hops. */
#define NETWORK_MAX_NEIGHBOURS (129 + 2)

/*
 * A sink is a network device of our kernel module. It counts the frames that are sent through it,
 * and keeps the last one.
 */
struct network_sink {
	char name[IFNAMSIZ];
	uint8_t mac[ETH_ALEN];
	/* 0 for the default MTU, which is large enough for any packet that we build. */
	uint16_t mtu;
	bool offloads_checksums;
};

struct network_address {
	char dev[IFNAMSIZ];
	struct srv6_prefix prefix;
};

struct network_neighbour {
	char dev[IFNAMSIZ];
	struct srv6_addr addr;
	uint8_t mac[ETH_ALEN];
};

/*
 * The devices, addresses and neighbours that must exist before a scenario's configuration is
 * applied. The struct has no pointers, so it can be sent to the agent as it is.
 */
struct network {
	/* The packets of built-in scenarios leave by the first sink. */
	struct network_sink sinks[NETWORK_MAX_SINKS];
	struct network_address addresses[NETWORK_MAX_ADDRESSES];
	struct network_neighbour neighbours[NETWORK_MAX_NEIGHBOURS];
	size_t nsinks, naddresses, nneighbours;
	bool has_vrf; /* all the sinks are ports of the VRF device VRF_DEV */
	/*
	 * The number of policy rules for each family; only the last rule matches, and it leads to
	 * SID_TABLE.
	 */
	uint32_t rules;
};

/*
 * What a kernel must have to run a scenario. If a kernel rejects the scenario and lacks one of
 * these, that is reported as missing support. Any other rejection is an error.
 */
struct requirements {
	struct texts options; /* kernel configuration options, such as CONFIG_NET_VRF */
	const char *since; /* the oldest kernel version that will do, or NULL */
};

/*
 * What performs a scenario's timed operations. Only RUNNER_MODULE uses our kernel module. Sink
 * devices are part of that module, so the other runners get veth devices instead.
 */
enum scenario_runner {
	RUNNER_MODULE,
	RUNNER_BPF,
	RUNNER_NETLINK,
	RUNNER_COMMAND,
	NRUNNERS,
};

/*
 * The id of the first nexthop object that a timed operation uses. Lower ids are for the nexthops
 * that groups and routes refer to.
 */
#define FIRST_TIMED_ID 1000

/* The work that RUNNER_NETLINK must do. RUNNER_BPF uses only `batch` and the changers. */
struct control_plan {
	enum control_operation operation;
	enum table_order order;
	uint32_t batch, seed;
	/* If not 0, work on this many nexthop objects instead of the table's routes. */
	uint32_t nexthops;
	bool has_distinct_segments; /* each route or nexthop gets a different segment list */
	/*
	 * These two apply to every runner. `changers` is the number of other CPUs that change
	 * routes during the measurement. `first_changer` is the index of the first of them among
	 * the other CPUs; the CPUs before it do look-ups.
	 */
	uint32_t changers, first_changer;
};

/* The strings in this struct are constants or are allocated from the pool. Unused ones are NULL. */
struct scenario {
	int family; /* the address family of the innermost packet, or of the routing table */
	enum scenario_runner runner;
	struct control_plan plan;
	struct network network;
	struct requirements requirements;
	/*
	 * The configuration, as lines for `srv6ctl batch`. A throughput testbed has settings of its
	 * own, so it uses only `routes`.
	 */
	const char *settings, *routes;

	/*
	 * Each prefix of `table` gets a copy of `table_route`, which is in the syntax of `srv6ctl
	 * route add`.
	 */
	struct table table;
	const char *table_route;
	const char *replacing_route; /* what a timed replace operation changes `table_route` to */
	const char *table_path; /* NULL if the table is generated */
	/*
	 * If true, each route of the table uses the gateway (or first segment) whose path number is
	 * the route's prefix length. The result of a look-up then shows which route matched.
	 */
	bool spreads_gateways;
	/*
	 * If true, the agent does not measure how much memory the table takes. The agent copies
	 * this flag from the install request.
	 */
	bool is_unweighed;

	/*
	 * The input is one of these: addresses to look up (`draw`), one frame (`frame`), a frame
	 * with a list of destinations (`frame` and `draw`), or the frames of a scenario file
	 * (`file`).
	 */
	struct frame frame;
	struct draw draw;
	/* An End scenario with several flows sends these instead, one frame for each flow. */
	struct frame_list tunnels;
	uint32_t flows; /* the number of different packets in the input; 0 for look-ups */
	/* NULL for a built-in scenario, except those of outcomes.c. */
	const struct scenario_file *file;

	/* A longest-prefix-match index of `table`. It tells which route each address must find. */
	struct prefix_tree tree;
	/* The expected output for the last flow, if it takes its first path. */
	struct frame expected;
};

void network_add_sink(struct network *network, const char *name, const uint8_t mac[ETH_ALEN]);
/* Adds an address to a device. `prefix` must be valid, such as a constant of topology.h. */
void network_add_address(struct network *network, const char *dev, const char *prefix);
void network_add_neighbour(struct network *network, const char *dev, struct srv6_addr addr,
			   const uint8_t mac[ETH_ALEN]);
/*
 * Adds a neighbour on OUT_DEV for each of `paths` paths. Their addresses are `gateway` with the
 * last byte replaced, and each has a different MAC address.
 */
void network_add_gateways(struct network *network, struct srv6_addr gateway, uint32_t paths,
			  const struct topology_macs *macs);
/* Adds the devices, addresses and next hops of the router that topology.h describes. */
void network_add_router(struct network *network, const struct topology_macs *macs);

/*
 * Gives the scenario its routing table, and builds scenario->tree. The prefixes are those of the
 * scenario's family from --table, or else are generated.
 */
int scenario_make_table(const struct spec *spec, const struct scenario_inputs *inputs,
			struct scenario *scenario, struct srv6_error *err);

static inline bool scenario_needs_module(const struct scenario *scenario)
{
	return scenario->runner == RUNNER_MODULE;
}

/*
 * Returns true if the scenario's table is loaded before the timing starts. A control-plane scenario
 * handles its table as part of the timed work instead.
 */
static inline bool scenario_loads_table(const struct scenario *scenario)
{
	return scenario->table.count && scenario->runner != RUNNER_NETLINK;
}

/* Returns true if the scenario's flows come from an explicit list of frames or of destinations. */
static inline bool scenario_has_list(const struct scenario *scenario)
{
	return scenario->flows &&
	       (scenario->file || scenario->draw.count || scenario->tunnels.count);
}

static inline struct srv6_addr scenario_address(const struct scenario *scenario, size_t index)
{
	return srv6_addr_from(scenario->family,
			      scenario->draw.addresses +
				      index * srv6_family_bytes(scenario->family));
}

static inline size_t scenario_address_bytes(const struct scenario *scenario)
{
	return scenario->draw.count * srv6_family_bytes(scenario->family);
}

/*
 * Returns true if a TCP socket receives any of the scenario's packets. Identical packets then
 * differ in cost, because TCP sends an acknowledgement for only some of them.
 */
bool scenario_acknowledges(const struct scenario *scenario);

/* Makes the scenario that a spec names. Call scenario_free() even if this fails. */
int scenario_make(const struct spec *spec, const struct scenario_inputs *inputs,
		  struct scenario *scenario, struct srv6_error *err);
void scenario_free(struct scenario *scenario);

#endif
