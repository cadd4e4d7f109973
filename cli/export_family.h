/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which nexthops belong in the export of one family. Those of the family do, and groups of only
 * such. So does whatever the family's routes use, or the file could not be applied: an IPv4 route
 * may go through an IPv6 nexthop.
 */
#ifndef CLI_EXPORT_FAMILY_H
#define CLI_EXPORT_FAMILY_H

#include <srv6/nexthop.h>

struct nexthop_ids {
	void *tree; /* of tsearch() */
};

/* Fills an empty set, which must be freed also after a failure. */
int nexthop_ids_of_family(struct srv6_nl *nl, int family, struct nexthop_ids *ids,
			  struct srv6_error *err);
bool nexthop_ids_have(const struct nexthop_ids *ids, uint32_t id);
void nexthop_ids_free(struct nexthop_ids *ids);

#endif
