// SPDX-License-Identifier: GPL-2.0-only
/*
 * The addresses and permanent neighbours of devices. No command makes them, but the kernel removes
 * them when their device goes down or away, so an undo must bring them back. It does so by sending
 * the kernel's own message again. The key is only the device: they are saved and restored together.
 */
#include <errno.h>
#include <linux/neighbour.h>
#include <srv6/object.h>

extern const struct srv6_object srv6_attachment_object;

struct attachment {
	unsigned int ifindex;
};

static int decode(const struct nlmsghdr *message, struct srv6_change *change,
		  struct srv6_error *err)
{
	const struct ifaddrmsg *address = nlmsg_data(message);
	const struct ndmsg *neighbour = nlmsg_data(message);
	struct attachment *attachment = srv6_model(change);

	if (message->nlmsg_type == RTM_NEWADDR)
		attachment->ifindex = address->ifa_index;
	else
		attachment->ifindex = neighbour->ndm_ifindex;
	return 0;
}

struct walk {
	srv6_change_visitor *visit;
	void *arg;
};

static int visit_reply(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	const struct ndmsg *neighbour = nlmsg_data(reply);
	const struct walk *walk = arg;
	struct srv6_change found;

	if (reply->nlmsg_type == RTM_NEWNEIGH && neighbour->ndm_state != NUD_PERMANENT)
		return 0;
	srv6_found_init(&found, &srv6_attachment_object, reply);
	decode(reply, &found, err);
	return walk->visit(&found, walk->arg, err);
}

static int dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err)
{
	const struct ifaddrmsg addresses = {};
	const struct ndmsg neighbours = {};
	struct walk walk = { visit, arg };
	struct nl_msg *request;

	request = srv6_nl_request(RTM_GETADDR, NLM_F_DUMP, &addresses, sizeof(addresses));
	if (srv6_nl_ask(scope->nl, request, visit_reply, &walk, err))
		return -1;
	request = srv6_nl_request(RTM_GETNEIGH, NLM_F_DUMP, &neighbours, sizeof(neighbours));
	return srv6_nl_ask(scope->nl, request, visit_reply, &walk, err);
}

static void get_key(const struct srv6_change *change, struct srv6_key *key)
{
	const struct attachment *attachment = srv6_model(change);

	key->number = attachment->ifindex;
}

static void list_bases(const struct srv6_change *change, struct srv6_bases *bases)
{
	const struct attachment *attachment = srv6_model(change);

	srv6_bases_add(bases, &srv6_device_object, attachment->ifindex, SRV6_TIE_NEEDS);
}

/* Only the kernel's refusal tells that this very one is still there. */
static int restore(struct srv6_nl *nl, struct srv6_change *was, struct srv6_change *now,
		   struct srv6_error *err)
{
	struct nl_msg *request = nlmsg_convert((struct nlmsghdr *)was->message);

	if (!request)
		return srv6_no_memory(err);
	nlmsg_hdr(request)->nlmsg_flags = srv6_verb_flags(SRV6_ADD);
	if (!srv6_nl_ask(nl, request, NULL, NULL, err))
		return 1;
	return err->errnum == EEXIST ? 0 : -1;
}

const struct srv6_object srv6_attachment_object = {
	.name = "attachment",
	.model_size = sizeof(struct attachment),
	.key = get_key,
	.dump = dump,
	.decode = decode,
	.bases = list_bases,
	.restore = restore,
};
