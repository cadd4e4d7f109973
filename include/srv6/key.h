/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A key identifies either one object or a "resource". A resource is something that an object can
 * depend on and that several other objects may provide, such as "an IPv4 address on this device".
 */
#ifndef SRV6_KEY_H
#define SRV6_KEY_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct srv6_object;

/* What a key identifies. Every value after the first two is a kind of resource. */
enum srv6_aspect {
	SRV6_ITSELF, /* a single object */
	SRV6_ANY_METRIC, /* the routes to a prefix with any metric, as in a delete with no metric */
	SRV6_ADDRESSES_OF_DEVICE, /* the addresses of one family on one device */
	SRV6_SOURCE_ADDRESS, /* an address of this host, on any device */
	SRV6_SUBNET, /* a connected prefix on one device */
	SRV6_CONNECTED_ROUTE, /* the route that the kernel creates for an address's prefix */
	SRV6_ROUTES_OF_TABLE,
	SRV6_ROUTES_WITHIN, /* the routes of a table that are more specific than a given prefix */
	SRV6_VRF_OF_TABLE,
	/* A device's membership of the VRF that the configuration puts it in. */
	SRV6_VRF_MEMBERSHIP,
	SRV6_DEVICE_NAME,
	SRV6_VLAN_TAG, /* a VLAN tag on one parent device */
	SRV6_ORDERED_LIST, /* objects whose order matters, such as the rules of one priority */
	SRV6_RULES_OF_FAMILY,
};

/*
 * Each kind of object fills in the members that it needs, and leaves the rest zero. Keys are
 * compared with memcmp(), so the struct must have no padding.
 */
struct srv6_key {
	const struct srv6_object *object;
	uint32_t number, metric;
	uint8_t family, len, source_len, tos;
	uint32_t aspect; /* enum srv6_aspect */
	uint8_t bytes[16], source[16];
};

static inline bool srv6_key_equal(const struct srv6_key *a, const struct srv6_key *b)
{
	return !memcmp(a, b, sizeof(*a));
}

static inline struct srv6_key srv6_key_any_metric(struct srv6_key key)
{
	key.metric = 0;
	key.aspect = SRV6_ANY_METRIC;
	return key;
}

/* Sets key->bytes to a hash of data that is too long to fit in a key. */
void srv6_key_digest(struct srv6_key *key, const void *bytes, size_t len);

#endif
