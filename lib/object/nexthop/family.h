/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Implements the options -4 and -6 for nexthops. The kernel looks a nexthop up by its id alone, so
 * srv6ctl must check the family itself.
 */
#ifndef LIB_OBJECT_NEXTHOP_FAMILY_H
#define LIB_OBJECT_NEXTHOP_FAMILY_H

#include <srv6/keymap.h>
#include <srv6/nexthop.h>

/* Fails if the nexthop `id` exists, and neither it nor any of its members has this family. */
int nexthop_check_family(struct srv6_nl *nl, uint32_t id, int family, struct srv6_error *err);

/*
 * Collects the ids of the nexthops that an export of one family must include. Those are the
 * nexthops of that family, and the groups whose members all have that family. They also include
 * every nexthop that the family's routes use, or the file could not be applied: an IPv4 route may
 * use an IPv6 nexthop. `ids` must start empty, and the caller frees it even after a failure.
 */
int nexthop_ids_of_family(struct srv6_nl *nl, int family, struct srv6_keymap *ids,
			  struct srv6_error *err);
bool nexthop_ids_have(const struct srv6_keymap *ids, uint32_t id);

#endif
