/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A scenario is a value: a network, its configuration, an input, and what must come of that input.
 * A catalogue makes it. The agent installs it without knowing its name or its kind.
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
/* One for each length of prefix, and the usual two. */
#define NETWORK_MAX_NEIGHBOURS (129 + 2)

/* A device of the module's, which counts what is sent through it and keeps the last frame. */
struct network_sink {
	char name[IFNAMSIZ];
	uint8_t mac[ETH_ALEN];
	uint16_t mtu; /* 0 for the usual, which holds any packet of ours */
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

/* What a configuration stands on. It has no pointer, so that it can be sent as it is. */
struct network {
	struct network_sink sinks[NETWORK_MAX_SINKS]; /* a catalogue's packets leave by the first */
	struct network_address addresses[NETWORK_MAX_ADDRESSES];
	struct network_neighbour neighbours[NETWORK_MAX_NEIGHBOURS];
	size_t nsinks, naddresses, nneighbours;
	bool has_vrf; /* VRF_DEV, which all the sinks are in */
	uint32_t rules; /* of each family; the last leads to SID_TABLE, and no other matches */
};

/* What a kernel must have for a scenario. Only a lack of this excuses a kernel that refuses it. */
struct requirements {
	struct texts options; /* of its configuration, such as CONFIG_NET_VRF */
	const char *since; /* the first version, or NULL */
};

/* What does a scenario's work. Only the module has sinks; the others get veth devices. */
enum scenario_runner {
	RUNNER_MODULE,
	RUNNER_BPF,
	RUNNER_NETLINK,
	RUNNER_COMMAND,
	NRUNNERS,
};

/* The id of the first nexthop that is timed. Those below are for groups and routes to use. */
#define FIRST_TIMED_ID 1000

/* What RUNNER_NETLINK is to do. RUNNER_BPF takes only the batch. */
struct control_plan {
	enum control_operation operation;
	enum table_order order;
	uint32_t batch, seed;
	uint32_t nexthops; /* so many in place of the table's routes, or 0 */
	bool has_distinct_segments; /* each object a list of its own */
	/* Of any runner: so many other CPUs change routes meanwhile, after those that look up. */
	uint32_t changers, first_changer;
};

/* Texts are in the pool or constant, and NULL where there is none. */
struct scenario {
	int family; /* of the innermost packet, or of the table */
	enum scenario_runner runner;
	struct control_plan plan;
	struct network network;
	struct requirements requirements;
	/* Lines of `srv6ctl batch`. A testbed has settings of its own, and takes only the routes. */
	const char *settings, *routes;

	/* Each prefix gets a copy of the route, which is in the words of `srv6ctl route add`. */
	struct table table;
	const char *table_route;
	const char *replacing_route; /* what a timed replace makes of it */
	const char *table_path; /* NULL if the table is generated */
	/* Each length of prefix gets the path of that number, which tells the route that was found. */
	bool spreads_gateways;
	bool is_unweighed; /* in the agent, from the request to install it */

	/* The input: addresses to look up, a frame, a frame and its destinations, or a file's frames. */
	struct frame frame;
	struct draw draw;
	struct frame_list tunnels; /* in place of those, a frame for each flow of a behaviour */
	uint32_t flows; /* how many different packets that makes; 0 for look-ups */
	const struct scenario_file *file; /* NULL for an entry of a catalogue */

	struct prefix_tree
		tree; /* of the table, which tells the route that each address must find */
	struct frame expected; /* of the last flow, by its first path */
};

void network_add_sink(struct network *network, const char *name, const uint8_t mac[ETH_ALEN]);
/* The prefix is a constant of topology.h. */
void network_add_address(struct network *network, const char *dev, const char *prefix);
void network_add_neighbour(struct network *network, const char *dev, struct srv6_addr addr,
			   const uint8_t mac[ETH_ALEN]);
/* A neighbour on OUT_DEV for each of so many paths, whose gateways differ from this in the last byte. */
void network_add_gateways(struct network *network, struct srv6_addr gateway, uint32_t paths,
			  const struct topology_macs *macs);
/* The devices, addresses and next hops of the router in topology.h. */
void network_add_router(struct network *network, const struct topology_macs *macs);

/* Gives the scenario --table's prefixes of its family, or generates some, and builds their tree. */
int scenario_make_table(const struct spec *spec, const struct scenario_inputs *inputs,
			struct scenario *scenario, struct srv6_error *err);

static inline bool scenario_needs_module(const struct scenario *scenario)
{
	return scenario->runner == RUNNER_MODULE;
}

/* Whether its table is there before the work starts, and is not itself the work. */
static inline bool scenario_loads_table(const struct scenario *scenario)
{
	return scenario->table.count && scenario->runner != RUNNER_NETLINK;
}

/* Whether its flows come from a list, of frames or of destinations. */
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

/* Whether a TCP socket receives its packets, and so answers only some of them. */
bool scenario_acknowledges(const struct scenario *scenario);

/* Free it also after a failure. */
int scenario_make(const struct spec *spec, const struct scenario_inputs *inputs,
		  struct scenario *scenario, struct srv6_error *err);
void scenario_free(struct scenario *scenario);

#endif
