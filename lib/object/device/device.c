// SPDX-License-Identifier: GPL-2.0-only
/*
 * Creates and modifies network devices, and reads them from libnl's link objects. Whatever is
 * specific to VLANs, VRFs or dummies is done by their struct device_type.
 */
#include <errno.h>
#include <netlink/route/link.h>

#include "row.h"

static const struct device_type *const types[] = { &vlan_type, &vrf_type, &dummy_type };

const struct device_type *device_type_of(enum srv6_device_kind kind)
{
	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		if (types[i]->kind == kind)
			return types[i];
	return NULL;
}

const struct srv6_object *srv6_device_kind_object(enum srv6_device_kind kind)
{
	const struct device_type *type = device_type_of(kind);

	return type ? type->object : &srv6_device_object;
}

const struct device_type *device_type_of_object(const struct srv6_object *object)
{
	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		if (types[i]->object == object)
			return types[i];
	return NULL;
}

const char *srv6_device_kind_name(enum srv6_device_kind kind)
{
	return device_type_of(kind)->name;
}

bool srv6_device_is_ours(const struct srv6_device *device)
{
	return device->kind != SRV6_DEVICE_OTHER && device->facts.group == SRV6_OWNER;
}

bool srv6_device_is_cable(const struct srv6_device *device)
{
	const char *type = device->facts.type;

	return !*type || streq(type, "veth") || streq(type, "netkit") || streq(type, "dsa");
}

static int explain(const struct device_type *type, struct srv6_error *err)
{
	if (type && err->errnum == EEXIST)
		return srv6_hint(err, "%s", type->exists);
	if (type && err->errnum == EOPNOTSUPP)
		return srv6_hint(err, "%s", type->unsupported);
	if (err->errnum == ENETDOWN)
		return srv6_hint(err, "bring the parent device up first");
	return -1;
}

/*
 * Allocates a request with the settings that every kind of device has: name, group and up or down.
 */
static struct rtnl_link *new_link(const struct srv6_device *device, struct srv6_error *err)
{
	struct rtnl_link *link = srv6_link_new(device->name, err);

	if (!link)
		return NULL;
	rtnl_link_set_group(link, device->facts.group);
	srv6_link_write_up(link, device->facts.up);
	return link;
}

static int write_new(const struct srv6_device *device, struct rtnl_link *link,
		     struct srv6_error *err)
{
	static const uint8_t no_mac[ETH_ALEN];
	const struct srv6_link_facts *facts = &device->facts;
	const bool has_mac = memcmp(facts->mac, no_mac, ETH_ALEN) != 0;
	unsigned int master = 0;

	if (*device->master && srv6_link_index(device->master, &master, err))
		return -1;
	if (master)
		rtnl_link_set_master(link, (int)master);
	rtnl_link_set_ifindex(link, (int)facts->ifindex);
	if (facts->mtu)
		rtnl_link_set_mtu(link, facts->mtu);
	if (has_mac && srv6_link_write_mac(link, facts->mac, err))
		return -1;
	return device_type_of(device->kind)->write_new(device, link, err);
}

int srv6_device_add(struct srv6_nl *nl, const struct srv6_device *device, struct srv6_error *err)
{
	struct rtnl_link *link = new_link(device, err);

	if (!link)
		return -1;
	if (write_new(device, link, err)) {
		rtnl_link_put(link);
		return -1;
	}
	if (srv6_link_send(nl, link, NLM_F_CREATE | NLM_F_EXCL, err))
		return explain(device_type_of(device->kind), err);
	return 0;
}

int srv6_device_set(struct srv6_nl *nl, const struct srv6_device *device, struct srv6_error *err)
{
	const struct device_type *type = device_type_of(device->kind);
	struct rtnl_link *link = new_link(device, err);

	if (!link)
		return -1;
	if (type && type->write_change && type->write_change(device, link, err)) {
		rtnl_link_put(link);
		return -1;
	}
	if (srv6_link_send(nl, link, 0, err))
		return explain(type, err);
	return 0;
}

void srv6_device_read(struct rtnl_link *link, struct srv6_device *device)
{
	*device = (struct srv6_device){};
	snprintf(device->name, sizeof(device->name), "%s", rtnl_link_get_name(link));
	srv6_link_read(link, &device->facts);
	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		if (types[i]->read(link, device))
			device->kind = types[i]->kind;
}
