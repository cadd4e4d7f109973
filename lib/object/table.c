// SPDX-License-Identifier: GPL-2.0-only
/*
 * The table of all kinds of object. ROW(x) refers to the struct srv6_x_object that the kind's own
 * file defines.
 *
 * The order matters in two ways. A kind may depend only on kinds that are below it. And an
 * abbreviation means the first name that it matches, so a new kind may need to set `shortest`, to
 * avoid taking over the abbreviations of the kinds below it.
 */
#include <srv6/object.h>

/* clang-format off */
#define OBJECTS(ROW) \
	ROW(route) \
	ROW(nexthop) \
	ROW(rule) \
	ROW(tunsrc) \
	ROW(hmac) \
	ROW(neighbour) \
	ROW(address) \
	ROW(qdisc) \
	ROW(sysctl) \
	ROW(link) \
	ROW(link_settings) \
	ROW(vlan) \
	ROW(dummy) \
	ROW(vrf) \
	ROW(device)
/* clang-format on */

#define DECLARATION(name) extern const struct srv6_object srv6_##name##_object;
#define ADDRESS(name) &srv6_##name##_object,

OBJECTS(DECLARATION)

const struct srv6_object *const srv6_objects[] = { OBJECTS(ADDRESS) };
const size_t srv6_nobjects = ARRAY_SIZE(srv6_objects);
_Static_assert(ARRAY_SIZE(srv6_objects) <= SRV6_MAX_OBJECTS, "sets of rows have 32 bits");

size_t srv6_object_row(const struct srv6_object *object)
{
	size_t row = 0;

	while (srv6_objects[row] != object)
		row++;
	return row;
}
