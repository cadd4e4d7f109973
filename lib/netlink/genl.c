// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sends requests to the kernel's SEG6 generic netlink family. The kernel assigns the family's id at
 * boot, so each request first asks for that id.
 */
#include <errno.h>
#include <linux/genetlink.h>
#include <srv6/genl.h>

int srv6_genl_read(const struct nlmsghdr *reply, int type, void *data, int len,
		   struct srv6_error *err)
{
	const struct nlattr *attr = nlmsg_find_attr((struct nlmsghdr *)reply, GENL_HDRLEN, type);

	if (!attr || nla_len(attr) != len)
		return srv6_refused(err, EBADMSG, "cannot read the kernel's answer");
	memcpy(data, nla_data(attr), len);
	return 0;
}

/*
 * Builds a generic netlink request. Returns NULL if memory runs out, which srv6_nl_ask() then
 * reports.
 */
static struct nl_msg *build(int family, uint8_t command, int flags,
			    const struct srv6_genl_attr *attrs)
{
	const struct genlmsghdr header = { .cmd = command, .version = 1 };
	struct nl_msg *request = srv6_nl_request(family, flags, &header, sizeof(header));

	if (!request || !attrs)
		return request;
	for (const struct srv6_genl_attr *attr = attrs; attr->type; attr++) {
		if (nla_put(request, attr->type, attr->len, attr->data)) {
			nlmsg_free(request);
			return NULL;
		}
	}
	return request;
}

static int read_family(const struct nlmsghdr *reply, void *family, struct srv6_error *err)
{
	return srv6_genl_read(reply, CTRL_ATTR_FAMILY_ID, family, sizeof(uint16_t), err);
}

int srv6_genl_find_seg6(struct srv6_nl *nl, uint16_t *family, struct srv6_error *err)
{
	static const struct srv6_genl_attr name[] = {
		{ CTRL_ATTR_FAMILY_NAME, sizeof(SEG6_GENL_NAME), SEG6_GENL_NAME },
		{},
	};
	struct nl_msg *request = build(GENL_ID_CTRL, CTRL_CMD_GETFAMILY, 0, name);

	if (!srv6_nl_ask(nl, request, read_family, family, err))
		return 0;
	if (err->errnum == ENOENT)
		return srv6_hint(err, "this kernel has no seg6 support, or IPv6 is disabled");
	return -1;
}

int srv6_genl_seg6(uint8_t command, int flags, const struct srv6_genl_attr *attrs,
		   srv6_nl_handler *handler, void *arg, struct srv6_error *err)
{
	struct srv6_nl *nl = srv6_nl_open(NETLINK_GENERIC, err);
	uint16_t family = 0;
	int ret;

	if (!nl)
		return -1;
	ret = srv6_genl_find_seg6(nl, &family, err);
	if (!ret)
		ret = srv6_nl_ask(nl, build(family, command, flags, attrs), handler, arg, err);
	srv6_nl_close(nl);
	return ret;
}
