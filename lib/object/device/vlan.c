// SPDX-License-Identifier: GPL-2.0-only
/*
 * The `vlan` object: 802.1Q and 802.1ad devices. A VLAN is stacked on a parent device, which
 * commands give with the keyword `link`. A parent in another network namespace has no name in this
 * one, so such a VLAN cannot be exported.
 */
#include <netlink/route/link.h>
#include <netlink/route/link/vlan.h>

#include "row.h"

#define MAX_ID 4094
#define FLAG_REORDER_HDR 0x1

static const char *protocol_name(uint16_t protocol)
{
	return protocol == ETH_P_8021AD ? "802.1ad" : "802.1Q";
}

static void print_link(struct srv6_printer *printer, const void *model)
{
	const struct srv6_device *vlan = model;

	if (*vlan->link)
		emit_word(&printer->out, "link", "link", vlan->link);
	else
		emit_string(&printer->out, NULL, "", "(link in another namespace)");
}

static void print_id(struct srv6_printer *printer, const void *model)
{
	const struct srv6_device *vlan = model;

	emit_number(&printer->out, "id", "id", vlan->id);
}

static int parse_protocol(struct srv6_parser *p, const char *word)
{
	struct srv6_device *vlan = p->model;

	if (!strcasecmp(word, protocol_name(ETH_P_8021Q)))
		vlan->protocol = ETH_P_8021Q;
	else if (!strcasecmp(word, protocol_name(ETH_P_8021AD)))
		vlan->protocol = ETH_P_8021AD;
	else
		return srv6_bad_input(p->err, "protocol must be 802.1Q or 802.1ad, not '%s'", word);
	return 0;
}

static void print_protocol(struct srv6_printer *printer, const void *model)
{
	const struct srv6_device *vlan = model;

	emit_string(&printer->out, "protocol", "protocol", protocol_name(vlan->protocol));
}

static int parse_reorder_hdr(struct srv6_parser *p, const char *word)
{
	struct srv6_device *vlan = p->model;

	return srv6_parse_switch(word, "reorder_hdr", &vlan->reorder_hdr, p->err);
}

static void print_reorder_hdr(struct srv6_printer *printer, const void *model)
{
	const struct srv6_device *vlan = model;

	emit_bool(&printer->out, "reorder_hdr", vlan->reorder_hdr,
		  vlan->reorder_hdr ? "reorder_hdr on" : "reorder_hdr off");
}

static const struct srv6_keyword keywords[] = {
	{ "link", SRV6_DEVICE(struct srv6_device, link), .print = print_link, DEVICE_FIXED,
	  .is_required = true },
	{ "id", SRV6_NUMBER(struct srv6_device, id, 0, MAX_ID), .print = print_id, DEVICE_FIXED,
	  .is_required = true },
	{ "protocol", .parse = parse_protocol, print_protocol, DEVICE_FIXED },
	{ "reorder_hdr", .parse = parse_reorder_hdr, print_reorder_hdr },
	DEVICE_MTU,
	DEVICE_MASTER,
	DEVICE_STATE,
	{},
};

static bool read_vlan(struct rtnl_link *link, struct srv6_device *vlan)
{
	if (!rtnl_link_is_vlan(link))
		return false;
	vlan->id = rtnl_link_vlan_get_id(link);
	vlan->protocol = ntohs(rtnl_link_vlan_get_protocol(link));
	vlan->reorder_hdr = rtnl_link_vlan_get_flags(link) & FLAG_REORDER_HDR;
	if (vlan->facts.parent)
		if_indextoname(vlan->facts.parent, vlan->link);
	return true;
}

static int write_change(const struct srv6_device *vlan, struct rtnl_link *link,
			struct srv6_error *err)
{
	if (rtnl_link_set_type(link, "vlan"))
		return srv6_no_memory(err);
	if (vlan->reorder_hdr)
		rtnl_link_vlan_set_flags(link, FLAG_REORDER_HDR);
	else
		rtnl_link_vlan_unset_flags(link, FLAG_REORDER_HDR);
	return 0;
}

static int write_new(const struct srv6_device *vlan, struct rtnl_link *link, struct srv6_error *err)
{
	unsigned int parent;

	if (srv6_link_index(vlan->link, &parent, err))
		return -1;
	if (write_change(vlan, link, err))
		return -1;
	rtnl_link_set_link(link, (int)parent);
	rtnl_link_vlan_set_id(link, vlan->id);
	rtnl_link_vlan_set_protocol(link, htons(vlan->protocol));
	return 0;
}

static const char *why_undescribed(const struct srv6_device *vlan)
{
	return *vlan->link ? NULL : "its link is in another namespace";
}

const struct srv6_object srv6_vlan_object = {
	.name = "vlan",
	.summary = "802.1Q and 802.1ad devices",
	.help = "Usage: srv6ctl vlan add NAME link DEV id N [protocol 802.1Q|802.1ad]\n"
		"                        [reorder_hdr on|off] [mtu N] [master VRF] [up|down]\n"
		"       srv6ctl vlan set NAME [reorder_hdr on|off] [up|down]\n"
		"       srv6ctl vlan del NAME\n"
		"       srv6ctl vlan show [NAME]\n"
		"\n"
		"A new VLAN is 802.1Q, has reorder_hdr on, and is down, as with ip.\n"
		"\n"
		"Examples:\n"
		"  srv6ctl vlan add eth0.100 link eth0 id 100 up\n"
		"  srv6ctl vlan set eth0.100 reorder_hdr off",
	.keywords = keywords,
	.section = "vlans",
	.fields = device_fields,
	DEVICE_VARIANT_OPERATIONS,
};

const struct device_type vlan_type = {
	.kind = SRV6_DEVICE_VLAN,
	.object = &srv6_vlan_object,
	.name = "VLAN",
	.defaults = { .protocol = ETH_P_8021Q, .reorder_hdr = true },
	.settable = "reorder_hdr, up or down",
	.exists = "that name is already in use, or that link already has a VLAN with that id",
	.unsupported = "the link, or this kernel (CONFIG_VLAN_8021Q), has no VLAN support",
	.read = read_vlan,
	.write_new = write_new,
	.write_change = write_change,
	.why_undescribed = why_undescribed,
};
