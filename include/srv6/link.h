/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Lists, creates, changes and deletes network devices of any type, using libnl's struct rtnl_link.
 */
#ifndef SRV6_LINK_H
#define SRV6_LINK_H

#include <linux/if_ether.h>
#include <net/if.h>

#include <srv6/addr.h>
#include <srv6/netlink.h>

struct rtnl_link;

typedef int srv6_link_visitor(struct rtnl_link *link, void *arg, struct srv6_error *err);

/* Checks that `word` is a valid device name, and copies it to `name`. */
int srv6_link_parse_name(const char *word, char name[IFNAMSIZ], struct srv6_error *err);
/*
 * Finds the ifindex of a device. An unknown name fails with SRV6_BAD_INPUT and the errnum ENODEV.
 */
int srv6_link_index(const char *name, unsigned int *ifindex, struct srv6_error *err);

/* Calls `visit` for the named device, or for every device if `name` is NULL. */
int srv6_link_list(struct srv6_nl *nl, const char *name, srv6_link_visitor *visit, void *arg,
		   struct srv6_error *err);

/* Decodes an RTM_NEWLINK or RTM_DELLINK message, and calls `visit` for its device. */
int srv6_link_decode(const struct nlmsghdr *message, srv6_link_visitor *visit, void *arg,
		     struct srv6_error *err);

struct srv6_link_facts {
	unsigned int ifindex, parent, master, peer; /* ifindexes; 0 if there is no such device */
	uint32_t mtu, group;
	bool up, carrier;
	/* The link type, such as "veth". Empty for a physical device and for the loopback. */
	char type[IFNAMSIZ];
	uint8_t mac[ETH_ALEN];
	uint64_t rx_packets, tx_packets;
};

void srv6_link_read(struct rtnl_link *link, struct srv6_link_facts *facts);
int srv6_link_describe(struct srv6_nl *nl, const char *name, struct srv6_link_facts *facts,
		       struct srv6_error *err);
/* Reads the largest MTU that the device's driver allows, or UINT32_MAX if it has no limit. */
int srv6_link_max_mtu(struct srv6_nl *nl, const char *name, uint32_t *mtu, struct srv6_error *err);
/*
 * Sets the device's MAC address. As a side effect, the kernel deletes all neighbour entries of the
 * device, including permanent entries.
 */
int srv6_link_set_mac(struct srv6_nl *nl, const char *name, const uint8_t mac[ETH_ALEN],
		      struct srv6_error *err);

/*
 * Allocates a request about the named device, which the caller fills in and passes to
 * srv6_link_send(). Returns NULL on failure.
 */
struct rtnl_link *srv6_link_new(const char *name, struct srv6_error *err);
void srv6_link_write_up(struct rtnl_link *link, bool up);
int srv6_link_write_mac(struct rtnl_link *link, const uint8_t mac[ETH_ALEN],
			struct srv6_error *err);
/* Sends `link` as an RTM_NEWLINK request with the given NLM_F_* flags, and frees `link`. */
int srv6_link_send(struct srv6_nl *nl, struct rtnl_link *link, int flags, struct srv6_error *err);
/* Creates a device of a type that needs no type-specific parameters, and brings it up. */
int srv6_link_add(struct srv6_nl *nl, const char *name, const char *kind,
		  const uint8_t mac[ETH_ALEN], unsigned int mtu, struct srv6_error *err);
int srv6_link_del(struct srv6_nl *nl, const char *name, struct srv6_error *err);

int srv6_mac_parse(const char *word, uint8_t mac[ETH_ALEN], struct srv6_error *err);
/* Formats a MAC address into `text`, which must have room for 18 bytes, and returns `text`. */
const char *srv6_mac_format(const uint8_t mac[ETH_ALEN], char *text);

#endif
