/* SPDX-License-Identifier: GPL-2.0-only */
/* What becomes of a packet that a seg6 route or an End.B6 has given a new first segment. */
#ifndef SRV6_FORWARDING_H
#define SRV6_FORWARDING_H

#include <srv6/array.h>
#include <srv6/device.h>
#include <srv6/route.h>

enum srv6_source {
	SRV6_SOURCE_OWN, /* there is no outer header */
	SRV6_SOURCE_ROUTE, /* the route's tunsrc */
	SRV6_SOURCE_TUNSRC,
	SRV6_SOURCE_SEARCHED, /* for every packet; the address is absent if it cannot be foretold */
	SRV6_SOURCE_NONE, /* the search finds no global address */
	SRV6_SOURCE_UNKNOWN, /* tunsrc may not be read */
};

enum srv6_fate {
	SRV6_SENT,
	SRV6_DELIVERED, /* the first segment is an address of this host */
	SRV6_NO_ROUTE,
	SRV6_LOOP,
};

struct srv6_forwarding {
	enum srv6_source source_kind;
	struct srv6_addr source;
	enum srv6_fate fate;
	struct srv6_addr segment; /* the last one looked up, as one encap may lead into another */
	struct srv6_prefix match; /* its route's */
	uint32_t table;
	struct srv6_addr via;
	unsigned int ifindex;
	bool lacks_carrier;
	uint32_t mtu; /* 0 unless it is sent */
	uint32_t overhead;
};

/* The largest packet that fits, or 0. */
static inline uint32_t srv6_forwarding_room(const struct srv6_forwarding *forwarding)
{
	return forwarding->mtu > forwarding->overhead ? forwarding->mtu - forwarding->overhead : 0;
}

/* What many look-ups share, so that it is read only once. Set `nl`, and leave the rest zero. */
struct srv6_lookups {
	struct srv6_nl *nl;
	bool is_loaded, knows_tunsrc;
	struct in6_addr tunsrc;
	struct srv6_devices devices;
	UT_array addresses; /* the host's global IPv6 addresses */
};

void srv6_lookups_free(struct srv6_lookups *lookups);

/* For a packet of this host's own (iifindex 0), or one that came in on a device. The path has segments. */
int srv6_forwarding_find(struct srv6_lookups *lookups, const struct srv6_path *path,
			 unsigned int iifindex, struct srv6_forwarding *forwarding,
			 struct srv6_error *err);

#endif
