// SPDX-License-Identifier: GPL-2.0-only
/* VLANs and VRFs, to and from the kernel. */
#include <errno.h>
#include <netlink/route/link.h>
#include <netlink/route/link/vlan.h>
#include <netlink/route/link/vrf.h>
#include <srv6/device.h>

#define FLAG_REORDER_HDR 0x1

/* With what can be both given at birth and changed later. */
static struct rtnl_link *new_link(const struct srv6_device *device, bool typed)
{
	struct rtnl_link *link = !typed				  ? rtnl_link_alloc() :
				 device->kind == SRV6_DEVICE_VLAN ? rtnl_link_vlan_alloc() :
								    rtnl_link_vrf_alloc();

	if (!link)
		return NULL;
	rtnl_link_set_name(link, device->name);
	rtnl_link_set_group(link, device->facts.group);
	(device->facts.up ? rtnl_link_set_flags : rtnl_link_unset_flags)(link, IFF_UP);
	if (device->kind == SRV6_DEVICE_VLAN)
		(device->reorder_hdr ? rtnl_link_vlan_set_flags :
				       rtnl_link_vlan_unset_flags)(link, FLAG_REORDER_HDR);
	return link;
}

static int explain(const struct srv6_device *device, struct srv6_error *err)
{
	const bool vlan = device->kind == SRV6_DEVICE_VLAN;

	switch (err->errnum) {
	case EEXIST:
		return srv6_hint(err, "that name, or that %s, exists",
				 vlan ? "id on that link" : "table's VRF");
	case EOPNOTSUPP:
		return srv6_hint(
			err, "%s",
			vlan ? "the link, or this kernel (CONFIG_VLAN_8021Q), has no VLAN support" :
			       "this kernel has no VRF support (CONFIG_NET_VRF)");
	case ENETDOWN:
		return srv6_hint(err, "bring the parent device up first");
	default:
		return -1;
	}
}

static void set_facts(struct rtnl_link *link, const struct srv6_link_facts *facts)
{
	static const uint8_t none[ETH_ALEN];

	rtnl_link_set_ifindex(link, (int)facts->ifindex);
	if (facts->mtu)
		rtnl_link_set_mtu(link, facts->mtu);
	if (memcmp(facts->mac, none, ETH_ALEN) != 0) {
		struct nl_addr *mac = nl_addr_build(AF_LLC, facts->mac, ETH_ALEN);

		if (mac)
			rtnl_link_set_addr(link, mac);
		nl_addr_put(mac);
	}
}

int srv6_device_add(struct srv6_nl *nl, const struct srv6_device *device, struct srv6_error *err)
{
	const bool vlan = device->kind == SRV6_DEVICE_VLAN;
	unsigned int parent = 0;
	struct rtnl_link *link;

	if (vlan && srv6_link_index(device->link, &parent, err))
		return -1;
	link = new_link(device, true);
	if (!link)
		return srv6_no_memory(err);
	set_facts(link, &device->facts);
	if (vlan) {
		rtnl_link_set_link(link, (int)parent);
		rtnl_link_vlan_set_id(link, device->id);
		rtnl_link_vlan_set_protocol(link, htons(device->protocol));
	} else {
		rtnl_link_vrf_set_tableid(link, device->table);
	}
	return srv6_link_send(nl, link, NLM_F_CREATE | NLM_F_EXCL, err) ? explain(device, err) : 0;
}

int srv6_device_set(struct srv6_nl *nl, const struct srv6_device *device, struct srv6_error *err)
{
	/* A VRF refuses any change that names its kind. */
	struct rtnl_link *link = new_link(device, device->kind == SRV6_DEVICE_VLAN);

	if (!link)
		return srv6_no_memory(err);
	return srv6_link_send(nl, link, 0, err) ? explain(device, err) : 0;
}

void srv6_device_read(struct rtnl_link *link, struct srv6_device *device)
{
	*device = (struct srv6_device){};
	snprintf(device->name, sizeof(device->name), "%s", rtnl_link_get_name(link));
	srv6_link_read(link, &device->facts);
	if (rtnl_link_is_vrf(link) && !rtnl_link_vrf_get_tableid(link, &device->table))
		device->kind = SRV6_DEVICE_VRF;
	if (!rtnl_link_is_vlan(link))
		return;
	device->kind = SRV6_DEVICE_VLAN;
	device->id = rtnl_link_vlan_get_id(link);
	device->protocol = ntohs(rtnl_link_vlan_get_protocol(link));
	device->reorder_hdr = rtnl_link_vlan_get_flags(link) & FLAG_REORDER_HDR;
	if (device->facts.parent)
		if_indextoname(device->facts.parent, device->link);
}
