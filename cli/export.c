// SPDX-License-Identifier: GPL-2.0-only
/* The configuration, as a file that apply and batch read. */
#include <errno.h>
#include <srv6/fib.h>
#include <srv6/plan.h>
#include <srv6/tunsrc.h>

#include "cli.h"
#include "export_family.h"

struct listing {
	struct cli *cli;
	struct srv6_devices devices;
	struct nexthop_ids of_family; /* with -4 or -6 */
	bool own; /* only what apply made */
	bool groups; /* the nexthops being listed */
	size_t left_out;
	struct srv6_route last; /* its key only */
};

static void line_begin(struct listing *listing, enum srv6_object object)
{
	struct emitter *out = &listing->cli->printer.out;

	emit_open(out, "", '{');
	emit_string(out, NULL, srv6_object_name(object), "add");
}

static int leave_out(struct listing *listing, const char *kind, const char *name, const char *why)
{
	if (listing->left_out++ < 10)
		print_note("%s %s is left out: %s", kind, name, why);
	return 0;
}

static unsigned int depth(const struct srv6_devices *devices, const struct srv6_device *device)
{
	unsigned int count = 0;

	while (device->kind == SRV6_DEVICE_VLAN &&
	       (device = srv6_devices_indexed(devices, device->facts.parent)))
		count++;
	return count;
}

/* A VLAN follows the one that it stands on. The kernel stacks at most 8. */
static void export_devices(struct listing *listing, enum srv6_object object,
			   enum srv6_device_kind kind)
{
	for (unsigned int level = 0; level <= 8; level++) {
		srv6_for_each_device(device, &listing->devices) {
			if (device->kind != kind ||
			    (listing->own && device->facts.group != SRV6_OWNER) ||
			    depth(&listing->devices, device) != level)
				continue;
			if (kind == SRV6_DEVICE_VLAN && !*device->link) {
				leave_out(listing, "VLAN", device->name,
					  "its link is in another namespace");
				continue;
			}
			line_begin(listing, object);
			srv6_print_device(&listing->cli->printer, device);
			item_end(listing->cli);
		}
	}
}

static int export_nexthop(const struct srv6_nexthop *nexthop, void *arg, struct srv6_error *err)
{
	struct listing *listing = arg;
	char id[SRV6_DECIMAL_TEXT];

	if (listing->groups != (nexthop->nmembers > 0) ||
	    (listing->own && nexthop->proto != SRV6_OWNER))
		return 0;
	if (listing->cli->family && !nexthop_ids_have(&listing->of_family, nexthop->id))
		return 0;
	srv6_decimal(id, nexthop->id);
	if (nexthop->undescribed)
		return leave_out(listing, "nexthop", id, "words cannot describe it");
	line_begin(listing, SRV6_OBJECT_NEXTHOP);
	srv6_print_nexthop(&listing->cli->printer, nexthop);
	return item_end(listing->cli);
}

/* Not the kernel's own, nor a daemon's plain routes: they will make theirs again. */
static bool is_configuration(const struct listing *listing, const struct srv6_route *route)
{
	if (route->proto == SRV6_OWNER || listing->own)
		return route->proto == SRV6_OWNER;
	return route->proto == RTPROT_BOOT || route->proto == RTPROT_STATIC ||
	       srv6_route_seg6(route);
}

static int export_route(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	struct listing *listing = arg;
	struct srv6_route *last = &listing->last;
	char text[SRV6_ADDR_TEXT];
	const char *why = NULL;

	if (!is_configuration(listing, route) || (route->has & SRV6_HAS_EXPIRES))
		return 0;
	if (*route->undescribed)
		why = "words cannot describe it";
	else if (!memcmp(&last->dst, &route->dst, sizeof(last->dst)) &&
		 !memcmp(&last->from, &route->from, sizeof(last->from)) &&
		 last->table == route->table && last->metric == route->metric)
		why = "an earlier one has its prefix and metric";
	if (why)
		return leave_out(listing, "route", srv6_prefix_format(&route->dst, text), why);
	memcpy(last, route, offsetof(struct srv6_route, metrics));
	line_begin(listing, SRV6_OBJECT_ROUTE);
	srv6_print_route(&listing->cli->printer, route);
	return item_end(listing->cli);
}

static int export_section(struct listing *listing, enum srv6_object object, const char *key)
{
	struct cli *cli = listing->cli;
	int ret = 0;

	emit_open(&cli->printer.out, key, '[');
	if (srv6_object_is_device(object))
		export_devices(listing, object,
			       object == SRV6_OBJECT_VLAN ? SRV6_DEVICE_VLAN : SRV6_DEVICE_VRF);
	for (int groups = 0; object == SRV6_OBJECT_NEXTHOP && !ret && groups < 2; groups++) {
		listing->groups = groups;
		ret = srv6_nexthop_list(cli->nl, NULL, export_nexthop, listing, cli->err);
	}
	if (object == SRV6_OBJECT_ROUTE)
		ret = srv6_fib_list_all(cli->nl, cli->family, export_route, listing, cli->err);
	emit_close(&cli->printer.out, ']');
	return ret;
}

static int export_all(struct listing *listing)
{
	struct cli *cli = listing->cli;
	struct emitter *out = &cli->printer.out;
	struct in6_addr tunsrc = {};
	struct srv6_addr addr;

	if (srv6_tunsrc_get(&tunsrc, cli->err)) {
		if (cli->err->errnum != EPERM)
			return -1;
		leave_out(listing, "the", "tunsrc", "it is unknown without root privilege");
	}
	emit_open(out, "", '{');
	emit_number(out, "format", "# srv6ctl configuration, format", SRV6_EXPORT_FORMAT);
	emit_end_line(out);
	addr = srv6_addr_from(AF_INET6, &tunsrc);
	if (!IN6_IS_ADDR_UNSPECIFIED(&tunsrc)) {
		srv6_print_addr(out, "tunsrc", "tunsrc set", &addr);
		emit_end_line(out);
	}
	if (export_section(listing, SRV6_OBJECT_VRF, "vrfs") ||
	    export_section(listing, SRV6_OBJECT_VLAN, "vlans") ||
	    export_section(listing, SRV6_OBJECT_NEXTHOP, "nexthops") ||
	    export_section(listing, SRV6_OBJECT_ROUTE, "routes"))
		return -1;
	emit_close(out, '}');
	if (listing->left_out > 10)
		print_note("%zu objects in all are left out", listing->left_out);
	return 0;
}

static int run(struct cli *cli)
{
	struct listing listing = { cli, .own = srv6_words_accept(&cli->words, "own") };
	int ret;

	cli->printer.configuration = true;
	if (srv6_words_end(&cli->words, cli->err))
		return -1;
	ret = srv6_devices_load(cli->nl, &listing.devices, cli->err);
	if (!ret && cli->family)
		ret = nexthop_ids_of_family(cli->nl, cli->family, &listing.of_family, cli->err);
	if (!ret)
		ret = export_all(&listing);
	nexthop_ids_free(&listing.of_family);
	srv6_devices_free(&listing.devices);
	return ret;
}

const struct subcommand export_command = {
	.name = "export",
	.summary = "print the configuration, for apply",
	.help = "Usage: srv6ctl export [own]\n"
		"\n"
		"Prints tunsrc, VRFs, VLANs, nexthops, and the routes of all tables that are seg6 or\n"
		"were made by hand. With 'own', only tunsrc and what apply made. Keys are never printed.\n"
		"\n"
		"Example:\n"
		"  srv6ctl export >/etc/srv6.conf",
	.uses = USES_FAMILY,
	.run = run,
};
