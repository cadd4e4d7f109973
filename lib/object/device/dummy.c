// SPDX-License-Identifier: GPL-2.0-only
/*
 * Dummy devices, which can hold SIDs and addresses that must not depend on a physical link. They
 * have no command of their own, and are created with `link add NAME type dummy`.
 */
#include <netlink/route/link.h>

#include "row.h"

/* The parser of `link add` has already consumed the first `type`, so this one is a duplicate. */
static int refuse_type(struct srv6_parser *p, const char *word)
{
	return srv6_bad_input(p->err, "'type' is given twice");
}

static void print_type(struct srv6_printer *printer, const void *dummy)
{
	emit_string(&printer->out, "type", "type", "dummy");
}

static const struct srv6_keyword keywords[] = {
	{ "type", .parse = refuse_type, print_type, DEVICE_FIXED, .is_unlisted = true },
	DEVICE_MTU,
	DEVICE_MASTER,
	DEVICE_STATE,
	{},
};

static bool read_dummy(struct rtnl_link *link, struct srv6_device *dummy)
{
	return streq(dummy->facts.type, "dummy");
}

static int write_new(const struct srv6_device *dummy, struct rtnl_link *link,
		     struct srv6_error *err)
{
	return rtnl_link_set_type(link, "dummy") ? srv6_no_memory(err) : 0;
}

const struct srv6_object srv6_dummy_object = {
	.name = "link",
	.keywords = keywords,
	.section = "dummies",
	.is_of_node = true,
	.fields = link_fields,
	DEVICE_VARIANT_OPERATIONS,
};

const struct device_type dummy_type = {
	.kind = SRV6_DEVICE_DUMMY,
	.object = &srv6_dummy_object,
	.name = "dummy",
	.settable = "up or down",
	.exists = "that name is already in use",
	.unsupported = "this kernel has no dummy devices (CONFIG_DUMMY)",
	.read = read_dummy,
	.write_new = write_new,
};
