// SPDX-License-Identifier: GPL-2.0-only
/*
 * Converts the address constants of topology.h from text to binary. A constant that does not parse
 * is a bug in this program, so that aborts.
 */
#include "scenario/topology.h"

const struct topology_macs topology_standard_macs = {
	.sender = { 2, 0, 0, 0, 1, 1 },
	.in = { 2, 0, 0, 0, 1, 2 },
	.out = { 2, 0, 0, 0, 2, 2 },
	.next_hop = { 2, 0, 0, 0, 2, 1 },
};

struct srv6_prefix topology_prefix(const char *text)
{
	struct srv6_prefix prefix;
	struct srv6_error err;

	if (srv6_prefix_parse(text, AF_UNSPEC, &prefix, &err))
		abort();
	return prefix;
}

struct srv6_addr topology_address(const char *text)
{
	return topology_prefix(text).addr;
}

struct in6_addr topology_address6(const char *text)
{
	const struct srv6_addr addr = topology_address(text);
	struct in6_addr addr6;

	memcpy(&addr6, addr.bytes, sizeof(addr6));
	return addr6;
}

struct in6_addr topology_segment(unsigned int index)
{
	return (struct in6_addr){ .s6_addr16 = { htons(FIRST_SEGMENT + index) } };
}

struct srv6_addr topology_gateway(int family, uint8_t path)
{
	struct srv6_addr gateway = topology_address(family == AF_INET ? NEXT_HOP4 : NEXT_HOP6);

	gateway.bytes[srv6_family_bytes(family) - 1] = FIRST_GATEWAY + path;
	return gateway;
}

struct in6_addr topology_segment_of_path(unsigned int index, uint8_t path)
{
	struct in6_addr segment = topology_segment(index);

	if (index == 0)
		segment.s6_addr[sizeof(segment) - 1] = path;
	return segment;
}
