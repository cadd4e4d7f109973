// SPDX-License-Identifier: GPL-2.0-only
/*
 * The `address` object: the IP addresses of devices. A device can have an IPv6 address only once,
 * but the same IPv4 address once for each prefix length and peer.
 *
 * The oldest IPv4 address in a subnet is the primary. When it is deleted, the kernel deletes the
 * subnet's other addresses too, unless promote_secondaries is set. The `address del` command keeps
 * that behaviour, as ip does. But apply and an undo must delete only the one address, so they set
 * that sysctl during the delete.
 *
 * apply marks its addresses with the protocol SRV6_OWNER. Kernels before 5.18 ignore the protocol,
 * and those before 6.4 cannot set it on an existing IPv4 address. So apply also lists its addresses
 * in the ownership record (<srv6/record.h>).
 */
#include <errno.h>
#include <srv6/address.h>
#include <srv6/array.h>
#include <srv6/file.h>
#include <srv6/netns.h>

#include "address.h"

#define SRV6_IFA_PROTO 11 /* missing from kernel headers before 5.18 */
/* IFAPROT_KERNEL_LL, the highest protocol that the kernel sets itself. */
#define LAST_KERNEL_PROTO 3
#define FOREVER UINT32_MAX
#define IPV6_PREFIX_METRIC 256 /* a prefix route's default metric, IP6_RT_PRIO_ADDRCONF */
#define COMPARED_FLAGS (IFA_F_NOPREFIXROUTE | IFA_F_DEPRECATED | ADDRESS_UNDESCRIBED_FLAGS)

static void label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT])
{
	const struct address *address = srv6_model(change);
	char local[SRV6_ADDR_TEXT];

	snprintf(text, SRV6_LABEL_TEXT, "address %s",
		 srv6_addr_format(&address->local.addr, local));
}

static bool recognises(const struct nlmsghdr *message)
{
	const struct ifaddrmsg *header = nlmsg_data(message);

	return nlmsg_valid_hdr(message, sizeof(*header)) &&
	       (header->ifa_family == AF_INET || header->ifa_family == AF_INET6);
}

static int decode(const struct nlmsghdr *message, struct srv6_change *change,
		  struct srv6_error *err)
{
	const struct ifaddrmsg *header = nlmsg_data(message);
	const size_t len = sizeof(*header);
	const int family = header->ifa_family;
	const struct srv6_addr local = srv6_message_addr(message, len, IFA_LOCAL, family);
	const struct srv6_addr peer = srv6_message_addr(message, len, IFA_ADDRESS, family);
	const uint32_t *flags = srv6_message_value(message, len, IFA_FLAGS, sizeof(*flags));
	const uint32_t *metric = srv6_message_value(message, len, IFA_RT_PRIORITY, sizeof(*metric));
	const uint8_t *proto = srv6_message_value(message, len, SRV6_IFA_PROTO, sizeof(*proto));
	const struct nlattr *label = nlmsg_find_attr((struct nlmsghdr *)message, (int)len,
						     IFA_LABEL);
	struct address *address = srv6_model(change);

	memset(address, 0, sizeof(*address));
	address->ifindex = header->ifa_index;
	address->local = (struct srv6_prefix){ local.family ? local : peer, header->ifa_prefixlen };
	if (!srv6_addr_equal(&peer, &address->local.addr))
		address->peer = peer;
	address->broadcast = srv6_message_addr(message, len, IFA_BROADCAST, family);
	address->flags = flags ? *flags : header->ifa_flags;
	address->scope = family == AF_INET ? header->ifa_scope : RT_SCOPE_UNIVERSE;
	address->metric = metric ? *metric : 0;
	address->proto = proto ? *proto : 0;
	if (label)
		nla_strlcpy(address->label, label, sizeof(address->label));
	return 0;
}

static struct nl_msg *dump_request(int family)
{
	const struct ifaddrmsg header = { family };

	return srv6_nl_request(RTM_GETADDR, NLM_F_DUMP, &header, sizeof(header));
}

static int visit_backwards(const struct srv6_messages *replies, srv6_change_visitor *visit,
			   void *arg, struct srv6_error *err)
{
	struct srv6_change found;
	UT_array all = {};
	int ret = 0;

	srv6_for_each_message(reply, replies)
		ret = ret ?: srv6_push(&all, reply, err);
	for (size_t i = utarray_len(&all); !ret && i > 0; i--) {
		srv6_found_init(&found, &srv6_address_object,
				((const void **)srv6_items(&all))[i - 1]);
		decode(found.message, &found, err);
		ret = visit(&found, arg, err);
	}
	srv6_array_free(&all);
	return ret;
}

/*
 * Visits the addresses oldest first, so that adding them in this order reproduces the kernel's
 * choice of source address. The kernel dumps IPv6 addresses newest first, so those are reversed.
 */
static int dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err)
{
	struct srv6_messages replies = {};
	int ret;

	if (scope->family != AF_INET6 && srv6_object_ask(scope->nl, &srv6_address_object,
							 dump_request(AF_INET), visit, arg, err))
		return -1;
	if (scope->family == AF_INET)
		return 0;
	ret = srv6_nl_ask(scope->nl, dump_request(AF_INET6), srv6_messages_add, &replies, err);
	if (!ret)
		ret = visit_backwards(&replies, visit, arg, err);
	srv6_messages_free(&replies);
	return ret;
}

struct walk {
	srv6_address_visitor *visit;
	void *arg;
};

/*
 * The address's scope is read from the kernel's message. struct address does not keep it for IPv6,
 * since a command cannot choose the scope of an IPv6 address.
 */
static int visit_address(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct ifaddrmsg *header = nlmsg_data(found->message);
	const struct address *address = srv6_model(found);
	const struct walk *walk = arg;

	return walk->visit(address->ifindex, &address->local.addr,
			   header->ifa_scope == RT_SCOPE_UNIVERSE, walk->arg, err);
}

int srv6_address_list(struct srv6_nl *nl, int family, srv6_address_visitor *visit, void *arg,
		      struct srv6_error *err)
{
	return dump(&(struct srv6_scope){ nl, family }, visit_address, &(struct walk){ visit, arg },
		    err);
}

/* nla_put() cannot fail here, since a new message has a page of room. */
static void put_attributes(struct nl_msg *request, const struct address *address)
{
	const struct ifa_cacheinfo deprecated = { .ifa_prefered = 0, .ifa_valid = FOREVER };

	nla_put_u32(request, IFA_FLAGS, address->flags & (IFA_F_NODAD | IFA_F_NOPREFIXROUTE));
	if (address->flags & IFA_F_DEPRECATED)
		nla_put(request, IFA_CACHEINFO, sizeof(deprecated), &deprecated);
	if (address->broadcast.family)
		nla_put(request, IFA_BROADCAST, sizeof(struct in_addr), address->broadcast.bytes);
	if (*address->label)
		nla_put_string(request, IFA_LABEL, address->label);
	if (address->metric)
		nla_put_u32(request, IFA_RT_PRIORITY, address->metric);
	if (address->proto)
		nla_put_u8(request, SRV6_IFA_PROTO, address->proto);
}

static int ask(struct srv6_nl *nl, const struct address *address, enum srv6_verb verb,
	       struct srv6_error *err)
{
	const struct srv6_addr *local = &address->local.addr;
	const struct ifaddrmsg header = { local->family, address->local.len,
					  .ifa_scope = address->scope,
					  .ifa_index = address->ifindex };
	const int len = (int)srv6_family_bytes(local->family);
	struct nl_msg *request = srv6_nl_request(verb == SRV6_DEL ? RTM_DELADDR : RTM_NEWADDR,
						 srv6_verb_flags(verb), &header, sizeof(header));

	if (!request)
		return srv6_no_memory(err);
	nla_put(request, IFA_LOCAL, len, local->bytes);
	nla_put(request, IFA_ADDRESS, len, (address->peer.family ? &address->peer : local)->bytes);
	if (verb != SRV6_DEL)
		put_attributes(request, address);
	if (!srv6_nl_ask(nl, request, NULL, NULL, err))
		return 0;
	if (err->errnum == EEXIST)
		return srv6_hint(err, "the device has that address");
	if (err->errnum == EADDRNOTAVAIL && verb == SRV6_DEL)
		return srv6_hint(err, "the device has no such address, with that prefix length");
	if (local->family == AF_INET6 && (err->errnum == EINVAL || err->errnum == ENOBUFS))
		return srv6_hint(err, "IPv6 needs an MTU of 1280");
	return -1;
}

static int delete_alone(struct srv6_nl *nl, const struct address *address, struct srv6_error *err)
{
	char name[IFNAMSIZ], path[PATH_MAX];
	struct srv6_error unused;
	int ret;

	if (address->local.addr.family != AF_INET || !if_indextoname(address->ifindex, name) ||
	    srv6_conf_get("ipv4", name, "promote_secondaries") != 0)
		return ask(nl, address, SRV6_DEL, err);
	srv6_path(path, "net/ipv4/conf/%s/promote_secondaries", name);
	if (srv6_sysctl_set(path, "1", err))
		return -1;
	ret = ask(nl, address, SRV6_DEL, err);
	srv6_sysctl_set(path, "0", &unused);
	return ret;
}

static int replay(struct srv6_nl *nl, const struct nlmsghdr *message, uint32_t flags,
		  struct srv6_error *err)
{
	struct nl_msg *request = srv6_message_replay(message, RTM_NEWADDR,
						     srv6_verb_flags(SRV6_REPLACE));

	if (request)
		nla_put_u32(request, IFA_FLAGS, flags);
	return srv6_nl_ask(nl, request, NULL, NULL, err);
}

/*
 * Restores a saved address, for an undo. An IPv6 address that had passed duplicate address
 * detection is first added with `nodad`, so that it is usable at once, and then given its original
 * flags.
 */
static int put_back(struct srv6_nl *nl, const struct srv6_change *saved, struct srv6_error *err)
{
	const struct address *address = srv6_model(saved);

	if (address->local.addr.family == AF_INET6 &&
	    !(address->flags & (IFA_F_NODAD | IFA_F_TENTATIVE)) &&
	    replay(nl, saved->message, address->flags | IFA_F_NODAD, err))
		return -1;
	return replay(nl, saved->message, address->flags, err);
}

static int send_plainly(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	const struct address *address = srv6_model(change);

	if (change->is_exact)
		return change->verb == SRV6_DEL ? delete_alone(nl, address, err) :
						  put_back(nl, change, err);
	/*
	 * For an address that apply adds, send a replace. The kernel may have just created the same
	 * address, as it does when the loopback device comes up, and an add would then fail.
	 */
	if (change->verb == SRV6_ADD && address->proto == SRV6_OWNER)
		return ask(nl, address, SRV6_REPLACE, err);
	return ask(nl, address, change->verb, err);
}

static int send_address(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	if (change->verb == SRV6_ADD && !change->is_exact)
		return send_plainly(nl, change, err);
	return address_spare_routes(nl, change, send_plainly, err);
}

static void get_key(const struct srv6_change *change, struct srv6_key *key)
{
	const struct address *address = srv6_model(change);

	key->number = address->ifindex;
	key->family = address->local.addr.family;
	memcpy(key->bytes, address->local.addr.bytes, sizeof(key->bytes));
	if (key->family != AF_INET)
		return;
	key->len = address->local.len;
	memcpy(key->source, address->peer.bytes, sizeof(key->source));
}

static bool matches(const struct srv6_change *selector, const struct srv6_change *found)
{
	const struct address *wanted = srv6_model(selector), *address = srv6_model(found);

	return !wanted->ifindex || wanted->ifindex == address->ifindex;
}

static bool is_link_local(const struct srv6_addr *addr)
{
	return addr->family == AF_INET6 && addr->bytes[0] == 0xfe &&
	       (addr->bytes[1] & 0xc0) == 0x80;
}

/*
 * Returns true if a replace can turn the address `found` into `wanted`. A replace changes only the
 * metric, the lifetimes and, for IPv6, the flags. If `wanted` has no broadcast address, any is
 * accepted.
 */
static bool can_become(const struct srv6_change *found, const struct srv6_change *wanted)
{
	const struct address *from = srv6_model(found), *to = srv6_model(wanted);

	if (from->local.addr.family == AF_INET && ((from->flags ^ to->flags) & IFA_F_NOPREFIXROUTE))
		return false;
	/*
	 * After duplicate address detection fails, only deleting and adding the address retries it.
	 */
	if (from->flags & ~to->flags & IFA_F_DADFAILED)
		return false;
	/* An IPv6 replace cannot clear the metric, since the kernel takes 0 to mean "not given". */
	if (from->local.addr.family == AF_INET6 && from->metric && !to->metric)
		return false;
	if (to->broadcast.family && !srv6_addr_equal(&from->broadcast, &to->broadcast))
		return false;
	return from->local.len == to->local.len && srv6_addr_equal(&from->peer, &to->peer) &&
	       from->scope == to->scope && streq(from->label, to->label);
}

static int own(struct srv6_change *wanted, const struct srv6_scope *scope, struct srv6_error *err)
{
	struct address *address = srv6_model(wanted);

	address->proto = SRV6_OWNER;
	return 0;
}

/*
 * Guesses whether the kernel created the address by itself. Kernels before 5.18 do not report that
 * in IFA_PROTO.
 */
static bool looks_automatic(const struct address *address)
{
	static const struct srv6_addr loopback4 = { AF_INET, { IN_LOOPBACKNET, 0, 0, 1 } };
	static const struct srv6_addr loopback6 = { AF_INET6, { [15] = 1 } };
	const struct srv6_addr *addr = &address->local.addr;
	const bool is_eui64 = addr->bytes[11] == 0xff && addr->bytes[12] == 0xfe;

	if (is_link_local(addr))
		return is_eui64 || (address->flags & IFA_F_STABLE_PRIVACY);
	return address->ifindex == SRV6_LOOPBACK_IFINDEX &&
	       (srv6_addr_equal(addr, &loopback4) || srv6_addr_equal(addr, &loopback6));
}

/*
 * Returns who created the address. SRV6_MADE_BY_OTHER is returned for an address from a router
 * advertisement, although the kernel added it, since it would not come back at once if it were
 * deleted.
 */
static enum srv6_maker maker(const struct srv6_change *found)
{
	const struct address *address = srv6_model(found);

	if (address->proto == SRV6_OWNER)
		return SRV6_MADE_BY_APPLY;
	if (!(address->flags & IFA_F_PERMANENT))
		return SRV6_MADE_BY_OTHER;
	if (address->proto ? address->proto <= LAST_KERNEL_PROTO : looks_automatic(address))
		return SRV6_MADE_BY_KERNEL;
	return SRV6_MADE_BY_OTHER;
}

/* A difference in `nodad` needs no change, since the flag matters only when an address is added. */
static enum srv6_likeness compare(const struct srv6_change *wanted, const struct srv6_change *found)
{
	const struct address *a = srv6_model(wanted), *b = srv6_model(found);
	const uint32_t other_flags = a->flags ^ b->flags;

	if (!can_become(found, wanted))
		return SRV6_INCOMPATIBLE;
	if (a->metric != b->metric || (other_flags & COMPARED_FLAGS))
		return SRV6_CHANGEABLE;
	if (a->proto != b->proto || (other_flags & (IFA_F_NODAD | IFA_F_PERMANENT)))
		return SRV6_EQUIVALENT;
	return SRV6_IDENTICAL;
}

static bool earlier_value(struct srv6_change *line, const struct srv6_change *found, bool adopts,
			  const struct srv6_devices *devices)
{
	const bool is_anothers = found && maker(found) != SRV6_MADE_BY_APPLY &&
				 compare(line, found) >= SRV6_EQUIVALENT;

	line->verb = SRV6_DEL;
	return !is_anothers || (adopts && maker(found) != SRV6_MADE_BY_KERNEL);
}

static void provide_subnet(const struct address *address, struct srv6_prefix prefix,
			   struct srv6_facts *facts)
{
	struct srv6_key route = srv6_prefix_resource(SRV6_CONNECTED_ROUTE, address->ifindex,
						     prefix);

	route.metric = address->metric ?: prefix.addr.family == AF_INET6 ? IPV6_PREFIX_METRIC : 0;
	srv6_facts_provide(facts, srv6_prefix_resource(SRV6_SUBNET, address->ifindex, prefix));
	if (!(address->flags & IFA_F_NOPREFIXROUTE))
		srv6_facts_provide(facts, route);
}

static void describe_ipv4(const struct address *address, struct srv6_facts *facts)
{
	const struct srv6_prefix subnet = { address->peer.family ? address->peer :
								   address->local.addr,
					    address->local.len };
	/* Deleting a subnet's primary address deletes its secondaries, unless one is promoted. */
	const struct srv6_dependency primary = {
		srv6_prefix_resource(SRV6_SUBNET, address->ifindex, subnet),
		.endangered_by = SRV6_SUBNET_CHANGED,
	};

	provide_subnet(address, subnet, facts);
	srv6_facts_depend_on_device(facts, address->ifindex, SRV6_REQUIRES_PRESENCE, 0);
	srv6_facts_depend(facts, primary);
}

/*
 * When a device goes down, the kernel deletes its IPv6 addresses. With keep_addr_on_down,
 * addrconf_ifdown() keeps only those that are permanent and not link-local.
 */
static void describe_ipv6(const struct address *address, struct srv6_facts *facts)
{
	const bool can_be_kept = (address->flags & IFA_F_PERMANENT) &&
				 !is_link_local(&address->local.addr);

	facts->is_duplicate = address->flags & IFA_F_DADFAILED;
	facts->is_tentative = address->flags & IFA_F_TENTATIVE;
	provide_subnet(address, address->local, facts);
	if (address->peer.family)
		provide_subnet(address, (struct srv6_prefix){ address->peer, 128 }, facts);
	srv6_facts_depend_on_device(facts, address->ifindex, SRV6_REQUIRES_PRESENCE,
				    SRV6_IPV6_OFF | (can_be_kept ? SRV6_IPV6_FLUSHED : SRV6_DOWN));
}

static void describe(const struct srv6_change *change, struct srv6_facts *facts)
{
	const struct address *address = srv6_model(change);
	const struct srv6_addr *addr = &address->local.addr;
	const bool is_temporary = addr->family == AF_INET6 && (address->flags & IFA_F_TEMPORARY);

	facts->maker = maker(change);
	facts->phase = SRV6_PHASE_ADDRESSES;
	facts->ifindex = address->ifindex;
	facts->role = srv6_resource(SRV6_ADDRESSES_OF_DEVICE, address->ifindex, addr->family);
	/*
	 * Only a temporary (privacy) address is left for the kernel to recreate. An undo restores
	 * link-local and loopback addresses itself, since the kernel does not always recreate them:
	 * the MAC address or addr_gen_mode may have changed, and ::1 is added only when lo comes
	 * up.
	 */
	facts->is_automatic = is_temporary;
	facts->cannot_take_mark = true;
	facts->needs_ipv6 = addr->family == AF_INET6;
	facts->is_transient = !(address->flags & IFA_F_PERMANENT);
	/* The order of addresses matters: it decides between equally good source addresses. */
	if (facts->maker != SRV6_MADE_BY_KERNEL && !is_temporary)
		facts->list = (struct srv6_key){ change->object, address->ifindex,
						 is_link_local(addr), addr->family,
						 .aspect = SRV6_ORDERED_LIST };

	if (facts->maker != SRV6_MADE_BY_KERNEL)
		facts->loss_by_change = "would go with a change to it or its device";
	/* A link-local address is useless without its device, so deleting both is no loss. */
	if (facts->maker != SRV6_MADE_BY_KERNEL && !is_link_local(addr))
		facts->loss_with_dependency = "would go with its device";

	srv6_facts_provide(facts, facts->role);
	srv6_facts_provide(facts, srv6_source_resource(addr));
	if (addr->family == AF_INET)
		describe_ipv4(address, facts);
	else
		describe_ipv6(address, facts);
}

static const struct srv6_command commands[] = {
	{ "add", SRV6_ADD },
	{ "replace", SRV6_REPLACE },
	{ "delete", SRV6_DEL },
	SRV6_SHOW_COMMANDS,
	{},
};

const struct srv6_object srv6_address_object = {
	.name = "address",
	.commands = commands,
	.left_out = (const char *const[]){ "change", "flush", "save", "restore", "showdump", NULL },
	.summary = "the IP addresses of devices",
	.help = "Usage: srv6ctl address add|replace ADDRESS/LENGTH dev DEV [peer PREFIX] [metric N] [nodad]\n"
		"                   [noprefixroute] [preferred_lft 0] [broadcast ADDRESS|+] [label NAME] [scope ID]\n"
		"       srv6ctl address del ADDRESS/LENGTH dev DEV [peer PREFIX]\n"
		"       srv6ctl address show [dev DEV]\n"
		"\n"
		"As with ip, deleting the oldest IPv4 address of a subnet deletes the others too,\n"
		"unless promote_secondaries is set. 'srv6ctl apply' always keeps the others.\n"
		"\n"
		"Example:\n"
		"  srv6ctl address add fd00:1::1/64 dev eth1",
	.has_ipv4 = true,
	.has_ipv6 = true,
	.keywords = address_keywords,
	.parse = address_parse,
	.print = address_print,
	.label = label,

	.model_size = sizeof(struct address),
	.key = get_key,
	.has_dependents = true,
	.compare = compare,
	.describe = describe,
	.matches = matches,

	.dump = dump,
	.send = send_address,
	.decode = decode,
	.recognises = recognises,
	.notification = RTM_NEWADDR,

	.section = "addresses",
	.is_of_node = true,
	.fields = address_fields,
	.export = address_export,
	.own = own,
	.earlier_value = earlier_value,

};
