// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decides which address family a nexthop belongs to, for the options -4 and -6. A group has no
 * family of its own, so the families of its members decide.
 */
#include <srv6/fib.h>

#include "family.h"

int nexthop_check_family(struct srv6_nl *nl, uint32_t id, int family, struct srv6_error *err)
{
	const int other_family = family == AF_INET ? AF_INET6 : AF_INET;
	struct srv6_nexthop found, member;
	struct srv6_error absent;

	if (srv6_nexthop_get(nl, id, &found, &absent))
		return 0;
	if (found.family == family)
		return 0;
	for (unsigned int i = 0; i < found.nmembers; i++) {
		if (srv6_nexthop_get(nl, found.members[i].id, &member, &absent))
			continue;
		if (member.family == family)
			return 0;
	}
	return srv6_bad_input(err, "nexthop %u is %s, not %s", id, srv6_family_name(other_family),
			      srv6_family_name(family));
}

bool nexthop_ids_have(const struct srv6_keymap *ids, uint32_t id)
{
	return srv6_keymap_find(ids, &(struct srv6_key){ .number = id });
}

static int add_id(struct srv6_keymap *ids, uint32_t id, struct srv6_error *err)
{
	return srv6_keymap_put(ids, &(struct srv6_key){ .number = id }, err);
}

static int add_nexthop(const struct srv6_nexthop *nexthop, void *ids, struct srv6_error *err)
{
	return add_id(ids, nexthop->id, err);
}

static int add_if_members_are_in(const struct srv6_nexthop *group, void *ids,
				 struct srv6_error *err)
{
	for (unsigned int i = 0; i < group->nmembers; i++)
		if (!nexthop_ids_have(ids, group->members[i].id))
			return 0;
	return add_id(ids, group->id, err);
}

static int add_used(const struct srv6_route *route, void *ids, struct srv6_error *err)
{
	if (!route->nhid)
		return 0;
	return add_id(ids, route->nhid, err);
}

static int add_members(const struct srv6_nexthop *group, void *ids, struct srv6_error *err)
{
	if (!nexthop_ids_have(ids, group->id))
		return 0;
	for (unsigned int i = 0; i < group->nmembers; i++)
		if (add_id(ids, group->members[i].id, err))
			return -1;
	return 0;
}

int nexthop_ids_of_family(struct srv6_nl *nl, int family, struct srv6_keymap *ids,
			  struct srv6_error *err)
{
	struct srv6_nexthop singles, groups;

	srv6_nexthop_init(&singles, family);
	srv6_nexthop_init(&groups, AF_UNSPEC);
	groups.groups = true;

	if (srv6_nexthop_list(nl, &singles, add_nexthop, ids, err))
		return -1;
	if (srv6_nexthop_list(nl, &groups, add_if_members_are_in, ids, err))
		return -1;
	if (srv6_fib_list_all(nl, family, add_used, ids, err))
		return -1;
	return srv6_nexthop_list(nl, &groups, add_members, ids, err);
}
