/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * IPv4 and IPv6 addresses and prefixes. The bytes that an IPv4 address does not use are always 0,
 * so the structs can be compared with memcmp().
 */
#ifndef SRV6_ADDR_H
#define SRV6_ADDR_H

#include <netinet/in.h>

#include <srv6/error.h>

#define SRV6_ADDR_TEXT (INET6_ADDRSTRLEN + 4)

struct srv6_addr {
	uint8_t family; /* AF_INET, AF_INET6, or AF_UNSPEC for "no address" */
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

/* Parses `inet` as AF_INET and `inet6` as AF_INET6. */
int srv6_family_parse(const char *word, int *family, struct srv6_error *err);
/*
 * Parses an address of the given family, or of either family with AF_UNSPEC. `what` names the value
 * in an error message.
 */
int srv6_addr_parse(const char *word, const char *what, int family, struct srv6_addr *addr,
		    struct srv6_error *err);
/* Parses an IPv6 address, and rejects :: and multicast addresses. */
int srv6_addr_parse_unicast6(const char *word, const char *what, struct in6_addr *addr,
			     struct srv6_error *err);
struct srv6_addr srv6_addr_from(int family, const void *bytes);
const char *srv6_addr_format(const struct srv6_addr *addr, char text[SRV6_ADDR_TEXT]);

/*
 * Parses ADDRESS[/LENGTH]. Without a length, the result is a host prefix (/32 or /128). Host bits
 * are not cleared.
 */
int srv6_prefix_parse(const char *word, int family, struct srv6_prefix *prefix,
		      struct srv6_error *err);
/* Clears the host bits of the prefix. Returns true if any of them was set. */
bool srv6_prefix_mask(struct srv6_prefix *prefix);
bool srv6_prefix_contains(const struct srv6_prefix *outer, const struct srv6_prefix *inner);
/*
 * Formats the prefix and returns `text`. Like ip, it omits the length of a /32 or /128 host prefix.
 */
const char *srv6_prefix_format(const struct srv6_prefix *prefix, char text[SRV6_ADDR_TEXT]);

#endif
