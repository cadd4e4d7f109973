// SPDX-License-Identifier: GPL-2.0-only
/*
 * What is attached to a device: its addresses, its permanent and proxy neighbours, and its qdiscs.
 * No command makes them, but the kernel removes them when their device goes down or away. An undo
 * brings them back by sending the kernel's own message again. A qdisc would then lack its classes
 * and filters, so that is only named.
 */
#include <errno.h>
#include <linux/neighbour.h>
#include <linux/pkt_sched.h>
#include <srv6/object.h>

extern const struct srv6_object srv6_attachment_object;

enum attachment_kind {
	ATTACHED_ADDRESS,
	ATTACHED_NEIGHBOUR,
	ATTACHED_PROXY,
	ATTACHED_QDISC,
};

struct attachment {
	enum attachment_kind kind;
	unsigned int ifindex;
	struct srv6_prefix address; /* none for a qdisc */
	struct srv6_addr peer; /* of an address, if it has one */
	uint32_t parent; /* of a qdisc */
};

static struct srv6_addr find_address(const struct nlmsghdr *message, size_t header_len, int type,
				     int family)
{
	const struct nlattr *attr = nlmsg_find_attr((struct nlmsghdr *)message, (int)header_len,
						    type);

	if (!attr || nla_len(attr) != (int)srv6_family_bytes(family))
		return (struct srv6_addr){};
	return srv6_addr_from(family, nla_data(attr));
}

static void read_address(const struct nlmsghdr *message, struct attachment *attachment)
{
	const struct ifaddrmsg *header = nlmsg_data(message);
	const struct srv6_addr local = find_address(message, sizeof(*header), IFA_LOCAL,
						    header->ifa_family);

	attachment->kind = ATTACHED_ADDRESS;
	attachment->ifindex = header->ifa_index;
	attachment->peer = find_address(message, sizeof(*header), IFA_ADDRESS, header->ifa_family);
	attachment->address.addr = local.family ? local : attachment->peer;
	attachment->address.len = header->ifa_prefixlen;
}

static void read_neighbour(const struct nlmsghdr *message, struct attachment *attachment)
{
	const struct ndmsg *header = nlmsg_data(message);

	attachment->kind = header->ndm_flags & NTF_PROXY ? ATTACHED_PROXY : ATTACHED_NEIGHBOUR;
	attachment->ifindex = header->ndm_ifindex;
	attachment->address.addr = find_address(message, sizeof(*header), NDA_DST,
						header->ndm_family);
	attachment->address.len = srv6_family_bits(header->ndm_family);
}

static int decode(const struct nlmsghdr *message, struct srv6_change *change,
		  struct srv6_error *err)
{
	struct attachment *attachment = srv6_model(change);
	const struct tcmsg *qdisc = nlmsg_data(message);

	*attachment = (struct attachment){};
	if (message->nlmsg_type == RTM_NEWADDR)
		read_address(message, attachment);
	else if (message->nlmsg_type == RTM_NEWNEIGH)
		read_neighbour(message, attachment);
	else
		*attachment = (struct attachment){ ATTACHED_QDISC, qdisc->tcm_ifindex,
						   .parent = qdisc->tcm_parent };
	return 0;
}

static void label(const struct srv6_change *change, char text[SRV6_LABEL_TEXT])
{
	static const char *const names[] = { "address", "neighbour", "proxy neighbour" };
	const struct attachment *attachment = srv6_model(change);
	char address[SRV6_ADDR_TEXT], name[IFNAMSIZ];
	const char *dev = if_indextoname(attachment->ifindex, name) ?: "a device that is gone";

	if (attachment->kind == ATTACHED_QDISC)
		snprintf(text, SRV6_LABEL_TEXT, "a qdisc of %s, with its classes and filters", dev);
	else
		snprintf(text, SRV6_LABEL_TEXT, "%s %s of %s", names[attachment->kind],
			 srv6_prefix_format(&attachment->address, address), dev);
}

/* The kernel makes the other neighbours and qdiscs by itself. */
static bool was_configured(const struct nlmsghdr *reply)
{
	const struct ndmsg *neighbour = nlmsg_data(reply);
	const struct tcmsg *qdisc = nlmsg_data(reply);

	if (reply->nlmsg_type == RTM_NEWNEIGH)
		return neighbour->ndm_state == NUD_PERMANENT || (neighbour->ndm_flags & NTF_PROXY);
	return reply->nlmsg_type != RTM_NEWQDISC || qdisc->tcm_handle;
}

struct walk {
	struct srv6_nl *nl;
	srv6_change_visitor *visit;
	void *arg;
};

static int visit_reply(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	const struct walk *walk = arg;
	struct srv6_change found;

	if (!was_configured(reply))
		return 0;
	srv6_found_init(&found, &srv6_attachment_object, reply);
	decode(reply, &found, err);
	return walk->visit(&found, walk->arg, err);
}

static int visit_backwards(struct walk *walk, const struct srv6_messages *replies,
			   struct srv6_error *err)
{
	const void **all = calloc(replies->used / NLMSG_HDRLEN + 1, sizeof(*all));
	size_t count = 0;
	int ret = 0;

	if (!all)
		return srv6_no_memory(err);
	srv6_for_each_message(reply, replies)
		all[count++] = reply;
	while (!ret && count)
		ret = visit_reply(all[--count], walk, err);
	free(all);
	return ret;
}

/* IPv6 lists the newest first, and prefers it as a source. So they are put back from the last. */
static int dump_addresses6(struct walk *walk, struct srv6_error *err)
{
	const struct ifaddrmsg header = { AF_INET6 };
	struct nl_msg *request = srv6_nl_request(RTM_GETADDR, NLM_F_DUMP, &header, sizeof(header));
	struct srv6_messages replies = {};
	int ret = srv6_nl_ask(walk->nl, request, srv6_messages_add, &replies, err);

	if (!ret)
		ret = visit_backwards(walk, &replies, err);
	srv6_messages_free(&replies);
	return ret;
}

static int dump_type(struct walk *walk, int type, const void *header, size_t len,
		     struct srv6_error *err)
{
	struct nl_msg *request = srv6_nl_request(type, NLM_F_DUMP, header, len);

	if (!srv6_nl_ask(walk->nl, request, visit_reply, walk, err))
		return 0;
	/* A kernel may have no qdiscs. */
	return err->errnum == EOPNOTSUPP ? 0 : -1;
}

static int dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err)
{
	const struct ifaddrmsg addresses4 = { AF_INET };
	const struct ndmsg neighbours = {}, proxies = { .ndm_flags = NTF_PROXY };
	const struct tcmsg qdiscs = {};
	struct walk walk = { scope->nl, visit, arg };

	if (dump_type(&walk, RTM_GETADDR, &addresses4, sizeof(addresses4), err))
		return -1;
	if (dump_addresses6(&walk, err))
		return -1;
	if (dump_type(&walk, RTM_GETNEIGH, &neighbours, sizeof(neighbours), err))
		return -1;
	if (dump_type(&walk, RTM_GETNEIGH, &proxies, sizeof(proxies), err))
		return -1;
	return dump_type(&walk, RTM_GETQDISC, &qdiscs, sizeof(qdiscs), err);
}

static void get_key(const struct srv6_change *change, struct srv6_key *key)
{
	const struct attachment *attachment = srv6_model(change);

	key->number = attachment->ifindex;
	key->metric = attachment->parent;
	key->tos = attachment->kind;
	key->family = attachment->address.addr.family;
	key->len = attachment->address.len;
	memcpy(key->bytes, attachment->address.addr.bytes, sizeof(key->bytes));
	memcpy(key->source, attachment->peer.bytes, sizeof(key->source));
}

static void list_bases(const struct srv6_change *change, struct srv6_bases *bases)
{
	const struct attachment *attachment = srv6_model(change);

	srv6_bases_add(bases, &srv6_device_object, attachment->ifindex, SRV6_TIE_NEEDS);
}

/* No step changes one that stays. */
static bool is_restored(const struct srv6_change *was, const struct srv6_change *now)
{
	return true;
}

static int restore(struct srv6_nl *nl, struct srv6_change *was, struct srv6_change *now,
		   struct srv6_error *err)
{
	const struct attachment *attachment = srv6_model(was);
	struct nl_msg *request;

	if (attachment->kind == ATTACHED_QDISC)
		return srv6_refused(err, 0, "a qdisc is tc's to make");
	request = nlmsg_convert((struct nlmsghdr *)was->message);
	if (!request)
		return srv6_no_memory(err);
	/* A neighbour may have been learnt meanwhile. */
	nlmsg_hdr(request)->nlmsg_flags = srv6_verb_flags(SRV6_REPLACE);
	return srv6_nl_ask(nl, request, NULL, NULL, err);
}

const struct srv6_object srv6_attachment_object = {
	.name = "attachment",
	.label = label,
	.model_size = sizeof(struct attachment),
	.key = get_key,
	.dump = dump,
	.decode = decode,
	.bases = list_bases,
	.is_restored = is_restored,
	.restore = restore,
};
