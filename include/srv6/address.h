/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Read access to interface addresses and neighbour entries. The structs that describe them are
 * private to their implementations in lib/object/, so other code uses these functions.
 */
#ifndef SRV6_ADDRESS_H
#define SRV6_ADDRESS_H

#include <srv6/change.h>

typedef int srv6_address_visitor(unsigned int ifindex, const struct srv6_addr *addr, bool global,
				 void *arg, struct srv6_error *err);

int srv6_address_list(struct srv6_nl *nl, int family, srv6_address_visitor *visit, void *arg,
		      struct srv6_error *err);
/* Returns the MAC address of a permanent neighbour entry, or NULL for any other entry. */
const uint8_t *srv6_neighbour_permanent_mac(const struct srv6_change *found);

#endif
