// SPDX-License-Identifier: GPL-2.0-only
/*
 * Helpers for the `describe` callbacks (see <srv6/facts.h>). They build the keys of resources, such
 * as subnets and VRF tables, and add the dependencies that several kinds of object have.
 */
#include <srv6/object.h>

struct srv6_key srv6_device_key(unsigned int ifindex)
{
	return (struct srv6_key){ &srv6_device_object, ifindex };
}

/* In a resource's key, `object` is the kind of object that provides the resource. */
struct srv6_key srv6_resource(enum srv6_aspect aspect, uint32_t number, int family)
{
	static const struct srv6_object *const providers[] = {
		[SRV6_ADDRESSES_OF_DEVICE] = &srv6_address_object,
		[SRV6_SOURCE_ADDRESS] = &srv6_address_object,
		[SRV6_SUBNET] = &srv6_address_object,
		[SRV6_CONNECTED_ROUTE] = &srv6_address_object,
		[SRV6_ROUTES_OF_TABLE] = &srv6_route_object,
		[SRV6_VRF_OF_TABLE] = &srv6_device_object,
		[SRV6_VRF_MEMBERSHIP] = &srv6_link_object,
		[SRV6_DEVICE_NAME] = &srv6_device_object,
		[SRV6_VLAN_TAG] = &srv6_device_object,
		[SRV6_RULES_OF_FAMILY] = &srv6_rule_object,
	};

	return (struct srv6_key){ providers[aspect], number, .family = family, .aspect = aspect };
}

struct srv6_key srv6_prefix_resource(enum srv6_aspect aspect, uint32_t number,
				     struct srv6_prefix prefix)
{
	struct srv6_key key = srv6_resource(aspect, number, prefix.addr.family);

	srv6_prefix_mask(&prefix);
	key.len = prefix.len;
	memcpy(key.bytes, prefix.addr.bytes, sizeof(key.bytes));
	return key;
}

struct srv6_key srv6_source_resource(const struct srv6_addr *addr)
{
	const struct srv6_prefix host = { *addr, srv6_family_bits(addr->family) };

	return srv6_prefix_resource(SRV6_SOURCE_ADDRESS, 0, host);
}

void srv6_facts_depend_on_device(struct srv6_facts *facts, unsigned int ifindex,
				 enum srv6_requirement requirement, unsigned int removed_by)
{
	const struct srv6_dependency device = { srv6_device_key(ifindex), requirement,
						.removed_by = SRV6_GONE | removed_by };

	if (ifindex)
		srv6_facts_depend(facts, device);
}

void srv6_facts_depend_on_path(struct srv6_facts *facts, const struct srv6_path *path)
{
	const uint32_t key_id = srv6_seg6_number(&path->seg6, SRV6_HMAC);
	const uint32_t table = srv6_seg6_number(&path->seg6, SRV6_VRFTABLE);
	const struct srv6_dependency addresses = { srv6_resource(SRV6_ADDRESSES_OF_DEVICE,
								 path->ifindex, path->via.family) };
	const struct srv6_dependency hmac = { { &srv6_hmac_object, key_id } };
	/*
	 * A SID with `vrftable` caches the ifindex of the table's VRF device. If that device is
	 * replaced by a new one, the SID drops every packet.
	 */
	const struct srv6_dependency vrf = { srv6_resource(SRV6_VRF_OF_TABLE, table, AF_UNSPEC),
					     .changed_by = SRV6_VRF_CREATED };

	if (path->via.family)
		srv6_facts_depend(facts, addresses);
	if (key_id)
		srv6_facts_depend(facts, hmac);
	if (table)
		srv6_facts_depend(facts, vrf);
}

void srv6_change_describe(const struct srv6_change *change, struct srv6_facts *facts)
{
	memset(facts, 0, offsetof(struct srv6_facts, provided));
	facts->phase = SRV6_PHASE_SETTINGS;
	change->object->describe(change, facts);
}

bool srv6_change_is_secret(const struct srv6_change *change)
{
	struct srv6_facts facts;

	srv6_change_describe(change, &facts);
	return facts.is_secret;
}

enum srv6_maker srv6_change_maker(const struct srv6_change *found)
{
	struct srv6_facts facts;

	srv6_change_describe(found, &facts);
	return facts.maker;
}

int srv6_change_unsaid_family(const struct srv6_change *change)
{
	struct srv6_facts facts;

	srv6_change_describe(change, &facts);
	return facts.unsaid_family;
}
