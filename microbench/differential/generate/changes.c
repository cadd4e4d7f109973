// SPDX-License-Identifier: GPL-2.0-only
/*
 * Generates the parts of a router's configuration other than routes and links: policy rules, HMAC
 * keys, the tunnel source, sysctls and netfilter hooks.
 */
#include <linux/fib_rules.h>
#include <linux/seg6_genl.h>
#include <linux/seg6_hmac.h>

#include "differential/generate/request.h"

/*
 * The VRF's l3mdev rule has priority 1000, so some generated rules come before it and some after.
 */
#define FIRST_PRIORITY 996

static void put_rule_selector(struct netlink_request *request, struct fib_rule_hdr *head)
{
	struct generator *gen = request->gen;
	struct srv6_prefix source =
		network_of(address_source(head->family, below(gen, NSOURCES), 0));
	const char *device = device_name(chance(gen, 25) ? DEVICE_LO : choose_link(gen));
	uint32_t value;

	switch (below(gen, 9)) {
	case 0:
		/* This /8 covers the router's own addresses, which are the usual outer source. */
		source = (struct srv6_prefix){ address_on_link(head->family, DEVICE_P1, 0), 8 };
		srv6_prefix_mask(&source);
		__attribute__((fallthrough));
	case 1:
		SAY(request, " from %s", PREFIX_TEXT(&source));
		head->src_len = source.len;
		PUT_ADDRESS(request, FRA_SRC, &source.addr);
		break;
	case 2:
	case 3:
		value = PICK(gen, 1, 2);
		SAY(request, " fwmark %u", value);
		PUT_U32(request, FRA_FWMARK, value);
		break;
	case 4:
		value = PICK(gen, IPPROTO_ROUTING, IPPROTO_ROUTING, IPPROTO_UDP, IPPROTO_IPV6);
		SAY(request, " ipproto %u", value);
		PUT_U8(request, FRA_IP_PROTO, value);
		break;
	case 5:
		head->tos = 0x10;
		SAY(request, " tos %#x", head->tos);
		break;
	default:
		SAY(request, " iif %s", device);
		PUT_TEXT(request, FRA_IIFNAME, device);
	}
}

/*
 * Adds a random policy rule. Most rules match only destinations in the remote networks, so that a
 * packet still reaches its SRv6 route, and the rule affects only the look-up that follows.
 */
static void add_rule(struct generator *gen)
{
	const struct fib_rule_hdr start = { choose_family(gen), .action = FR_ACT_TO_TBL };
	const uint32_t priority = FIRST_PRIORITY + below(gen, MAX_RULES);
	struct srv6_prefix remotes = network_of(address_remote(start.family, 0, 0));
	struct netlink_request request;
	struct fib_rule_hdr *head;

	request_begin(&request, gen, RTM_NEWRULE, NLM_F_CREATE, &start, sizeof(start));
	head = mnl_nlmsg_get_payload(&request.header);
	SAY(&request, "%s rule add priority %u", srv6_family_name(start.family), priority);
	PUT_U32(&request, FRA_PRIORITY, priority);
	if (chance(gen, 88)) {
		remotes.len -= 4;
		srv6_prefix_mask(&remotes);
		SAY(&request, " to %s", PREFIX_TEXT(&remotes));
		head->dst_len = remotes.len;
		PUT_ADDRESS(&request, FRA_DST, &remotes.addr);
	}
	put_rule_selector(&request, head);
	if (chance(gen, 15)) {
		head->action = FR_ACT_PROHIBIT;
		SAY(&request, " prohibit");
	} else {
		head->table = PICK(gen, OTHER_TABLE, OTHER_TABLE, VRF_TABLE);
		SAY(&request, " lookup %u", head->table);
	}
	request_end(&request);
}

static void delete_rule(struct generator *gen)
{
	const struct fib_rule_hdr head = { choose_family(gen), .table = OTHER_TABLE };
	struct netlink_request request;

	request_begin(&request, gen, RTM_DELRULE, 0, &head, sizeof(head));
	SAY(&request, "%s rule del lookup %u", srv6_family_name(head.family), head.table);
	request_end(&request);
}

static void send_key(struct generator *gen, uint32_t id, const struct secret *key,
		     unsigned int risk)
{
	struct netlink_request request;

	request_begin_seg6(&request, gen, SEG6_CMD_SETHMAC, 0);
	request.risk = risk;
	SAY(&request, "hmac set %u with algorithm %u and a secret of %u bytes", id, key->algorithm,
	    key->len);
	PUT(&request, SEG6_ATTR_SECRET, key->secret, key->len);
	PUT_U8(&request, SEG6_ATTR_SECRETLEN, key->len);
	PUT_U32(&request, SEG6_ATTR_HMACKEYID, id);
	PUT_U8(&request, SEG6_ATTR_ALGID, key->algorithm);
	request_end(&request);
}

static struct secret choose_key(struct generator *gen)
{
	struct secret key = { PICK(gen, SEG6_HMAC_ALGO_SHA1, SEG6_HMAC_ALGO_SHA256) };

	key.len = PICK(gen, 1, 8, 16, 33, SEG6_HMAC_SECRET_LEN);
	for (size_t i = 0; i < key.len; i++)
		key.secret[i] = 'a' + below(gen, 26);
	return key;
}

static void set_key(struct generator *gen, uint32_t id)
{
	gen->keys[id] = choose_key(gen);
	send_key(gen, id, &gen->keys[id], 0);
}

/*
 * Replaces a random HMAC key, or deletes it by sending an empty secret. After a deletion, the
 * generator still signs its packets with the old secret.
 */
static void change_key(struct generator *gen)
{
	const uint32_t id = 1 + below(gen, NSECRETS);

	if (chance(gen, 25))
		send_key(gen, id, &(struct secret){ SEG6_HMAC_ALGO_SHA1 }, 0);
	else
		set_key(gen, id);
}

static void send_tunnel_source(struct generator *gen, unsigned int risk)
{
	struct srv6_addr source = { AF_INET6 };
	struct netlink_request request;

	if (chance(gen, 70))
		source = address_source(AF_INET6, below(gen, NSOURCES), 0xaa);
	request_begin_seg6(&request, gen, SEG6_CMD_SET_TUNSRC, 0);
	request.risk = risk;
	SAY(&request, "tunsrc set %s", ADDRESS_TEXT(&source));
	PUT_ADDRESS(&request, SEG6_ATTR_DST, &source);
	request_end(&request);
}

static void change_tunnel_source(struct generator *gen)
{
	send_tunnel_source(gen, 0);
}

void add_damaged_setting(struct generator *gen)
{
	struct secret key = choose_key(gen);

	if (chance(gen, 20))
		key.algorithm = PICK(gen, 0, 3);
	else if (chance(gen, 15))
		key.len = PICK(gen, SEG6_HMAC_SECRET_LEN + 1, sizeof(key.secret));
	if (chance(gen, 25))
		send_tunnel_source(gen, 90);
	else
		send_key(gen, PICK(gen, 0, NSECRETS, 4, 4, 5, 0x01020304), &key, 35);
}

static void change_hmac_policy(struct generator *gen)
{
	const enum device device = PICK(gen, DEVICE_P1, DEVICE_P1, DEVICE_P2, DEVICE_P4,
					DEVICE_VRF);

	add_sysctl(gen, "net/ipv6/conf/%s/seg6_require_hmac=%d", device_name(device),
		   (int)PICK(gen, 0, 0, 1, 2) - 1 + chance(gen, 20));
}

static void change_label_policy(struct generator *gen)
{
	add_sysctl(gen, "net/ipv6/seg6_flowlabel=%d",
		   gen->may_hash_labels && chance(gen, 80) ? 1 : -(int)below(gen, 2));
}

static void change_sysctl(struct generator *gen)
{
	static const char *const switches[] = {
		"net/ipv6/conf/all/seg6_enabled",
		"net/ipv6/conf/p1/seg6_enabled",
		"net/ipv6/conf/all/ignore_routes_with_linkdown",
		"net/ipv6/fib_multipath_hash_policy",
		"net/ipv6/fwmark_reflect",
		"net/ipv4/conf/all/accept_source_route",
		"net/ipv4/conf/all/accept_local",
		"net/ipv4/conf/all/ignore_routes_with_linkdown",
		"net/ipv4/conf/p2/rp_filter",
		"net/ipv4/fib_multipath_hash_policy",
		"net/ipv4/udp_l3mdev_accept",
	};
	const char *name = switches[below(gen, ARRAY_SIZE(switches))];

	add_sysctl(gen, "%s=%d", name, chance(gen, 70));
}

static void set_filter(struct generator *gen, enum filter_action action, uint32_t hook)
{

	static const char *const deeds[] = {
		[FILTER_ACCEPT] = "accepts packets",
		[FILTER_DROP] = "drops packets",
		[FILTER_SET_MARK] = "sets the mark 1",
		[FILTER_DROP_ROUTE] = "takes SRv6 routes off packets",
		[FILTER_REPLACE_ROUTE] = "replaces packets' SRv6 routes",
		[FILTER_DROP_IN_VRF] = "drops packets from a VRF",
	};
	const struct packed_step head = {
		STEP_FILTER,
		.arguments = { [FILTER_HOOK] = hook, [FILTER_ACTION] = action, [FILTER_MARK] = 1 }
	};

	add_step(gen, &head, NULL, "netfilter watches every hook, and %s in %s", deeds[action],
		 hook_names[hook]);
}

void change_filter(struct generator *gen)
{
	const enum filter_action action = FILTER_DROP + below(gen, FILTER_DROP_IN_VRF);
	uint32_t hook = below(gen, NHOOKS);

	/* These actions have an effect only at certain hooks, so choose among those. */
	if (action == FILTER_DROP_ROUTE || action == FILTER_REPLACE_ROUTE)
		hook = PICK(gen, HOOK_PREROUTING, HOOK_INPUT, HOOK_POSTROUTING);
	if (action == FILTER_DROP_IN_VRF)
		hook = HOOK_PREROUTING;
	set_filter(gen, action, hook);
}

void reset_filter(struct generator *gen)
{
	set_filter(gen, FILTER_ACCEPT, HOOK_PREROUTING);
}

void add_first_settings(struct generator *gen)
{
	for (uint32_t id = 1; id <= NSECRETS; id++)
		set_key(gen, id);
	if (chance(gen, 50))
		change_tunnel_source(gen);
	if (gen->may_hash_labels || chance(gen, 25))
		change_label_policy(gen);
	if (chance(gen, 25))
		change_hmac_policy(gen);
	if (chance(gen, 80)) {
		add_sysctl(gen, "net/ipv6/conf/all/seg6_enabled=1");
		add_sysctl(gen, "net/ipv6/conf/p1/seg6_enabled=1");
	}
	if (gen->wanted->enables_hooks)
		reset_filter(gen);
	/* Sometimes add no rule at all, since the kernel then takes a faster path for look-ups. */
	while (chance(gen, 72))
		add_rule(gen);
}

void add_change(struct generator *gen)
{
	const struct choice choices[] = {
		{ 22, change_plain_route }, { 24, change_seg6_route },	{ 8, add_rule },
		{ 3, delete_rule },	    { 6, change_key },		{ 6, change_tunnel_source },
		{ 5, change_hmac_policy },  { 2, change_label_policy }, { 6, change_sysctl },
		{ 19, change_link },

	};

	choose_and_do(gen, choices, ARRAY_SIZE(choices));
}
