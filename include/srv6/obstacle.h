/* SPDX-License-Identifier: GPL-2.0-only */
/* Why the kernel does not take an object now, though it may later. */
#ifndef SRV6_OBSTACLE_H
#define SRV6_OBSTACLE_H

#include <srv6/object.h>

enum srv6_obstacle_kind {
	SRV6_NO_OBSTACLE,
	SRV6_BASE_MISSING,
	SRV6_DEVICE_DOWN,
	SRV6_NO_CARRIER,
	SRV6_SOURCE_MISSING,
	SRV6_SOURCE_TENTATIVE, /* in duplicate address detection, which ends by itself */
	SRV6_SOURCE_DUPLICATE,
};

struct srv6_obstacle {
	enum srv6_obstacle_kind kind;
	unsigned int ifindex; /* of the device that it is about, or 0 */
	char text[SRV6_LABEL_TEXT]; /* as "device 'eth1' is down" */
};

/* Whether an object of that kind could stand on the base now. */
bool srv6_base_is_usable(struct srv6_nl *nl, const struct srv6_key *base,
			 const struct srv6_object *object);
/* The first, for a change that the kernel has refused. `devices` names missing ones, or is NULL. */
struct srv6_obstacle srv6_change_obstacle(struct srv6_nl *nl, const struct srv6_devices *devices,
					  const struct srv6_change *change);
/* Adds to a refusal what is wrong with the change's source address, if anything. Returns -1. */
int srv6_source_explain(struct srv6_nl *nl, const struct srv6_change *change,
			struct srv6_error *err);
/* For an address that is to be a route's source. Its text is not set. */
struct srv6_obstacle srv6_address_obstacle(struct srv6_nl *nl, const struct srv6_addr *addr);

#endif
