// SPDX-License-Identifier: GPL-2.0-only
/* Permanent neighbours, and the text of their MAC addresses. */
#include <netinet/ether.h>
#include <netlink/route/neighbour.h>
#include <srv6/link.h>

#include "libnl.h"

#define MAC_TEXT sizeof("02:00:00:00:00:01")
#define MULTICAST_BIT 1

int srv6_mac_parse(const char *word, uint8_t mac[ETH_ALEN], struct srv6_error *err)
{
	struct ether_addr parsed;
	const bool valid = strlen(word) == MAC_TEXT - 1 && ether_aton_r(word, &parsed);

	if (!valid || (parsed.ether_addr_octet[0] & MULTICAST_BIT))
		return srv6_bad_input(
			err, "'%s' is not a unicast MAC address, such as 02:00:00:00:00:01", word);
	memcpy(mac, &parsed, ETH_ALEN);
	return 0;
}

const char *srv6_mac_format(const uint8_t mac[ETH_ALEN], char *text)
{
	snprintf(text, MAC_TEXT, "%02x:%02x:%02x:%02x:%02x:%02x", mac[0], mac[1], mac[2], mac[3],
		 mac[4], mac[5]);
	return text;
}

int srv6_neighbour_set(struct srv6_nl *nl, const char *dev, const struct srv6_addr *addr,
		       const uint8_t *mac, struct srv6_error *err)
{
	static const uint8_t no_mac[ETH_ALEN];
	struct nl_msg *request = NULL;
	struct nl_addr *dst, *lladdr;
	struct rtnl_neigh *entry;
	int built = -NLE_NOMEM;
	unsigned int ifindex;

	if (srv6_link_index(dev, &ifindex, err))
		return -1;
	dst = libnl_addr(addr);
	lladdr = nl_addr_build(AF_LLC, mac ?: no_mac, ETH_ALEN);
	entry = rtnl_neigh_alloc();
	if (dst && lladdr && entry) {
		rtnl_neigh_set_ifindex(entry, (int)ifindex);
		rtnl_neigh_set_dst(entry, dst);
		rtnl_neigh_set_lladdr(entry, lladdr);
		rtnl_neigh_set_state(entry, NUD_PERMANENT);
		if (mac)
			built = rtnl_neigh_build_add_request(entry, NLM_F_CREATE | NLM_F_REPLACE,
							     &request);
		else
			built = rtnl_neigh_build_delete_request(entry, 0, &request);
	}
	rtnl_neigh_put(entry);
	nl_addr_put(lladdr);
	nl_addr_put(dst);
	return libnl_send(nl, built, request, err);
}

struct search {
	const struct srv6_addr *addr;
	unsigned int ifindex;
	uint8_t *mac;
	bool found;
};

static bool is_same(struct nl_addr *theirs, const struct srv6_addr *ours)
{
	const unsigned int len = srv6_family_bytes(ours->family);

	return theirs && nl_addr_get_len(theirs) == len &&
	       !memcmp(nl_addr_get_binary_addr(theirs), ours->bytes, len);
}

static int match_neighbour(struct nl_object *object, void *arg, struct srv6_error *err)
{
	struct rtnl_neigh *entry = (struct rtnl_neigh *)object;
	struct nl_addr *lladdr = rtnl_neigh_get_lladdr(entry);
	struct search *search = arg;

	if (rtnl_neigh_get_ifindex(entry) != (int)search->ifindex ||
	    !is_same(rtnl_neigh_get_dst(entry), search->addr))
		return 0;
	if (rtnl_neigh_get_state(entry) != NUD_PERMANENT)
		return 0;
	if (!lladdr || nl_addr_get_len(lladdr) != ETH_ALEN)
		return 0;
	memcpy(search->mac, nl_addr_get_binary_addr(lladdr), ETH_ALEN);
	search->found = true;
	return 0;
}

int srv6_neighbour_find(struct srv6_nl *nl, const char *dev, const struct srv6_addr *addr,
			uint8_t mac[ETH_ALEN], struct srv6_error *err)
{
	const struct ndmsg header = { addr->family };
	struct search search = { addr };
	struct nl_msg *request;

	search.mac = mac;
	if (srv6_link_index(dev, &search.ifindex, err))
		return -1;
	request = srv6_nl_request(RTM_GETNEIGH, NLM_F_DUMP, &header, sizeof(header));
	if (libnl_ask(nl, request, match_neighbour, &search, err))
		return -1;
	return search.found;
}
