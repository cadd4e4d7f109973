// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints the IP addresses for `export node`, and reports whatever applying those lines would not
 * reproduce, such as an address from DHCP.
 */
#include <srv6/export.h>
#include <srv6/fib.h>

#include "address.h"

struct exporter {
	struct srv6_export *export;
	struct srv6_devices devices;
	/* The connected routes that the kernel has created for addresses. */
	struct srv6_keymap connected;
};

static struct srv6_key connected_key(struct srv6_prefix prefix, unsigned int ifindex)
{
	struct srv6_key key = { .number = ifindex,
				.family = prefix.addr.family,
				.len = prefix.len };

	srv6_prefix_mask(&prefix);
	memcpy(key.bytes, prefix.addr.bytes, sizeof(key.bytes));
	return key;
}

static int note_connected(const struct srv6_route *route, void *connected, struct srv6_error *err)
{
	const struct srv6_key key = connected_key(route->dst, route->paths[0].ifindex);

	return route->proto == RTPROT_KERNEL ? srv6_keymap_put(connected, &key, err) : 0;
}

static int list_connected(struct exporter *exporter, int family, struct srv6_error *err)
{
	struct srv6_route selector;

	srv6_route_init(&selector, family);
	selector.table = RT_TABLE_UNSPEC;
	selector.proto = RTPROT_KERNEL;
	selector.has = SRV6_HAS_PROTO;
	return srv6_fib_list(exporter->export->scope.nl, &selector, note_connected,
			     &exporter->connected, err);
}

/*
 * Returns true if the address should have a connected route, but somebody has deleted or replaced
 * that route. Applying the export would create the route again.
 */
static bool has_lost_route(const struct exporter *exporter, const struct address *address)
{
	const struct srv6_device *device = srv6_devices_indexed(&exporter->devices,
								address->ifindex);
	const struct srv6_key key = connected_key(address->local, address->ifindex);
	const bool is_host = address->local.len == 8 * srv6_family_bytes(key.family);

	if (!device || !device->facts.up || is_host || !address->local.len ||
	    address->peer.family || (address->flags & (IFA_F_NOPREFIXROUTE | IFA_F_SECONDARY)))
		return false;
	return !srv6_keymap_find(&exporter->connected, &key);
}

static int spot_static(const struct srv6_route *route, void *is_needed, struct srv6_error *err)
{
	*(bool *)is_needed |= !srv6_protocol_is_daemons(route->proto);
	return 0;
}

/*
 * Reports an address with a limited lifetime, which is never exported. Usually that is harmless.
 * But some DHCP clients add their routes with the protocol boot or static, so those routes are
 * exported, and the kernel refuses them without the address. The export then counts as incomplete.
 */
static int export_dynamic(struct srv6_export *export, const struct srv6_change *found,
			  struct srv6_error *err)
{
	const struct address *address = srv6_model(found);
	struct srv6_route selector;
	bool is_needed = false;

	srv6_route_init(&selector, address->local.addr.family);
	selector.table = RT_TABLE_UNSPEC;
	selector.paths[0].ifindex = address->ifindex;
	selector.via_within = address->local;
	srv6_prefix_mask(&selector.via_within);
	if (srv6_fib_list(export->scope.nl, &selector, spot_static, &is_needed, err))
		return -1;
	if (is_needed)
		srv6_export_leave_out(export, found,
				      "it expires, though routes of this file need it");
	else
		srv6_export_pass_over(export, found,
				      "it expires, so DHCP or a router has given it");
	return 0;
}

/*
 * Exports one address. It may send requests on the dump's netlink socket, because the whole dump is
 * received before the first address is visited.
 */
static int export_address(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct address *address = srv6_model(found);
	const struct exporter *exporter = arg;
	struct srv6_export *export = exporter->export;

	if (!srv6_export_covers(export, found))
		return 0;
	if (!(address->flags & IFA_F_PERMANENT))
		return export_dynamic(export, found, err);
	if (address->flags & ADDRESS_UNDESCRIBED_FLAGS) {
		srv6_export_leave_out(export, found, "words cannot describe it");
		return 0;
	}
	srv6_export_print(export, found);
	if (has_lost_route(exporter, address)) {
		char label[SRV6_LABEL_TEXT], what[2 * SRV6_LABEL_TEXT];

		snprintf(what, sizeof(what), "the delete of the connected route of %s",
			 srv6_change_label(found, label));
		srv6_export_lack(export, what, "give that line 'noprefixroute'");
	}
	return 0;
}

int address_export(struct srv6_export *export, struct srv6_error *err)
{
	struct exporter exporter = { export };
	int ret = srv6_devices_load(export->scope.nl, &exporter.devices, err);

	if (!ret)
		ret = list_connected(&exporter, AF_INET, err);
	if (!ret)
		ret = list_connected(&exporter, AF_INET6, err);
	if (!ret)
		ret = srv6_address_object.dump(&export->scope, export_address, &exporter, err);
	srv6_devices_free(&exporter.devices);
	srv6_keymap_free(&exporter.connected);
	return ret;
}
