// SPDX-License-Identifier: GPL-2.0-only
/* What all catalogues share in making a scenario. */
#include <assert.h>

#include "scenario/scenario.h"
#include "scenario/topology.h"

void network_add_sink(struct network *network, const char *name, const uint8_t mac[ETH_ALEN])
{
	struct network_sink *sink = &network->sinks[network->nsinks++];

	assert(network->nsinks <= NETWORK_MAX_ITEMS);
	snprintf(sink->name, sizeof(sink->name), "%s", name);
	memcpy(sink->mac, mac, ETH_ALEN);
}

void network_add_address(struct network *network, const char *dev, const char *prefix)
{
	struct network_address *address = &network->addresses[network->naddresses++];

	assert(network->naddresses <= NETWORK_MAX_ITEMS);
	snprintf(address->dev, sizeof(address->dev), "%s", dev);
	address->prefix = topology_prefix(prefix);
}

void network_add_neighbour(struct network *network, const char *dev, const char *addr,
			   const uint8_t mac[ETH_ALEN])
{
	struct network_neighbour *neighbour = &network->neighbours[network->nneighbours++];

	assert(network->nneighbours <= NETWORK_MAX_ITEMS);
	snprintf(neighbour->dev, sizeof(neighbour->dev), "%s", dev);
	neighbour->addr = topology_address(addr);
	memcpy(neighbour->mac, mac, ETH_ALEN);
}

int scenario_make(const struct spec *spec, const struct scenario_inputs *inputs,
		  struct scenario *scenario, struct srv6_error *err)
{
	*scenario = (struct scenario){ spec->entry->family };
	*list_append(&scenario->requirements.options) = "CONFIG_IPV6";
	return spec->catalogue->make(spec, inputs, scenario, err);
}

void scenario_free(struct scenario *scenario)
{
	table_free(&scenario->table);
	draw_free(&scenario->draw);
	tree_free(&scenario->tree);
}
