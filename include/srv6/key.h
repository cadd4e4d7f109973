/* SPDX-License-Identifier: GPL-2.0-only */
/* Keys identify objects, and the resources through which one object depends on others. */
#ifndef SRV6_KEY_H
#define SRV6_KEY_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct srv6_object;

/* What a key stands for. All but the first two are resources, which several objects may provide. */
enum srv6_aspect {
	SRV6_ITSELF, /* one object */
	SRV6_ANY_METRIC, /* the routes of a prefix, as a delete with no metric names them */
	SRV6_ADDRESSES_OF_DEVICE, /* those of one family */
	SRV6_SOURCE_ADDRESS, /* an address of this host, on any device */
	SRV6_SUBNET, /* a prefix on a device */
	SRV6_CONNECTED_ROUTE, /* the route that the kernel makes for an address */
	SRV6_ROUTES_OF_TABLE,
	SRV6_ROUTES_WITHIN, /* those of a table that are more specific than a prefix */
	SRV6_VRF_OF_TABLE,
	SRV6_VRF_MEMBERSHIP, /* a device's membership of the VRF that a line gives it */
	SRV6_DEVICE_NAME,
	SRV6_VLAN_TAG, /* on one parent device */
	SRV6_ORDERED_LIST, /* objects whose order matters, such as the rules of one priority */
	SRV6_RULES_OF_FAMILY,
};

/* Each kind fills the fields that suit it. A key is compared as bytes, so it has no padding. */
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

/* Sets the key's `bytes` to a hash of something that is too long for a key. */
void srv6_key_digest(struct srv6_key *key, const void *bytes, size_t len);

#endif
