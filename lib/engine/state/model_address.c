// SPDX-License-Identifier: GPL-2.0-only
/*
 * Predicts the side effects of adding or removing an address, apart from the removal of the objects
 * that depend directly on that address, which model.c handles.
 */
#include <linux/rtnetlink.h>

#include "state/model.h"

/*
 * Marks the device's promote_secondaries sysctl as at risk. To delete one IPv4 address without its
 * secondary addresses, srv6ctl turns that sysctl on for a moment.
 */
static int endanger_promotion(struct state *state, const struct srv6_key *address,
			      struct srv6_error *err)
{
	struct entry *sysctl;

	if (address->family != AF_INET)
		return 0;
	if (model_find_sysctl(state, "ipv4", address->number, "promote_secondaries", &sysctl, err))
		return -1;
	if (sysctl)
		sysctl->is_at_risk = true;
	return 0;
}

int model_address_added(struct state *state, const struct entry *address, struct srv6_error *err)
{
	const struct srv6_key key = entry_key(address);

	/*
	 * The kernel creates routes for a new address, and the state will lack them. An undo would
	 * delete the address, and srv6ctl may change promote_secondaries to do that.
	 */
	state->unlisted_rows |= row_bit(&srv6_route_object);
	return endanger_promotion(state, &key, err);
}

/*
 * A plain delete of a subnet's primary (oldest) IPv4 address also deletes its secondary addresses,
 * unless promote_secondaries is set.
 */
/* NOLINTNEXTLINE(misc-no-recursion): each level has removed an address. */
static int remove_secondaries(struct state *state, const struct entry *address,
			      const struct srv6_key *subnet, struct srv6_error *err)
{
	const struct resource *resource = state_resource(state, subnet);
	const struct entry *op = state->op;
	long promotes_all, promotes;

	if (!resource || subnet->family != AF_INET || !op || op->verb != SRV6_DEL || op->is_exact)
		return 0;
	srv6_for_each_item(struct entry *, other, &resource->providers)
		if (!(*other)->is_removed && (*other)->rank < address->rank)
			return 0;
	if (model_sysctl_value(state, "ipv4", 0, "promote_secondaries", &promotes_all, err) ||
	    model_sysctl_value(state, "ipv4", subnet->number, "promote_secondaries", &promotes,
			       err))
		return -1;
	if (promotes_all || promotes)
		return 0;
	srv6_for_each_item(struct entry *, other, &resource->providers)
		if (model_remove(state, *other, LOSS_SIDE_EFFECT, err))
			return -1;
	return 0;
}

int model_address_effects(struct state *state, const struct entry *address,
			  const struct srv6_facts *facts, struct srv6_error *err)
{
	const struct srv6_key key = entry_key(address), device = srv6_device_key(key.number);

	srv6_for_each_provided(resource, facts)
		if (resource->aspect == SRV6_SUBNET &&
		    (state_raise(state, resource, SRV6_SUBNET_CHANGED, err) ||
		     remove_secondaries(state, address, resource, err)))
			return -1;
	if (key.family == AF_INET && !state_provider(state, &facts->role) &&
	    state_raise(state, &device, SRV6_IPV4_OFF, err))
		return -1;
	return endanger_promotion(state, &key, err);
}

/* Returns the routing table of the device's VRF, or the main table if the device is in no VRF. */
static uint32_t table_of(struct state *state, unsigned int ifindex)
{
	struct srv6_device device;

	if (!state_get_device(state, ifindex, &device))
		return RT_TABLE_MAIN;
	if (device.kind != SRV6_DEVICE_VRF &&
	    !state_get_device(state, device.facts.master, &device))
		return RT_TABLE_MAIN;
	return device.kind == SRV6_DEVICE_VRF ? device.table : RT_TABLE_MAIN;
}

/*
 * If a route is in the same table as the removed address's device, the route needs another copy of
 * the address on a device of that table. A route in any other table can use a copy on any device.
 * An IPv6 address that the plan has just added does not count, since it starts as tentative.
 */
bool model_keeps_source(struct state *state, const struct entry *route, const struct entry *address,
			const struct srv6_key *source)
{
	const uint32_t table = table_of(state, entry_key(address).number);
	const bool needs_that_table = entry_key(route).number == table;

	srv6_for_each_item(struct entry *, other, &state_resource(state, source)->providers) {
		if ((*other)->is_removed || (source->family == AF_INET6 && (*other)->is_predicted))
			continue;
		if (!needs_that_table || table_of(state, entry_key(*other).number) == table)
			return true;
	}
	return false;
}
