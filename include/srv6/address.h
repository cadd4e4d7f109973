/* SPDX-License-Identifier: GPL-2.0-only */
/* What other code needs to know of addresses and neighbours, whose models are private to their rows. */
#ifndef SRV6_ADDRESS_H
#define SRV6_ADDRESS_H

#include <srv6/change.h>

typedef int srv6_address_visitor(unsigned int ifindex, const struct srv6_addr *addr, bool global,
				 void *arg, struct srv6_error *err);

int srv6_address_list(struct srv6_nl *nl, int family, srv6_address_visitor *visit, void *arg,
		      struct srv6_error *err);
/* The MAC address of a neighbour that is permanent, or else NULL. */
const uint8_t *srv6_neighbour_permanent_mac(const struct srv6_change *found);

#endif
