// SPDX-License-Identifier: GPL-2.0-only
/*
 * After an undo has had to recreate a device, this file restores those of its settings that have no
 * srv6ctl command. They include its alias, alternative names, flags and queue length, a VLAN's QoS
 * maps and its IPv6 token. The device's sysctls are restored here too.
 *
 * All of them are in the RTM_NEWLINK message that was saved beforehand. The IPv6 sysctls are
 * written back through /proc, and the rest are sent back as netlink attributes. In this file, `was`
 * is the saved link and `now` is the present one.
 */
#include <linux/if_link.h>
#include <srv6/file.h>
#include <srv6/netns.h>

#include "row.h"

#define SETTABLE_FLAGS (IFF_NOARP | IFF_PROMISC | IFF_ALLMULTI | IFF_MULTICAST | IFF_DYNAMIC)

extern const struct srv6_object srv6_link_settings_object;

struct settings {
	unsigned int ifindex;
	char name[IFNAMSIZ];
};

static const uint16_t plain_attrs[] = { IFLA_IFALIAS, IFLA_TXQLEN, IFLA_MTU, IFLA_LINKMODE,
					IFLA_BROADCAST };

/*
 * The names of a device's IPv6 sysctls, indexed by the kernel's DEVCONF_*. The name is NULL if the
 * value cannot be set, or is derived from another setting.
 */
static const struct ipv6_sysctl {
	const char *name;
	bool in_seconds; /* /proc takes seconds, while the netlink message has milliseconds */
} ipv6_sysctls[] = {
	/* clang-format off */
	{ "forwarding" }, { "hop_limit" }, { NULL /* mtu */ }, { "accept_ra" },
	{ "accept_redirects" }, { "autoconf" }, { "dad_transmits" }, { "router_solicitations" },
	{ "router_solicitation_interval", true }, { "router_solicitation_delay", true },
	{ "use_tempaddr" }, { "temp_valid_lft" }, { "temp_prefered_lft" }, { "regen_max_retry" },
	{ "max_desync_factor" }, { "max_addresses" }, { "force_mld_version" },
	{ "accept_ra_defrtr" }, { "accept_ra_pinfo" }, { "accept_ra_rtr_pref" },
	{ "router_probe_interval", true }, { "accept_ra_rt_info_max_plen" }, { "proxy_ndp" },
	{ "optimistic_dad" }, { "accept_source_route" }, { NULL /* mc_forwarding */ },
	{ "disable_ipv6" }, { "accept_dad" }, { "force_tllao" }, { "ndisc_notify" },
	{ "mldv1_unsolicited_report_interval" }, { "mldv2_unsolicited_report_interval" },
	{ "suppress_frag_ndisc" }, { "accept_ra_from_local" }, { "use_optimistic" },
	{ "accept_ra_mtu" }, { NULL /* stable_secret */ }, { "use_oif_addrs_only" },
	{ "accept_ra_min_hop_limit" }, { "ignore_routes_with_linkdown" },
	{ "drop_unicast_in_l2_multicast" }, { "drop_unsolicited_na" }, { "keep_addr_on_down" },
	{ "router_solicitation_max_interval", true }, { "seg6_enabled" }, { "seg6_require_hmac" },
	{ "enhanced_dad" }, { "addr_gen_mode" }, { "disable_policy" },
	{ "accept_ra_rt_info_min_plen" }, { "ndisc_tclass" }, { "rpl_seg_enabled" },
	{ "ra_defrtr_metric" }, { "ioam6_enabled" }, { "ioam6_id" }, { "ioam6_id_wide" },
	{ "ndisc_evict_nocarrier" }, { "accept_untracked_na" }, { "accept_ra_min_lft" },
	{ "force_forwarding" },
	/* clang-format on */
};

static const struct nlattr *top_attr(const struct srv6_change *link, int type)
{
	return nlmsg_find_attr((struct nlmsghdr *)link->message, sizeof(struct ifinfomsg), type);
}

static const struct nlattr *nested(const struct nlattr *nest, int type)
{
	return nest ? nla_find(nla_data(nest), nla_len(nest), type) : NULL;
}

/*
 * Returns a VLAN's IFLA_INFO_DATA, or NULL for any other kind of device. The data of other kinds is
 * not restored: srv6ctl never resets it, and it can hold running state, such as a bridge's timers.
 */
static const struct nlattr *vlan_data(const struct srv6_change *link)
{
	const struct nlattr *info = top_attr(link, IFLA_LINKINFO);
	const struct nlattr *kind = nested(info, IFLA_INFO_KIND);

	return kind && !nla_strcmp(kind, "vlan") ? nested(info, IFLA_INFO_DATA) : NULL;
}

static bool same_attr(const struct nlattr *a, const struct nlattr *b)
{
	if (!a || !b)
		return a == b;
	return nla_len(a) == nla_len(b) && !memcmp(nla_data(a), nla_data(b), nla_len(a));
}

static unsigned int flags_of(const struct srv6_change *link)
{
	const struct ifinfomsg *header = nlmsg_data(link->message);

	return header->ifi_flags & SETTABLE_FLAGS;
}

static const struct nlattr *family_attr(const struct srv6_change *link, int family, int type)
{
	return nested(nested(top_attr(link, IFLA_AF_SPEC), family), type);
}

/* A link's sysctls for one family, as the array in its message. It is empty if there are none. */
struct sysctls {
	const int32_t *values;
	size_t count;
};

static struct sysctls sysctls_of(const struct srv6_change *link, int family)
{
	const int type = family == AF_INET ? IFLA_INET_CONF : IFLA_INET6_CONF;
	const struct nlattr *conf = family_attr(link, family, type);

	if (!conf)
		return (struct sysctls){};
	return (struct sysctls){ nla_data(conf), nla_len(conf) / sizeof(int32_t) };
}

/*
 * Returns the index of the first sysctl, from `index` on, that differs and can be set. Returns
 * was->count if there is none.
 */
static size_t next_difference(const struct sysctls *was, const struct sysctls *now, int family,
			      size_t index)
{
	for (; index < was->count && index < now->count; index++) {
		const bool is_known = index < ARRAY_SIZE(ipv6_sysctls) && ipv6_sysctls[index].name;

		if (was->values[index] != now->values[index] && (family == AF_INET || is_known))
			return index;
	}
	return was->count;
}

static bool same_sysctls(const struct srv6_change *was, const struct srv6_change *now, int family)
{
	const struct sysctls saved = sysctls_of(was, family), present = sysctls_of(now, family);

	return next_difference(&saved, &present, family, 0) == saved.count;
}

static bool same_link(const struct srv6_change *was, const struct srv6_change *now)
{
	for (size_t i = 0; i < ARRAY_SIZE(plain_attrs); i++)
		if (!same_attr(top_attr(was, plain_attrs[i]), top_attr(now, plain_attrs[i])))
			return false;
	return flags_of(was) == flags_of(now) && same_attr(vlan_data(was), vlan_data(now)) &&
	       same_sysctls(was, now, AF_INET);
}

static const struct nlattr *find_missing_name(const struct srv6_change *was,
					      const struct srv6_change *now)
{
	const struct nlattr *saved = top_attr(was, IFLA_PROP_LIST);
	const struct nlattr *present = top_attr(now, IFLA_PROP_LIST);
	const struct nlattr *name;
	int left;

	if (!saved)
		return NULL;
	nla_for_each_nested(name, saved, left)
		if (!present || !memmem(nla_data(present), nla_len(present), name, name->nla_len))
			return name;
	return NULL;
}

/*
 * Returns the saved IPv6 token if it differs from the present one, or NULL. A device has a token
 * (usually ::) only while it has IPv6, so there is nothing to restore without a present token.
 */
static const struct nlattr *find_lost_token(const struct srv6_change *was,
					    const struct srv6_change *now)
{
	const struct nlattr *saved = family_attr(was, AF_INET6, IFLA_INET6_TOKEN);
	const struct nlattr *present = family_attr(now, AF_INET6, IFLA_INET6_TOKEN);

	return present && !same_attr(saved, present) ? saved : NULL;
}

/* Like every put_ function in this file, this returns non-zero if the request is full. */
static int put_copy(struct nl_msg *request, const struct nlattr *attr)
{
	return attr ? nla_put(request, attr->nla_type, nla_len(attr), nla_data(attr)) : 0;
}

/*
 * Sets the mask of the VLAN flags in a request to only the flags that must change. The kernel
 * reports a mask of all ones, but refuses that mask in a request.
 */
static void narrow_vlan_mask(const struct nlattr *data, const struct srv6_change *now)
{
	const struct nlattr *wanted = nested(data, IFLA_VLAN_FLAGS);
	const struct nlattr *present = nested(vlan_data(now), IFLA_VLAN_FLAGS);
	struct ifla_vlan_flags *flags;

	if (!wanted || !present)
		return;
	flags = nla_data(wanted);
	flags->mask = flags->flags ^ nla_get_u32(present);
}

static int put_vlan(struct nl_msg *request, const struct srv6_change *was,
		    const struct srv6_change *now)
{
	struct nlattr *info, *data;

	if (same_attr(vlan_data(was), vlan_data(now)))
		return 0;
	info = nla_nest_start(request, IFLA_LINKINFO);
	if (!info || put_copy(request, nested(top_attr(was, IFLA_LINKINFO), IFLA_INFO_KIND)))
		return -1;
	data = nlmsg_tail(nlmsg_hdr(request));
	if (!vlan_data(was) || put_copy(request, vlan_data(was)))
		return -1;
	narrow_vlan_mask(data, now);
	return nla_nest_end(request, info);
}

/*
 * Adds the IPv4 sysctls that differ. In a request, each is an attribute whose type is its index in
 * the kernel's array plus 1.
 */
static int put_sysctls4(struct nl_msg *request, const struct srv6_change *was,
			const struct srv6_change *now)
{
	const struct sysctls saved = sysctls_of(was, AF_INET), present = sysctls_of(now, AF_INET);
	size_t index = next_difference(&saved, &present, AF_INET, 0);
	struct nlattr *families, *ipv4, *conf;

	if (index == saved.count)
		return 0;
	families = nla_nest_start(request, IFLA_AF_SPEC);
	ipv4 = nla_nest_start(request, AF_INET);
	conf = nla_nest_start(request, IFLA_INET_CONF);
	if (!families || !ipv4 || !conf)
		return -1;
	for (; index < saved.count; index = next_difference(&saved, &present, AF_INET, index + 1))
		if (nla_put_s32(request, (int)index + 1, saved.values[index]))
			return -1;
	nla_nest_end(request, conf);
	nla_nest_end(request, ipv4);
	return nla_nest_end(request, families);
}

static int put_link(struct nl_msg *request, const struct srv6_change *was,
		    const struct srv6_change *now)
{
	/*
	 * Send only the attributes that differ. Setting the broadcast address, even to its present
	 * value, makes the kernel flush the device's neighbours.
	 */
	for (size_t i = 0; i < ARRAY_SIZE(plain_attrs); i++) {
		const struct nlattr *attr = top_attr(was, plain_attrs[i]);

		if (!same_attr(attr, top_attr(now, plain_attrs[i])) && put_copy(request, attr))
			return -1;
	}
	if (put_vlan(request, was, now))
		return -1;
	return put_sysctls4(request, was, now);
}

static int restore_link(struct srv6_nl *nl, const struct srv6_change *was,
			const struct srv6_change *now, struct srv6_error *err)
{
	const struct settings *settings = srv6_model(was);
	const struct ifinfomsg header = { .ifi_index = (int)settings->ifindex,
					  .ifi_flags = flags_of(was),
					  .ifi_change = SETTABLE_FLAGS };
	struct nl_msg *request = srv6_nl_request(RTM_NEWLINK, 0, &header, sizeof(header));

	if (request && put_link(request, was, now)) {
		nlmsg_free(request);
		return srv6_no_memory(err);
	}
	return srv6_nl_ask(nl, request, NULL, NULL, err);
}

static int restore_name(struct srv6_nl *nl, const struct settings *settings,
			const struct nlattr *name, struct srv6_error *err)
{
	const struct ifinfomsg header = { .ifi_index = (int)settings->ifindex };
	struct nl_msg *request = srv6_nl_request(RTM_NEWLINKPROP, 0, &header, sizeof(header));

	if (request &&
	    nla_put(request, IFLA_PROP_LIST | NLA_F_NESTED, NLA_ALIGN(name->nla_len), name)) {
		nlmsg_free(request);
		return srv6_no_memory(err);
	}
	return srv6_nl_ask(nl, request, NULL, NULL, err);
}

static int restore_token(struct srv6_nl *nl, const struct settings *settings,
			 const struct nlattr *token, struct srv6_error *err)
{
	const struct ifinfomsg header = { .ifi_index = (int)settings->ifindex };
	struct nl_msg *request = srv6_nl_request(RTM_NEWLINK, 0, &header, sizeof(header));
	struct nlattr *families, *ipv6;

	if (!request)
		return srv6_no_memory(err);
	/* These calls cannot fail, since a new message has a page of room. */
	families = nla_nest_start(request, IFLA_AF_SPEC);
	ipv6 = nla_nest_start(request, AF_INET6);
	put_copy(request, token);
	nla_nest_end(request, ipv6);
	nla_nest_end(request, families);
	return srv6_nl_ask(nl, request, NULL, NULL, err);
}

static int restore_sysctls6(const struct srv6_change *was, const struct srv6_change *now,
			    struct srv6_error *err)
{
	const struct sysctls saved = sysctls_of(was, AF_INET6), present = sysctls_of(now, AF_INET6);
	const struct settings *settings = srv6_model(now);
	size_t index = next_difference(&saved, &present, AF_INET6, 0);
	char path[PATH_MAX], value[SRV6_DECIMAL_TEXT];

	for (; index < saved.count;
	     index = next_difference(&saved, &present, AF_INET6, index + 1)) {
		const struct ipv6_sysctl *sysctl = &ipv6_sysctls[index];

		srv6_path(path, "net/ipv6/conf/%s/%s", settings->name, sysctl->name);
		snprintf(value, sizeof(value), "%d",
			 saved.values[index] / (sysctl->in_seconds ? 1000 : 1));
		if (srv6_sysctl_set(path, value, err))
			return -1;
	}
	return 0;
}

static int decode(const struct nlmsghdr *message, struct srv6_change *change,
		  struct srv6_error *err)
{
	const struct ifinfomsg *header = nlmsg_data(message);
	const struct nlattr *name = top_attr(change, IFLA_IFNAME);
	struct settings *settings = srv6_model(change);

	*settings = (struct settings){ header->ifi_index };
	if (name)
		nla_strlcpy(settings->name, name, sizeof(settings->name));
	return 0;
}

static int dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err)
{
	const struct ifinfomsg header = {};
	struct nl_msg *request = srv6_nl_request(RTM_GETLINK, NLM_F_DUMP, &header, sizeof(header));

	return srv6_object_ask(scope->nl, &srv6_link_settings_object, request, visit, arg, err);
}

static int restore(struct srv6_nl *nl, const struct srv6_change *was, const struct srv6_change *now,
		   struct srv6_error *err)
{
	const struct nlattr *name = find_missing_name(was, now), *token = find_lost_token(was, now);

	if (!same_link(was, now) && restore_link(nl, was, now, err))
		return -1;
	if (restore_sysctls6(was, now, err))
		return -1;
	if (name && restore_name(nl, srv6_model(was), name, err))
		return -1;
	return token ? restore_token(nl, srv6_model(was), token, err) : 0;
}

/*
 * Restores the saved settings; only an undo calls this. It first reads the present link, so that it
 * can send only what differs.
 */
static int send_settings(struct srv6_nl *nl, struct srv6_change *was, struct srv6_error *err)
{
	const struct settings *settings = srv6_model(was);
	const struct ifinfomsg header = { .ifi_index = (int)settings->ifindex };
	struct srv6_messages replies = {};
	struct srv6_change now;
	int ret = srv6_nl_ask(nl, srv6_nl_request(RTM_GETLINK, 0, &header, sizeof(header)),
			      srv6_messages_add, &replies, err);

	srv6_for_each_message(reply, &replies) {
		srv6_found_init(&now, was->object, reply);
		ret = ret ?: decode(reply, &now, err) ?: restore(nl, was, &now, err);
	}
	srv6_messages_free(&replies);
	return ret;
}

static void label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT])
{
	const struct settings *settings = srv6_model(change);

	snprintf(text, SRV6_LABEL_TEXT, "the alias, names, flags, QoS maps, token or sysctls of %s",
		 settings->name);
}

static void get_key(const struct srv6_change *change, struct srv6_key *key)
{
	const struct settings *settings = srv6_model(change);

	key->number = settings->ifindex;
}

static enum srv6_likeness compare(const struct srv6_change *was, const struct srv6_change *now)
{
	if (same_link(was, now) && same_sysctls(was, now, AF_INET6) &&
	    !find_missing_name(was, now) && !find_lost_token(was, now))
		return SRV6_IDENTICAL;
	return SRV6_CHANGEABLE;
}

/*
 * The event SRV6_IPV6_OFF counts as removing the settings, because an MTU under 1280 makes the
 * kernel forget the device's IPv6 sysctls and token.
 */
static void describe(const struct srv6_change *change, struct srv6_facts *facts)
{
	const struct settings *settings = srv6_model(change);

	facts->phase = SRV6_PHASE_DEVICES;
	facts->stage = SRV6_STAGE_SYSCTLS;
	facts->ifindex = settings->ifindex;
	srv6_facts_depend_on_device(facts, settings->ifindex, SRV6_REQUIRES_PRESENCE,
				    SRV6_IPV6_OFF);
}

const struct srv6_object srv6_link_settings_object = {
	.name = "link settings",
	.label = label,
	.model_size = sizeof(struct settings),
	.key = get_key,
	.compare = compare,
	.describe = describe,
	.dump = dump,
	.send = send_settings,
	.decode = decode,
	.is_part_of_device = true,
};
