// SPDX-License-Identifier: GPL-2.0-only
#include <srv6/tunsrc.h>

#include <srv6/genl.h>

static int read_address(const struct nlmsghdr *reply, void *addr, struct srv6_error *err)
{
	return genl_read(reply, SEG6_ATTR_DST, addr, sizeof(struct in6_addr), err);
}

int srv6_tunsrc_get(struct in6_addr *addr, struct srv6_error *err)
{
	return seg6_call(SEG6_CMD_GET_TUNSRC, 0, NULL, read_address, addr, err);
}

int srv6_tunsrc_set(const struct in6_addr *addr, struct srv6_error *err)
{
	const struct genl_attr attrs[] = { { SEG6_ATTR_DST, sizeof(*addr), addr }, {} };

	return seg6_call(SEG6_CMD_SET_TUNSRC, 0, attrs, NULL, NULL, err);
}
