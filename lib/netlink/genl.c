// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <netlink/genl/genl.h>

#include <srv6/genl.h>

int genl_read(const struct nlmsghdr *reply, int type, void *data, int len, struct srv6_error *err)
{
	const struct nlattr *attr = nlmsg_find_attr((struct nlmsghdr *)reply, GENL_HDRLEN, type);

	if (!attr || nla_len(attr) != len)
		return srv6_refused(err, EBADMSG, "cannot read the kernel's answer");
	memcpy(data, nla_data(attr), len);
	return 0;
}

static struct nl_msg *build(int family, uint8_t command, int flags, const struct genl_attr *attrs)
{
	struct nl_msg *request = nlmsg_alloc();
	bool built = request &&
		     genlmsg_put(request, NL_AUTO_PORT, NL_AUTO_SEQ, family, 0, flags, command, 1);

	for (; built && attrs && attrs->type; attrs++)
		built = !nla_put(request, attrs->type, attrs->len, attrs->data);
	if (built)
		return request;
	nlmsg_free(request);
	return NULL;
}

static int read_family(const struct nlmsghdr *reply, void *family, struct srv6_error *err)
{
	return genl_read(reply, CTRL_ATTR_FAMILY_ID, family, sizeof(uint16_t), err);
}

int seg6_call(uint8_t command, int flags, const struct genl_attr *attrs, srv6_nl_handler *handler,
	      void *arg, struct srv6_error *err)
{
	static const struct genl_attr name[] = {
		{ CTRL_ATTR_FAMILY_NAME, sizeof(SEG6_GENL_NAME), SEG6_GENL_NAME }, {}
	};
	struct srv6_nl *nl = srv6_nl_open(NETLINK_GENERIC, err);
	uint16_t family = 0;
	int ret;

	if (!nl)
		return -1;
	ret = srv6_nl_ask(nl, build(GENL_ID_CTRL, CTRL_CMD_GETFAMILY, 0, name), read_family,
			  &family, err);
	if (ret && err->errnum == ENOENT)
		srv6_hint(err, "this kernel has no seg6 support, or IPv6 is disabled");
	ret = ret ?: srv6_nl_ask(nl, build(family, command, flags, attrs), handler, arg, err);
	srv6_nl_close(nl);
	return ret;
}
