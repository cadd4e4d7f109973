// SPDX-License-Identifier: GPL-2.0-only
/*
 * Lists, creates, changes and deletes network devices of any type, using libnl's struct rtnl_link.
 * Callers identify a device by its name.
 */
#include <errno.h>
#include <netlink/route/link.h>

#include <srv6/link.h>

#include "libnl.h"

int srv6_link_parse_name(const char *word, char name[IFNAMSIZ], struct srv6_error *err)
{
	/*
	 * These are the rules of the kernel's dev_valid_name(). We also reject %, which the kernel
	 * would replace with a number.
	 */
	const size_t len = strcspn(word, "/:% \t\n\v\f\r");

	if (!len || len >= IFNAMSIZ || word[len] || streq(word, ".") || streq(word, ".."))
		return srv6_bad_input(
			err,
			"'%s' is no device name: a name has 1 to %d bytes, and no white space, '/', ':' or '%%'",
			word, IFNAMSIZ - 1);
	memcpy(name, word, len + 1);
	return 0;
}

int srv6_link_index(const char *name, unsigned int *ifindex, struct srv6_error *err)
{
	*ifindex = if_nametoindex(name);
	if (*ifindex)
		return 0;
	if (errno != ENODEV)
		return srv6_refused(err, errno, "cannot look for device '%s'", name);
	srv6_bad_input(err, "there is no device '%s'", name);
	err->errnum = ENODEV;
	return srv6_hint(err, "'ip link' lists them");
}

struct walk {
	srv6_link_visitor *visit;
	void *arg;
};

static int visit_link(struct nl_object *object, void *arg, struct srv6_error *err)
{
	const struct walk *walk = arg;

	return walk->visit((struct rtnl_link *)object, walk->arg, err);
}

int srv6_link_list(struct srv6_nl *nl, const char *name, srv6_link_visitor *visit, void *arg,
		   struct srv6_error *err)
{
	const int flags = name ? 0 : NLM_F_DUMP;
	struct walk walk = { visit, arg };
	struct ifinfomsg header = {};
	unsigned int ifindex = 0;
	struct nl_msg *request;

	if (name && srv6_link_index(name, &ifindex, err))
		return -1;
	header.ifi_index = (int)ifindex;
	request = srv6_nl_request(RTM_GETLINK, flags, &header, sizeof(header));
	return libnl_ask(nl, request, visit_link, &walk, err);
}

int srv6_link_decode(const struct nlmsghdr *message, srv6_link_visitor *visit, void *arg,
		     struct srv6_error *err)
{
	struct walk walk = { visit, arg };

	return libnl_decode(message, visit_link, &walk, err);
}

/*
 * Returns the ifindex of the device's parent or peer (IFLA_LINK). Returns 0 if that device is in
 * another namespace, because its ifindex means nothing here.
 */
static unsigned int link_of(struct rtnl_link *link)
{
	int32_t netns;

	return rtnl_link_get_link_netnsid(link, &netns) == 0 ? 0 : rtnl_link_get_link(link);
}

void srv6_link_read(struct rtnl_link *link, struct srv6_link_facts *facts)
{
	const bool is_veth = streq(rtnl_link_get_type(link) ?: "", "veth");
	struct nl_addr *mac = rtnl_link_get_addr(link);

	*facts = (struct srv6_link_facts){
		.ifindex = rtnl_link_get_ifindex(link),
		.parent = is_veth ? 0 : link_of(link),
		.peer = is_veth ? link_of(link) : 0,
		.master = rtnl_link_get_master(link),
		.mtu = rtnl_link_get_mtu(link),
		.group = rtnl_link_get_group(link),
		.up = rtnl_link_get_flags(link) & IFF_UP,
		.carrier = rtnl_link_get_carrier(link),
		.rx_packets = rtnl_link_get_stat(link, RTNL_LINK_RX_PACKETS),
		.tx_packets = rtnl_link_get_stat(link, RTNL_LINK_TX_PACKETS),
	};
	snprintf(facts->type, sizeof(facts->type), "%s", rtnl_link_get_type(link) ?: "");
	if (mac && nl_addr_get_len(mac) == ETH_ALEN)
		memcpy(facts->mac, nl_addr_get_binary_addr(mac), ETH_ALEN);
}

static int read_facts(struct rtnl_link *link, void *facts, struct srv6_error *err)
{
	srv6_link_read(link, facts);
	return 0;
}

int srv6_link_describe(struct srv6_nl *nl, const char *name, struct srv6_link_facts *facts,
		       struct srv6_error *err)
{
	return srv6_link_list(nl, name, read_facts, facts, err);
}

struct rtnl_link *srv6_link_new(const char *name, struct srv6_error *err)
{
	struct rtnl_link *link = rtnl_link_alloc();

	if (!link) {
		srv6_no_memory(err);
		return NULL;
	}
	rtnl_link_set_name(link, name);
	return link;
}

void srv6_link_write_up(struct rtnl_link *link, bool up)
{
	if (up)
		rtnl_link_set_flags(link, IFF_UP);
	else
		rtnl_link_unset_flags(link, IFF_UP);
}

int srv6_link_write_mac(struct rtnl_link *link, const uint8_t mac[ETH_ALEN], struct srv6_error *err)
{
	struct nl_addr *address = nl_addr_build(AF_LLC, mac, ETH_ALEN);

	if (!address)
		return srv6_no_memory(err);
	rtnl_link_set_addr(link, address);
	nl_addr_put(address);
	return 0;
}

/*
 * Reads IFLA_MAX_MTU from the reply, because libnl does not keep that attribute. The value 0 means
 * that there is no limit.
 */
static int read_max_mtu(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	const struct nlattr *max = nlmsg_find_attr((struct nlmsghdr *)reply,
						   sizeof(struct ifinfomsg), IFLA_MAX_MTU);
	uint32_t *mtu = arg;

	if (max && nla_len(max) == sizeof(*mtu) && nla_get_u32(max))
		*mtu = nla_get_u32(max);
	return 0;
}

int srv6_link_max_mtu(struct srv6_nl *nl, const char *name, uint32_t *mtu, struct srv6_error *err)
{
	struct nl_msg *request = NULL;

	*mtu = UINT32_MAX;
	rtnl_link_build_get_request(0, name, &request);
	return srv6_nl_ask(nl, request, read_max_mtu, mtu, err);
}

int srv6_link_set_mac(struct srv6_nl *nl, const char *name, const uint8_t mac[ETH_ALEN],
		      struct srv6_error *err)
{
	struct rtnl_link *link = srv6_link_new(name, err);

	if (!link)
		return -1;
	if (srv6_link_write_mac(link, mac, err)) {
		rtnl_link_put(link);
		return -1;
	}
	return srv6_link_send(nl, link, 0, err);
}

int srv6_link_send(struct srv6_nl *nl, struct rtnl_link *link, int flags, struct srv6_error *err)
{
	struct nl_msg *request = NULL;
	const int built = rtnl_link_build_add_request(link, flags, &request);

	rtnl_link_put(link);
	return libnl_send(nl, built, request, err);
}

int srv6_link_add(struct srv6_nl *nl, const char *name, const char *kind,
		  const uint8_t mac[ETH_ALEN], unsigned int mtu, struct srv6_error *err)
{
	struct rtnl_link *link = srv6_link_new(name, err);

	if (!link)
		return -1;
	if (rtnl_link_set_type(link, kind) || srv6_link_write_mac(link, mac, err)) {
		rtnl_link_put(link);
		return srv6_no_memory(err);
	}
	rtnl_link_set_mtu(link, mtu);
	srv6_link_write_up(link, true);
	return srv6_link_send(nl, link, NLM_F_CREATE | NLM_F_EXCL, err);
}

int srv6_link_del(struct srv6_nl *nl, const char *name, struct srv6_error *err)
{
	struct rtnl_link *link = srv6_link_new(name, err);
	struct nl_msg *request = NULL;
	int built;

	if (!link)
		return -1;
	built = rtnl_link_build_delete_request(link, &request);
	rtnl_link_put(link);
	return libnl_send(nl, built, request, err);
}
