/* SPDX-License-Identifier: GPL-2.0-only */
/* Network devices, through libnl. */
#ifndef SRV6_LINK_H
#define SRV6_LINK_H

#include <linux/if_ether.h>
#include <net/if.h>

#include <srv6/addr.h>
#include <srv6/netlink.h>

struct rtnl_link;

typedef int srv6_link_visitor(struct rtnl_link *link, void *arg, struct srv6_error *err);

/* Checks that word can name a device, and copies it. */
int srv6_link_parse_name(const char *word, char name[IFNAMSIZ], struct srv6_error *err);
/* A name that no device has is bad input, with the errnum ENODEV. */
int srv6_link_index(const char *name, unsigned int *ifindex, struct srv6_error *err);

/* Visits the named device, or all when name is NULL. */
int srv6_link_list(struct srv6_nl *nl, const char *name, srv6_link_visitor *visit, void *arg,
		   struct srv6_error *err);

/* Visits the device of an RTM_NEWLINK or an RTM_DELLINK. */
int srv6_link_decode(const struct nlmsghdr *message, srv6_link_visitor *visit, void *arg,
		     struct srv6_error *err);

struct srv6_link_facts {
	unsigned int ifindex, parent, master, peer; /* 0 for none */
	uint32_t mtu, group;
	bool up, carrier;
	char type[IFNAMSIZ]; /* as "veth"; empty for a physical device and for the loopback */
	uint8_t mac[ETH_ALEN];
	uint64_t rx_packets, tx_packets;
};

void srv6_link_read(struct rtnl_link *link, struct srv6_link_facts *facts);
int srv6_link_describe(struct srv6_nl *nl, const char *name, struct srv6_link_facts *facts,
		       struct srv6_error *err);
/* The most that its driver allows. */
int srv6_link_max_mtu(struct srv6_nl *nl, const char *name, uint32_t *mtu, struct srv6_error *err);
/* The kernel then forgets the device's neighbours, the permanent ones too. */
int srv6_link_set_mac(struct srv6_nl *nl, const char *name, const uint8_t mac[ETH_ALEN],
		      struct srv6_error *err);

/* A request about the named device, to be filled and then sent. Returns NULL on failure. */
struct rtnl_link *srv6_link_new(const char *name, struct srv6_error *err);
void srv6_link_write_up(struct rtnl_link *link, bool up);
int srv6_link_write_mac(struct rtnl_link *link, const uint8_t mac[ETH_ALEN],
			struct srv6_error *err);
/* Sends the link in an RTM_NEWLINK with these NLM_F_ flags, and releases it. */
int srv6_link_send(struct srv6_nl *nl, struct rtnl_link *link, int flags, struct srv6_error *err);
/* Makes a device of a kind that has no parameters, and brings it up. */
int srv6_link_add(struct srv6_nl *nl, const char *name, const char *kind,
		  const uint8_t mac[ETH_ALEN], unsigned int mtu, struct srv6_error *err);
int srv6_link_del(struct srv6_nl *nl, const char *name, struct srv6_error *err);

int srv6_mac_parse(const char *word, uint8_t mac[ETH_ALEN], struct srv6_error *err);
/* text takes 18 bytes. */
const char *srv6_mac_format(const uint8_t mac[ETH_ALEN], char *text);

#endif
