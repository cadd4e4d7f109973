/* SPDX-License-Identifier: GPL-2.0-only */
/* Rules of policy routing. */
#ifndef SRV6_RULE_H
#define SRV6_RULE_H

#include <srv6/addr.h>
#include <srv6/netlink.h>

/* Packets from a prefix, whose length may be 0, are looked up in a table. */
int srv6_rule_add(struct srv6_nl *nl, uint32_t priority, const struct srv6_prefix *from,
		  uint32_t table, struct srv6_error *err);

#endif
