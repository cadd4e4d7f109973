// SPDX-License-Identifier: GPL-2.0-only
/* Dummy devices, which hold SIDs and addresses that no cable can take away. Their lines are `link`'s. */
#include <netlink/route/link.h>

#include "row.h"

static const struct device_keyword keywords[] = { DEVICE_KEYWORDS, {} };

static bool read_dummy(struct rtnl_link *link, struct srv6_device *dummy)
{
	return streq(dummy->facts.type, "dummy");
}

static int write_new(const struct srv6_device *dummy, struct rtnl_link *link,
		     struct srv6_error *err)
{
	return rtnl_link_set_type(link, "dummy") ? srv6_no_memory(err) : 0;
}

static void print(struct emitter *out, const struct srv6_device *dummy, bool all)
{
	if (all)
		emit_string(out, "type", "type", "dummy");
}

const struct srv6_object srv6_dummy_object = {
	.name = "link",
	.section = "dummies",
	.is_of_node = true,
	.fields = link_fields,
	DEVICE_VARIANT_OPERATIONS,
};

const struct device_type dummy_type = {
	.kind = SRV6_DEVICE_DUMMY,
	.object = &srv6_dummy_object,
	.name = "dummy",
	.keywords = keywords,
	.settable = "up or down",
	.exists = "that name exists",
	.unsupported = "this kernel has no dummy devices (CONFIG_DUMMY)",
	.read = read_dummy,
	.write_new = write_new,
	.print = print,
};
