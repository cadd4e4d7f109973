// SPDX-License-Identifier: GPL-2.0-only
/*
 * The address plan of the generated routers. The SIDs and the remote IPv6 networks share one 32-bit
 * locator block, so that shifting a NEXT-C-SID container can lead to either.
 */
#include "differential/network.h"

#define FIRST_REMOTE 0xa1
#define FIRST_SOURCE 0xf1

const char *const hook_names[] = { "prerouting", "input", "forward", "output", "postrouting" };

const char *device_name(uint32_t index)
{
	static const char *const names[] = {
		[0] = "none",	      [DEVICE_LO] = "lo",
		[DEVICE_P1] = "p1",   [DEVICE_P2] = "p2",
		[DEVICE_P3] = "p3",   [DEVICE_P4] = "p4",
		[DEVICE_P6] = "p6",   [DEVICE_VLAN] = "p1.100",
		[DEVICE_VRF] = "red", [DEVICE_SECOND_VRF] = "blue",
	};

	return index < ARRAY_SIZE(names) && names[index] ? names[index] : "missing";
}

static uint8_t link_of(enum device device)
{
	return device - DEVICE_P1 + 1;
}

struct srv6_addr address_on_link(int family, enum device device, uint8_t host)
{
	if (family == AF_INET)
		return (struct srv6_addr){ AF_INET, { 10, 0, link_of(device), host } };
	return (struct srv6_addr){ AF_INET6, { 0xfd, link_of(device), [15] = host } };
}

static struct srv6_addr host_in_network(int family, uint8_t network, uint8_t host)
{
	if (family == AF_INET)
		return (struct srv6_addr){ AF_INET, { 198, 18, network, host } };
	return (struct srv6_addr){ AF_INET6, { 0x20, 0x01, 0x0d, 0xb8, 0, network, [15] = host } };
}

static struct srv6_addr segment(uint8_t node, uint8_t host)
{
	return (struct srv6_addr){ AF_INET6, { 0xfc, 0xbb, [5] = node, [15] = host } };
}

struct srv6_addr address_remote(int family, unsigned int number, uint8_t host)
{
	if (family == AF_INET)
		return host_in_network(family, FIRST_REMOTE + number, host);
	return segment(FIRST_REMOTE + number, host);
}

struct srv6_addr address_steered(int family, unsigned int number, uint8_t host)
{
	return host_in_network(family, 1 + number, host);
}

struct srv6_addr address_source(int family, unsigned int number, uint8_t host)
{
	return host_in_network(family, FIRST_SOURCE + number, host);
}

struct srv6_addr address_sid(unsigned int number)
{
	return segment(1 + number, 0);
}

struct srv6_prefix network_of(struct srv6_addr address)
{
	struct srv6_prefix prefix = { address, address.family == AF_INET ? 24 : 48 };

	srv6_prefix_mask(&prefix);
	return prefix;
}

bool address_is_of_other_host(const uint8_t bytes[4])
{
	return bytes[0] == 198 && bytes[1] == 18;
}

void mac_on_link(enum device device, uint8_t host, uint8_t mac[6])
{
	memcpy(mac, (const uint8_t[]){ 2, 0, 0, 0, link_of(device), host }, 6);
}
