/* SPDX-License-Identifier: GPL-2.0-only */
/* What -4 and -6 mean for nexthops, which the kernel finds by their id alone. */
#ifndef LIB_OBJECT_NEXTHOP_FAMILY_H
#define LIB_OBJECT_NEXTHOP_FAMILY_H

#include <srv6/keymap.h>
#include <srv6/nexthop.h>

/* Fails if there is a nexthop with that id, and neither it nor any member is of the family. */
int nexthop_check_family(struct srv6_nl *nl, uint32_t id, int family, struct srv6_error *err);

/*
 * Finds the nexthops that belong in the export of one family. Those of the family do, and groups
 * of only such. So does whatever the family's routes use, or the file could not be applied: an IPv4
 * route may go through an IPv6 nexthop. The set starts empty, and must be freed after a failure too.
 */
int nexthop_ids_of_family(struct srv6_nl *nl, int family, struct srv6_keymap *ids,
			  struct srv6_error *err);
bool nexthop_ids_have(const struct srv6_keymap *ids, uint32_t id);

#endif
