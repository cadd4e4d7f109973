// SPDX-License-Identifier: GPL-2.0-only
/* The helpers that all catalogues use to make a scenario: its network and its routing table. */
#include <assert.h>

#include "scenario/file.h"
#include "scenario/layers.h"
#include "scenario/topology.h"

void network_add_sink(struct network *network, const char *name, const uint8_t mac[ETH_ALEN])
{
	struct network_sink *sink = &network->sinks[network->nsinks++];

	assert(network->nsinks <= NETWORK_MAX_SINKS);
	snprintf(sink->name, sizeof(sink->name), "%s", name);
	memcpy(sink->mac, mac, ETH_ALEN);
}

void network_add_address(struct network *network, const char *dev, const char *prefix)
{
	struct network_address *address = &network->addresses[network->naddresses++];

	assert(network->naddresses <= NETWORK_MAX_ADDRESSES);
	snprintf(address->dev, sizeof(address->dev), "%s", dev);
	address->prefix = topology_prefix(prefix);
}

void network_add_neighbour(struct network *network, const char *dev, struct srv6_addr addr,
			   const uint8_t mac[ETH_ALEN])
{
	struct network_neighbour *neighbour = &network->neighbours[network->nneighbours++];

	assert(network->nneighbours <= NETWORK_MAX_NEIGHBOURS);
	snprintf(neighbour->dev, sizeof(neighbour->dev), "%s", dev);
	neighbour->addr = addr;
	memcpy(neighbour->mac, mac, ETH_ALEN);
}

void network_add_gateways(struct network *network, struct srv6_addr gateway, uint32_t paths,
			  const struct topology_macs *macs)
{
	uint8_t mac[ETH_ALEN];

	memcpy(mac, macs->next_hop, ETH_ALEN);
	for (uint32_t path = 0; path < paths; path++) {
		gateway.bytes[srv6_family_bytes(gateway.family) - 1] = FIRST_GATEWAY + path;
		network_add_neighbour(network, OUT_DEV, gateway, mac);
		mac[PATH_BYTE_OF_MAC]++;
	}
}

void network_add_router(struct network *network, const struct topology_macs *macs)
{
	network_add_sink(network, OUT_DEV, macs->out);
	network_add_sink(network, IN_DEV, macs->in);
	network_add_address(network, IN_DEV, IN6 "/64");
	network_add_address(network, IN_DEV, IN4 "/24");
	network_add_address(network, OUT_DEV, OUT6 "/64");
	network_add_address(network, OUT_DEV, OUT4 "/24");
	network_add_neighbour(network, OUT_DEV, topology_address(NEXT_HOP6), macs->next_hop);
	network_add_neighbour(network, OUT_DEV, topology_address(NEXT_HOP4), macs->next_hop);
}

static int make_prefixes(const struct spec *spec, const struct scenario_inputs *inputs,
			 struct scenario *scenario, struct srv6_error *err)
{
	const struct catalogue_entry *entry = spec->entry;

	if (!inputs->table || !entry->table.takes_file)
		return table_generate(entry->table.shape, entry->family, spec->values[KEY_ROUTES],
				      inputs->seed, &scenario->table, err);

	scenario->table = table_family(inputs->table, entry->family);
	scenario->table_path = inputs->table_path;
	if (!scenario->table.count)
		return srv6_bad_input(err, "%s holds no %s prefix, which %s needs",
				      inputs->table_path, srv6_family_name(entry->family),
				      spec->name);
	return 0;
}

int scenario_make_table(const struct spec *spec, const struct scenario_inputs *inputs,
			struct scenario *scenario, struct srv6_error *err)
{
	if (make_prefixes(spec, inputs, scenario, err))
		return -1;
	return tree_build(&scenario->table, &scenario->tree, err);
}

bool scenario_acknowledges(const struct scenario *scenario)
{
	const struct frame_list *frames = scenario->file ? &scenario->file->frames : NULL;

	for (size_t i = 0; frames && i < frames->count; i++) {
		struct layers layers;

		if (frames->frames[i].fate.outcome != OUTCOME_SOCKET)
			continue;
		layers = layers_of(frame_list_view(frames, i));
		if (layers_transport(&layers)->protocol == IPPROTO_TCP)
			return true;
	}
	return false;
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
	frame_list_free(&scenario->tunnels);
}
