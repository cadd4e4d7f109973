// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sends requests that libnl has built over our own netlink socket, and parses the replies into
 * libnl objects.
 */
#include "libnl.h"

int libnl_send(struct srv6_nl *nl, int built, struct nl_msg *request, struct srv6_error *err)
{
	if (built < 0)
		return srv6_refused(err, 0, "cannot build a request: %s", nl_geterror(built));
	return srv6_nl_ask(nl, request, NULL, NULL, err);
}

struct walk {
	libnl_visitor *visit;
	void *arg;
	struct srv6_error *err;
	int ret; /* the result of `visit`, which libnl's void callback cannot return */
};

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
	if (ret < 0)
		return srv6_refused(err, 0, "cannot read the kernel's answer: %s",
				    nl_geterror(ret));
	return walk->ret;
}

int libnl_decode(const struct nlmsghdr *message, libnl_visitor *visit, void *arg,
		 struct srv6_error *err)
{
	struct walk walk = { visit, arg, err };

	return visit_reply(message, &walk, err);
}

int libnl_ask(struct srv6_nl *nl, struct nl_msg *request, libnl_visitor *visit, void *arg,
	      struct srv6_error *err)
{
	struct walk walk = { visit, arg, err };

	return srv6_nl_ask(nl, request, visit_reply, &walk, err);
}
