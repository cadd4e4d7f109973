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
#include "table/draw.h"
#include "table/tree.h"

#define MAX_SCENARIOS 512
#define NETWORK_MAX_ITEMS 8

/* A device of the module's, which counts what is sent through it and keeps the last frame. */
struct network_sink {
	char name[IFNAMSIZ];
	uint8_t mac[ETH_ALEN];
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
	struct network_sink sinks[NETWORK_MAX_ITEMS]; /* packets must leave by the first */
	struct network_address addresses[NETWORK_MAX_ITEMS];
	struct network_neighbour neighbours[NETWORK_MAX_ITEMS];
	size_t nsinks, naddresses, nneighbours;
};

/* What a kernel must have for a scenario. Only a lack of this excuses a kernel that refuses it. */
struct requirements {
	struct texts options; /* of its configuration, such as CONFIG_NET_VRF */
	const char *since; /* the first version, or NULL */
};

/* Texts are in the pool or constant, and NULL where there is none. */
struct scenario {
	int family; /* of the innermost packet, or of the table */
	struct network network;
	struct requirements requirements;
	/* Lines of `srv6ctl batch`. A testbed has settings of its own, and takes only the routes. */
	const char *settings, *routes;

	/* Each prefix gets a copy of the route, which is in the words of `srv6ctl route add`. */
	struct table table;
	const char *table_route;
	const char *table_path; /* NULL if the table is generated */
	/* Each length of prefix gets a gateway of its own, since a look-up shows only the gateway. */
	bool spreads_gateways;

	/* The input is a frame or addresses. The other of the two is empty. */
	struct frame frame;
	struct draw draw;

	struct prefix_tree
		tree; /* of the table, which tells the route that each address must find */
	struct frame expected; /* of the last flow, which is the one that each round hands back */
};

void network_add_sink(struct network *network, const char *name, const uint8_t mac[ETH_ALEN]);
/* These two take the constants of topology.h. */
void network_add_address(struct network *network, const char *dev, const char *prefix);
void network_add_neighbour(struct network *network, const char *dev, const char *addr,
			   const uint8_t mac[ETH_ALEN]);

static inline size_t scenario_address_bytes(const struct scenario *scenario)
{
	return scenario->draw.count * srv6_family_bytes(scenario->family);
}

/* Free it also after a failure. */
int scenario_make(const struct spec *spec, const struct scenario_inputs *inputs,
		  struct scenario *scenario, struct srv6_error *err);
void scenario_free(struct scenario *scenario);

#endif
