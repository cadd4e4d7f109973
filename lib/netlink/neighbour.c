// SPDX-License-Identifier: GPL-2.0-only
/* Devices' addresses and neighbours. */
#include <netinet/ether.h>
#include <netlink/route/addr.h>
#include <netlink/route/neighbour.h>

#include <srv6/link.h>

#include "libnl.h"

int srv6_mac_parse(const char *word, uint8_t mac[ETH_ALEN], struct srv6_error *err)
{
	struct ether_addr parsed;

	if (strlen(word) != 17 || !ether_aton_r(word, &parsed) || (parsed.ether_addr_octet[0] & 1))
		return srv6_bad_input(
			err, "'%s' is not a unicast MAC address, such as 02:00:00:00:00:01", word);
	memcpy(mac, &parsed, ETH_ALEN);
	return 0;
}

const char *srv6_mac_format(const uint8_t mac[ETH_ALEN], char *text)
{
	snprintf(text, 18, "%02x:%02x:%02x:%02x:%02x:%02x", mac[0], mac[1], mac[2], mac[3], mac[4],
		 mac[5]);
	return text;
}

static struct nl_addr *to_libnl(const struct srv6_addr *addr)
{
	return nl_addr_build(addr->family, addr->bytes, srv6_family_bytes(addr->family));
}

static bool is_same(struct nl_addr *theirs, const struct srv6_addr *ours)
{
	return theirs && nl_addr_get_len(theirs) == srv6_family_bytes(ours->family) &&
	       !memcmp(nl_addr_get_binary_addr(theirs), ours->bytes, nl_addr_get_len(theirs));
}

static int change_address(struct srv6_nl *nl, const char *dev, const struct srv6_prefix *address,
			  bool add, struct srv6_error *err)
{
	struct nl_msg *request = NULL;
	struct rtnl_addr *entry;
	int built = -NLE_NOMEM;
	struct nl_addr *local;
	unsigned int ifindex;

	if (srv6_link_index(dev, &ifindex, err))
		return -1;
	local = to_libnl(&address->addr);
	entry = rtnl_addr_alloc();
	if (local && entry) {
		rtnl_addr_set_ifindex(entry, (int)ifindex);
		rtnl_addr_set_local(entry, local);
		rtnl_addr_set_prefixlen(entry, address->len);
		rtnl_addr_set_flags(entry, IFA_F_NODAD);
		built = add ? rtnl_addr_build_add_request(entry, NLM_F_EXCL, &request) :
			      rtnl_addr_build_delete_request(entry, 0, &request);
	}
	rtnl_addr_put(entry);
	nl_addr_put(local);
	return object_send(nl, built, request, err);
}

int srv6_address_add(struct srv6_nl *nl, const char *dev, const struct srv6_prefix *address,
		     struct srv6_error *err)
{
	return change_address(nl, dev, address, true, err);
}

int srv6_address_del(struct srv6_nl *nl, const char *dev, const struct srv6_prefix *address,
		     struct srv6_error *err)
{
	return change_address(nl, dev, address, false, err);
}

struct search {
	unsigned int ifindex;
	const struct srv6_addr *addr;
	uint8_t *mac;
	bool found;
};

struct address_walk {
	srv6_address_visitor *visit;
	void *arg;
};

static int visit_address(struct nl_object *object, void *arg, struct srv6_error *err)
{
	struct rtnl_addr *entry = (void *)object;
	const struct address_walk *walk = arg;
	const struct srv6_addr addr = srv6_addr_from(
		rtnl_addr_get_family(entry), nl_addr_get_binary_addr(rtnl_addr_get_local(entry)));

	return walk->visit(rtnl_addr_get_ifindex(entry), &addr,
			   rtnl_addr_get_scope(entry) == RT_SCOPE_UNIVERSE, walk->arg, err);
}

int srv6_address_list(struct srv6_nl *nl, int family, srv6_address_visitor *visit, void *arg,
		      struct srv6_error *err)
{
	const struct ifaddrmsg header = { family };

	return object_ask(nl, RTM_GETADDR, NLM_F_DUMP, &header, sizeof(header), visit_address,
			  &(struct address_walk){ visit, arg }, err);
}

static int match_address(unsigned int ifindex, const struct srv6_addr *addr, bool global, void *arg,
			 struct srv6_error *err)
{
	struct search *search = arg;

	search->found |= ifindex == search->ifindex && srv6_addr_equal(addr, search->addr);
	return 0;
}

int srv6_address_find(struct srv6_nl *nl, const char *dev, const struct srv6_prefix *address,
		      bool *present, struct srv6_error *err)
{
	struct search search = { .addr = &address->addr };

	if (srv6_link_index(dev, &search.ifindex, err) ||
	    srv6_address_list(nl, address->addr.family, match_address, &search, err))
		return -1;
	*present = search.found;
	return 0;
}

int srv6_neighbour_set(struct srv6_nl *nl, const char *dev, const struct srv6_addr *addr,
		       const uint8_t *mac, struct srv6_error *err)
{
	struct nl_msg *request = NULL;
	struct nl_addr *dst, *lladdr;
	struct rtnl_neigh *entry;
	int built = -NLE_NOMEM;
	unsigned int ifindex;

	if (srv6_link_index(dev, &ifindex, err))
		return -1;
	dst = to_libnl(addr);
	lladdr = nl_addr_build(AF_LLC, mac ?: (const uint8_t[ETH_ALEN]){}, ETH_ALEN);
	entry = rtnl_neigh_alloc();
	if (dst && lladdr && entry) {
		rtnl_neigh_set_ifindex(entry, (int)ifindex);
		rtnl_neigh_set_dst(entry, dst);
		rtnl_neigh_set_lladdr(entry, lladdr);
		rtnl_neigh_set_state(entry, NUD_PERMANENT);
		built = mac ? rtnl_neigh_build_add_request(entry, NLM_F_CREATE | NLM_F_REPLACE,
							   &request) :
			      rtnl_neigh_build_delete_request(entry, 0, &request);
	}
	rtnl_neigh_put(entry);
	nl_addr_put(lladdr);
	nl_addr_put(dst);
	return object_send(nl, built, request, err);
}

static int match_neighbour(struct nl_object *object, void *arg, struct srv6_error *err)
{
	struct rtnl_neigh *entry = (void *)object;
	struct nl_addr *lladdr = rtnl_neigh_get_lladdr(entry);
	struct search *search = arg;

	if (rtnl_neigh_get_ifindex(entry) == (int)search->ifindex &&
	    rtnl_neigh_get_state(entry) == NUD_PERMANENT &&
	    is_same(rtnl_neigh_get_dst(entry), search->addr) && lladdr &&
	    nl_addr_get_len(lladdr) == ETH_ALEN) {
		memcpy(search->mac, nl_addr_get_binary_addr(lladdr), ETH_ALEN);
		search->found = true;
	}
	return 0;
}

int srv6_neighbour_find(struct srv6_nl *nl, const char *dev, const struct srv6_addr *addr,
			uint8_t mac[ETH_ALEN], struct srv6_error *err)
{
	const struct ndmsg header = { addr->family };
	struct search search = { .addr = addr };

	search.mac = mac;
	if (srv6_link_index(dev, &search.ifindex, err) ||
	    object_ask(nl, RTM_GETNEIGH, NLM_F_DUMP, &header, sizeof(header), match_neighbour,
		       &search, err))
		return -1;
	return search.found;
}
