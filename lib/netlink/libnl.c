// SPDX-License-Identifier: GPL-2.0-only
#include "libnl.h"

struct walk {
	object_visitor *visit;
	void *arg;
	struct srv6_error *err;
	int ret;
};

int object_send(struct srv6_nl *nl, int built, struct nl_msg *request, struct srv6_error *err)
{
	if (built < 0)
		return srv6_refused(err, 0, "cannot build a request: %s", nl_geterror(built));
	return srv6_nl_ask(nl, request, NULL, NULL, err);
}

static void visit_object(struct nl_object *object, void *arg)
{
	struct walk *walk = arg;

	walk->ret = walk->visit(object, walk->arg, walk->err);
}

static int visit_reply(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	struct nl_msg *msg = nlmsg_convert((struct nlmsghdr *)reply);
	struct walk *walk = arg;
	int ret;

	if (!msg)
		return srv6_no_memory(err);
	nlmsg_set_proto(msg, NETLINK_ROUTE);
	ret = nl_msg_parse(msg, visit_object, walk);
	nlmsg_free(msg);
	return ret < 0 ? srv6_refused(err, 0, "cannot read the kernel's answer: %s",
				      nl_geterror(ret)) :
			 walk->ret;
}

int object_ask(struct srv6_nl *nl, int type, int flags, const void *header, size_t len,
	       object_visitor *visit, void *arg, struct srv6_error *err)
{
	struct nl_msg *request = nlmsg_alloc_simple(type, flags);

	if (request)
		nlmsg_append(request, (void *)header, len, NLMSG_ALIGNTO);
	return srv6_nl_ask(nl, request, visit_reply, &(struct walk){ visit, arg, err }, err);
}
