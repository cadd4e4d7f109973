// SPDX-License-Identifier: GPL-2.0-only
/*
 * The `vrf` object. A VRF's only parameter is its routing table, which cannot be changed: the
 * kernel refuses any request to modify a VRF that even contains the link kind "vrf".
 */
#include <netlink/route/link.h>
#include <netlink/route/link/vrf.h>

#include "row.h"

static int parse_table(struct srv6_parser *p, const char *word)
{
	struct srv6_device *vrf = p->model;

	if (srv6_name_parse(SRV6_NAMES_TABLE, word, &vrf->table, p->err))
		return -1;
	if (!vrf->table)
		return srv6_bad_input(p->err, "a VRF's table cannot be 0");
	return 0;
}

static const struct srv6_keyword keywords[] = {
	{ "table", SRV6_NUMBER(struct srv6_device, table, 1, UINT32_MAX), parse_table, DEVICE_FIXED,
	  .is_required = true },
	DEVICE_MTU,
	DEVICE_STATE,
	{},
};

static bool read_vrf(struct rtnl_link *link, struct srv6_device *vrf)
{
	if (!rtnl_link_is_vrf(link))
		return false;
	return rtnl_link_vrf_get_tableid(link, &vrf->table) == 0;
}

static int write_new(const struct srv6_device *vrf, struct rtnl_link *link, struct srv6_error *err)
{
	if (rtnl_link_set_type(link, "vrf"))
		return srv6_no_memory(err);
	rtnl_link_vrf_set_tableid(link, vrf->table);
	return 0;
}

const struct srv6_object srv6_vrf_object = {
	.name = "vrf",
	.summary = "VRF devices",
	.help = "Usage: srv6ctl vrf add NAME table ID [mtu N] [up|down]\n"
		"       srv6ctl vrf set NAME up|down\n"
		"       srv6ctl vrf del NAME\n"
		"       srv6ctl vrf show [NAME]\n"
		"\n"
		"A new VRF is up. 'link set DEV vrf NAME' puts a device into it. End.DT4, End.DT46\n"
		"and any other vrftable need 'sysctl set net.vrf.strict_mode=1'.\n"
		"\n"
		"Example:\n"
		"  srv6ctl vrf add red table 100",
	.left_out = (const char *const[]){ "exec", "identify", "pids", NULL },
	.keywords = keywords,
	.section = "vrfs",
	.fields = device_fields,
	DEVICE_VARIANT_OPERATIONS,
};

const struct device_type vrf_type = {
	.kind = SRV6_DEVICE_VRF,
	.object = &srv6_vrf_object,
	.name = "VRF",
	.defaults = { .facts.up = true },
	.settable = "up or down",
	.exists = "that name is already in use, or that table already has a VRF",
	.unsupported = "this kernel has no VRF support (CONFIG_NET_VRF)",
	.read = read_vrf,
	.write_new = write_new,
};
