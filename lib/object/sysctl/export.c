// SPDX-License-Identifier: GPL-2.0-only
/*
 * Chooses the sysctls that `export node` prints. A sysctl that matters to SRv6 is exported if a
 * fresh boot, followed by the export's earlier lines, might not give it its present value. Every
 * sysctl that apply has set is exported too.
 */
#include <srv6/file.h>
#include <srv6/sysctl.h>
#include <srv6/udev.h>

#include "sysctl.h"

/* Marks a sysctl that distributions change at boot, so that no default can be assumed. */
#define VARIES NULL

static const struct usual {
	const char *family, *leaf;
	const char *value; /* the kernel's default, or VARIES */
	const char *value_of_all; /* the default under conf/all, if it differs from `value` */
} globals[] = {
	{ "ipv4", "fib_multipath_hash_policy", "0" },
	{ "ipv4", "fib_multipath_hash_fields", "7" },
	{ "ipv4", "fib_multipath_use_neigh", "0" },
	{ "ipv4", "nexthop_compat_mode", "1" },
	{ "ipv4", "raw_l3mdev_accept", "1" },
	{ "ipv4", "tcp_l3mdev_accept", "0" },
	{ "ipv4", "udp_l3mdev_accept", "0" },
	{ "ipv6", "auto_flowlabels", "1" },
	{ "ipv6", "fib_multipath_hash_policy", "0" },
	{ "ipv6", "fib_multipath_hash_fields", "7" },
	{ "ipv6", "route/skip_notify_on_dev_down", "0" },
	{ "ipv6", "seg6_flowlabel", "0" },
	{ "netfilter", "nf_hooks_lwtunnel", "0" },
	{ "vrf", "strict_mode", "0" },
}, of_devices[] = {
	{ "ipv4", "forwarding", VARIES },
	{ "ipv4", "rp_filter", VARIES },
	{ "ipv4", "accept_local", "0" },
	{ "ipv4", "ignore_routes_with_linkdown", "0" },
	{ "ipv4", "proxy_arp", "0" },
	{ "ipv6", "forwarding", VARIES },
	{ "ipv6", "force_forwarding", "0" },
	{ "ipv6", "seg6_enabled", "0" },
	{ "ipv6", "seg6_require_hmac", "0" },
	{ "ipv6", "accept_dad", "1", "0" },
	{ "ipv6", "accept_ra", "1" },
	{ "ipv6", "addr_gen_mode", "0" },
	{ "ipv6", "dad_transmits", "1" },
	{ "ipv6", "disable_ipv6", "0" },
	{ "ipv6", "ignore_routes_with_linkdown", "0" },
	{ "ipv6", "keep_addr_on_down", "0" },
	{ "ipv6", "proxy_ndp", "0" },
};

struct walk {
	srv6_change_visitor *visit;
	void *arg;
	bool has_udev;
	struct srv6_devices devices;
	struct srv6_change found;
};

/*
 * Reads a sysctl into walk->found, and visits it unless its value equals both `expected` and
 * `also`. A NULL `expected` equals no value, and an empty `also` is ignored.
 */
static int visit_unless(struct walk *walk, const char *path, unsigned int ifindex,
			const char *expected, const char *also, struct srv6_error *err)
{
	const struct sysctl *sysctl = srv6_model(&walk->found);
	const int exists = sysctl_read(path, ifindex, &walk->found, err);

	if (exists <= 0)
		return exists;
	if (expected && streq(sysctl->value, expected) && (!*also || streq(sysctl->value, also)))
		return 0;
	/* The kernel itself sets accept_dad to -1 on a device that does no neighbour discovery. */
	if (strstr(path, "/accept_dad") && streq(sysctl->value, "-1"))
		return 0;
	return walk->visit(&walk->found, walk->arg, err);
}

static int visit_leaf(struct walk *walk, const struct usual *usual, struct srv6_error *err)
{
	const struct sysctl *last = srv6_model(&walk->found);
	const bool spreads = sysctl_spreads(usual->family, usual->leaf);
	char path[PATH_MAX], all[sizeof(last->value)], fresh[sizeof(last->value)];
	const char *at_boot = spreads ? all : usual->value;

	srv6_path(path, "net/%s/conf/all/%s", usual->family, usual->leaf);
	if (visit_unless(walk, path, 0, usual->value_of_all ?: usual->value, "", err))
		return -1;
	memcpy(all, last->value, sizeof(all));
	srv6_path(path, "net/%s/conf/default/%s", usual->family, usual->leaf);
	if (visit_unless(walk, path, 0, at_boot, "", err))
		return -1;
	memcpy(fresh, last->value, sizeof(fresh));

	/*
	 * A device that the export creates inherits the value of conf/default, unless udev then
	 * sets the distribution's value. Any other device may have either the value at boot or that
	 * of conf/default, so its sysctl is skipped only if it equals both.
	 */
	srv6_for_each_device(device, &walk->devices) {
		const bool gets_default = device->kind != SRV6_DEVICE_OTHER &&
					  (at_boot || !walk->has_udev);

		srv6_path(path, "net/%s/conf/%s/%s", usual->family, device->name, usual->leaf);
		if (srv6_export_names_device(device) &&
		    visit_unless(walk, path, device->facts.ifindex, gets_default ? fresh : at_boot,
				 fresh, err))
			return -1;
	}
	return 0;
}

int sysctl_dump(const struct srv6_scope *scope, srv6_change_visitor *visit, void *arg,
		struct srv6_error *err)
{
	struct walk walk = { visit, arg, srv6_udev_is_here() };
	char path[PATH_MAX];
	int ret = srv6_devices_load(scope->nl, &walk.devices, err);

	for (size_t i = 0; !ret && i < ARRAY_SIZE(of_devices); i++)
		ret = visit_leaf(&walk, &of_devices[i], err);
	for (size_t i = 0; !ret && i < ARRAY_SIZE(globals); i++) {
		srv6_path(path, "net/%s/%s", globals[i].family, globals[i].leaf);
		ret = visit_unless(&walk, path, 0, globals[i].value, "", err);
	}
	srv6_devices_free(&walk.devices);
	return ret;
}

struct exporter {
	struct srv6_export *export;
	struct srv6_keymap printed;
};

static int print_once(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(found);
	struct exporter *exporter = arg;

	if (srv6_keymap_find(&exporter->printed, &key))
		return 0;
	if (srv6_change_is_secret(found))
		srv6_export_pass_over(exporter->export, found, "only root may read its value");
	else
		srv6_export_print(exporter->export, found);
	return srv6_keymap_put(&exporter->printed, &key, err);
}

int sysctl_export(struct srv6_export *export, struct srv6_error *err)
{
	struct exporter exporter = { export };
	struct srv6_change recorded;
	int ret = export->own ? 0 : sysctl_dump(&export->scope, print_once, &exporter, err);

	srv6_for_each_recorded(entry, &export->record) {
		if (ret || entry->object != &srv6_sysctl_object)
			continue;
		srv6_recorded_unpack(entry, &recorded);
		ret = srv6_sysctl_read(&recorded, print_once, &exporter, err);
	}
	if (!ret && export->record.lacks_secrets) {
		srv6_export_lack(export, "a sysctl that apply has set", "only root may read it");
		export->kept_rows |= 1U << srv6_object_row(&srv6_sysctl_object);
	}
	srv6_keymap_free(&exporter.printed);
	return ret;
}
