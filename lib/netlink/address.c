// SPDX-License-Identifier: GPL-2.0-only
/* The IP addresses of devices, as the testbed and the scenarios need them. */
#include <netlink/route/addr.h>
#include <srv6/link.h>

#include "libnl.h"

typedef int request_builder(struct rtnl_addr *entry, int flags, struct nl_msg **request);

static int send_address(struct srv6_nl *nl, const char *dev, const struct srv6_prefix *address,
			request_builder *build, int flags, struct srv6_error *err)
{
	struct nl_msg *request = NULL;
	struct rtnl_addr *entry;
	int built = -NLE_NOMEM;
	struct nl_addr *local;
	unsigned int ifindex;

	if (srv6_link_index(dev, &ifindex, err))
		return -1;
	local = libnl_addr(&address->addr);
	entry = rtnl_addr_alloc();
	if (local && entry) {
		rtnl_addr_set_ifindex(entry, (int)ifindex);
		rtnl_addr_set_local(entry, local);
		rtnl_addr_set_prefixlen(entry, address->len);
		rtnl_addr_set_flags(entry, IFA_F_NODAD);
		built = build(entry, flags, &request);
	}
	rtnl_addr_put(entry);
	nl_addr_put(local);
	return libnl_send(nl, built, request, err);
}

int srv6_address_add(struct srv6_nl *nl, const char *dev, const struct srv6_prefix *address,
		     struct srv6_error *err)
{
	return send_address(nl, dev, address, rtnl_addr_build_add_request, NLM_F_EXCL, err);
}

int srv6_address_del(struct srv6_nl *nl, const char *dev, const struct srv6_prefix *address,
		     struct srv6_error *err)
{
	return send_address(nl, dev, address, rtnl_addr_build_delete_request, 0, err);
}

struct walk {
	srv6_address_visitor *visit;
	void *arg;
};

static int visit_address(struct nl_object *object, void *arg, struct srv6_error *err)
{
	struct rtnl_addr *entry = (struct rtnl_addr *)object;
	const void *bytes = nl_addr_get_binary_addr(rtnl_addr_get_local(entry));
	const struct srv6_addr addr = srv6_addr_from(rtnl_addr_get_family(entry), bytes);
	const bool global = rtnl_addr_get_scope(entry) == RT_SCOPE_UNIVERSE;
	const struct walk *walk = arg;

	return walk->visit(rtnl_addr_get_ifindex(entry), &addr, global, walk->arg, err);
}

int srv6_address_list(struct srv6_nl *nl, int family, srv6_address_visitor *visit, void *arg,
		      struct srv6_error *err)
{
	const struct ifaddrmsg header = { family };
	struct nl_msg *request = srv6_nl_request(RTM_GETADDR, NLM_F_DUMP, &header, sizeof(header));
	struct walk walk = { visit, arg };

	return libnl_ask(nl, request, visit_address, &walk, err);
}

struct search {
	const struct srv6_addr *addr;
	unsigned int ifindex;
	bool found;
};

static int match_address(unsigned int ifindex, const struct srv6_addr *addr, bool global, void *arg,
			 struct srv6_error *err)
{
	struct search *search = arg;

	if (ifindex == search->ifindex && srv6_addr_equal(addr, search->addr))
		search->found = true;
	return 0;
}

int srv6_address_find(struct srv6_nl *nl, const char *dev, const struct srv6_prefix *address,
		      bool *present, struct srv6_error *err)
{
	struct search search = { &address->addr };

	if (srv6_link_index(dev, &search.ifindex, err))
		return -1;
	if (srv6_address_list(nl, address->addr.family, match_address, &search, err))
		return -1;
	*present = search.found;
	return 0;
}
