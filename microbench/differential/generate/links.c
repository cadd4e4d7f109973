// SPDX-License-Identifier: GPL-2.0-only
/* Generates the steps that create and change the router's devices, addresses and neighbours. */
#include <linux/if_link.h>
#include <linux/if_vlan.h>

#include "differential/generate/request.h"

#define MTU_WITHOUT_IPV6 1000

static void put_kind(struct netlink_request *request, enum device device)
{
	const char *kind = device >= DEVICE_VRF	 ? "vrf" :
			   device == DEVICE_VLAN ? "vlan" :
			   device == DEVICE_P3	 ? OBSERVER_OFFLOAD_KIND :
						   OBSERVER_PORT_KIND;
	struct nlattr *info = NEST(request, IFLA_LINKINFO), *data;

	SAY(request, " type %s", kind);
	PUT_TEXT(request, IFLA_INFO_KIND, kind);
	data = NEST(request, IFLA_INFO_DATA);
	if (device >= DEVICE_VRF)
		PUT_U32(request, IFLA_VRF_TABLE,
			device == DEVICE_VRF ? VRF_TABLE : SECOND_VRF_TABLE);
	if (device == DEVICE_VLAN)
		PUT_U16(request, IFLA_VLAN_ID, VLAN_ID);
	mnl_attr_nest_end(&request->header, data);
	mnl_attr_nest_end(&request->header, info);
}

static void add_link(struct generator *gen, enum device device)
{
	const struct ifinfomsg head = { .ifi_index = (int)device,
					.ifi_flags = IFF_UP,
					.ifi_change = IFF_UP };
	struct netlink_request request;
	uint8_t mac[6];

	request_begin(&request, gen, RTM_NEWLINK, NLM_F_CREATE, &head, sizeof(head));
	SAY(&request, "link add %s", device_name(device));
	PUT_TEXT(&request, IFLA_IFNAME, device_name(device));
	mac_on_link(device, 1, mac);
	PUT(&request, IFLA_ADDRESS, mac, sizeof(mac));
	if (device == DEVICE_VLAN)
		PUT_U32(&request, IFLA_LINK, DEVICE_P1);
	if (device == DEVICE_P4)
		PUT_U32(&request, IFLA_MASTER, DEVICE_VRF);
	if (device == DEVICE_P6)
		PUT_U32(&request, IFLA_MTU, MTU_WITHOUT_IPV6);
	put_kind(&request, device);
	request_end(&request);
}

static void add_address(struct generator *gen, int type, enum device device,
			struct srv6_addr address)
{
	const struct srv6_prefix prefix = { address, address.family == AF_INET ? 24 : 64 };
	const struct ifaddrmsg head = { address.family, prefix.len, IFA_F_NODAD,
					.ifa_index = device };
	struct netlink_request request;

	request_begin(&request, gen, type, type == RTM_NEWADDR ? REPLACE : 0, &head, sizeof(head));
	SAY(&request, "address %s %s dev %s", type == RTM_NEWADDR ? "add" : "del",
	    PREFIX_TEXT(&prefix), device_name(device));
	PUT_ADDRESS(&request, IFA_LOCAL, &address);
	request_end(&request);
}

static void add_neighbour(struct generator *gen, enum device device, struct srv6_addr address,
			  uint8_t mac_host)
{
	const struct ndmsg head = { address.family, .ndm_ifindex = (int)device,
				    .ndm_state = NUD_PERMANENT };
	struct netlink_request request;
	uint8_t mac[6];

	mac_on_link(device, mac_host, mac);
	request_begin(&request, gen, RTM_NEWNEIGH, REPLACE, &head, sizeof(head));
	SAY(&request, "neighbour replace %s dev %s lladdr 02:00:00:00:%02x:%02x",
	    ADDRESS_TEXT(&address), device_name(device), mac[4], mac[5]);
	PUT_ADDRESS(&request, NDA_DST, &address);
	PUT(&request, NDA_LLADDR, mac, sizeof(mac));
	request_end(&request);
}

static void add_to_link(struct generator *gen, enum device device, int family)
{
	add_address(gen, RTM_NEWADDR, device, address_on_link(family, device, 1));
	for (uint8_t host = 2; host <= 3; host++)
		add_neighbour(gen, device, address_on_link(family, device, host), host);
}

static void add_addresses_and_neighbours(struct generator *gen, enum device device)
{
	add_to_link(gen, device, AF_INET);
	if (device != DEVICE_P6)
		add_to_link(gen, device, AF_INET6);
}

static void change_neighbour(struct generator *gen)
{
	const int family = choose_family(gen);
	const enum device device = choose_link(gen);
	const uint8_t host = PICK(gen, 2, 3);

	add_neighbour(gen, device, address_on_link(family, device, host), 4 + below(gen, 200));
}

/*
 * Adds or deletes an extra IPv6 address. It competes with the link's first address when the kernel
 * selects the outer source address.
 */
static void change_address(struct generator *gen)
{
	const enum device device = choose_link(gen);
	struct srv6_addr address = address_on_link(AF_INET6, device, 0x77);

	if (chance(gen, 50))
		memcpy(address.bytes, address_sid(0xb0 + device).bytes, 8);
	add_address(gen, chance(gen, 70) ? RTM_NEWADDR : RTM_DELADDR, device, address);
}

static void begin_link(struct netlink_request *request, struct generator *gen, enum device device,
		       bool is_up)
{
	const struct ifinfomsg head = { .ifi_index = (int)device,
					.ifi_flags = is_up ? IFF_UP : 0,
					.ifi_change = IFF_UP };

	request_begin(request, gen, RTM_NEWLINK, 0, &head, sizeof(head));
	SAY(request, "link set %s %s", device_name(device), is_up ? "up" : "down");
}

static void set_link(struct generator *gen, enum device device, bool is_up)
{
	struct netlink_request request;

	begin_link(&request, gen, device, is_up);
	request_end(&request);
}

static void set_link_number(struct generator *gen, enum device device, const char *name, int type,
			    uint32_t value)
{
	struct netlink_request request;

	begin_link(&request, gen, device, true);
	SAY(&request, " %s %u", name, value);
	request_put(&request, name, type, &value, type == IFLA_CARRIER ? 1 : sizeof(value));
	request_end(&request);
}

static void change_mtu(struct generator *gen)
{
	const enum device device = choose_link(gen);

	set_link_number(gen, device, "mtu", IFLA_MTU, PICK(gen, 1280, 1280, 1340, 1500, 9000));
}

/*
 * Turns a device's carrier off or on. Losing the carrier deletes the device's nexthop objects and
 * the routes that use them, so those are added again when the carrier returns.
 */
static void change_carrier(struct generator *gen)
{
	const enum device device = PICK(gen, DEVICE_P2, DEVICE_P3, DEVICE_P3, DEVICE_P6);
	const bool has_carrier = chance(gen, 50);

	set_link_number(gen, device, "carrier", IFLA_CARRIER, has_carrier);
	if (has_carrier)
		add_routes_on(gen, device);
}

static void change_vlan(struct generator *gen)
{
	const struct ifla_vlan_flags flags = { chance(gen, 30), VLAN_FLAG_REORDER_HDR };
	struct netlink_request request;
	struct nlattr *info, *data;

	begin_link(&request, gen, DEVICE_VLAN, true);
	SAY(&request, " type vlan reorder_hdr %s", flags.flags ? "on" : "off");
	info = NEST(&request, IFLA_LINKINFO);
	PUT_TEXT(&request, IFLA_INFO_KIND, "vlan");
	data = NEST(&request, IFLA_INFO_DATA);
	PUT(&request, IFLA_VLAN_FLAGS, &flags, sizeof(flags));
	mnl_attr_nest_end(&request.header, data);
	mnl_attr_nest_end(&request.header, info);
	request_end(&request);
}

static void bounce_link(struct generator *gen)
{
	const enum device device = PICK(gen, DEVICE_P2, DEVICE_P3, DEVICE_VLAN);

	set_link(gen, device, false);
	set_link(gen, device, true);
	add_addresses_and_neighbours(gen, device);
	add_routes_on(gen, device);
}

void add_links(struct generator *gen)
{
	set_link(gen, DEVICE_LO, true);
	add_link(gen, DEVICE_VRF);
	add_link(gen, DEVICE_SECOND_VRF);
	add_sysctl(gen, "net/vrf/strict_mode=1");
	for (enum device device = DEVICE_P1; device <= DEVICE_P6; device++) {
		add_link(gen, device);
		add_addresses_and_neighbours(gen, device);
	}
	/*
	 * A new VLAN queues a link event, which the kernel may delay for up to a second. Handling
	 * that event invalidates every route's cache, so it must not happen at a random later step.
	 * Toggling another device's carrier causes an urgent event, which makes the kernel handle
	 * the whole queue at once.
	 */
	set_link_number(gen, DEVICE_P6, "carrier", IFLA_CARRIER, false);
	set_link_number(gen, DEVICE_P6, "carrier", IFLA_CARRIER, true);
}

void change_link(struct generator *gen)
{
	static const struct choice choices[] = {
		{ 4, change_neighbour }, { 5, change_address }, { 4, change_mtu },
		{ 4, change_carrier },	 { 1, change_vlan },	{ 1, bounce_link },
	};

	choose_and_do(gen, choices, ARRAY_SIZE(choices));
}

static void delete_link(struct generator *gen, enum device device)
{
	const struct ifinfomsg head = { .ifi_index = (int)device };
	struct netlink_request request;

	request_begin(&request, gen, RTM_DELLINK, 0, &head, sizeof(head));
	SAY(&request, "link del %s", device_name(device));
	request_end(&request);
}

void add_harsh_change(struct generator *gen)
{
	const enum device device = PICK(gen, DEVICE_P2, DEVICE_P3, DEVICE_P4, DEVICE_VRF);

	switch (below(gen, 10)) {
	case 0:
		set_link(gen, device, false);
		break;
	case 6:
		set_link_number(gen, choose_link(gen), "carrier", IFLA_CARRIER, false);
		break;
	case 1:
		set_link_number(gen, device, "mtu", IFLA_MTU, MTU_WITHOUT_IPV6);
		break;
	case 2:
		set_link_number(gen, DEVICE_P2, "master", IFLA_MASTER, DEVICE_VRF);
		break;
	case 3:
		add_sysctl(gen, "net/ipv6/conf/%s/disable_ipv6=1", device_name(device));
		break;
	case 4:
		add_sysctl(gen, "net/ipv%u/conf/all/forwarding=0", PICK(gen, 4, 6));
		break;
	case 5:
		add_sysctl(gen, "net/vrf/strict_mode=0");
		break;
	default:
		delete_link(gen, chance(gen, 50) ? DEVICE_VRF : device);
	}
}
