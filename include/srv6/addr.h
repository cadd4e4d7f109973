/* SPDX-License-Identifier: GPL-2.0-only */
/* Addresses and prefixes of either family. Bytes beyond the address are 0, so memcmp() works. */
#ifndef SRV6_ADDR_H
#define SRV6_ADDR_H

#include <netinet/in.h>

#include <srv6/error.h>

#define SRV6_ADDR_TEXT (INET6_ADDRSTRLEN + 4)

struct srv6_addr {
	uint8_t family; /* AF_UNSPEC: there is no address */
	uint8_t bytes[16];
};

struct srv6_prefix {
	struct srv6_addr addr;
	uint8_t len;
};

static inline unsigned int srv6_family_bytes(int family)
{
	return family == AF_INET ? 4 : 16;
}

static inline unsigned int srv6_family_bits(int family)
{
	return 8 * srv6_family_bytes(family);
}

static inline const char *srv6_family_name(int family)
{
	return family == AF_INET ? "IPv4" : "IPv6";
}

static inline bool srv6_addr_equal(const struct srv6_addr *a, const struct srv6_addr *b)
{
	return !memcmp(a, b, sizeof(*a));
}

/* `inet` or `inet6` */
int srv6_family_parse(const char *word, int *family, struct srv6_error *err);
/* family is the one required, or AF_UNSPEC for either. */
int srv6_addr_parse(const char *word, const char *what, int family, struct srv6_addr *addr,
		    struct srv6_error *err);
/* An IPv6 address that can stand in a packet's header: neither :: nor multicast. */
int srv6_addr_parse_unicast6(const char *word, const char *what, struct in6_addr *addr,
			     struct srv6_error *err);
struct srv6_addr srv6_addr_from(int family, const void *bytes);
const char *srv6_addr_format(const struct srv6_addr *addr, char text[SRV6_ADDR_TEXT]);

/* A bare address is a host prefix. Host bits are kept. */
int srv6_prefix_parse(const char *word, int family, struct srv6_prefix *prefix,
		      struct srv6_error *err);
/* Clears the host bits, and tells whether any was set. */
bool srv6_prefix_mask(struct srv6_prefix *prefix);
bool srv6_prefix_contains(const struct srv6_prefix *outer, const struct srv6_prefix *inner);
/* A host prefix is written as its address, as ip does. */
const char *srv6_prefix_format(const struct srv6_prefix *prefix, char text[SRV6_ADDR_TEXT]);

#endif
