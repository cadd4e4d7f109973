// SPDX-License-Identifier: GPL-2.0-only
/*
 * Exports the policy routing rules. Only `export node` prints them as commands. It also reports any
 * of the kernel's default rules that is missing, because a configuration cannot delete a rule.
 *
 * Any other export says which rules it has left out, since without those rules packets may not
 * reach the exported routes.
 */
#include <srv6/export.h>

#include "rule.h"

#define VRF_PRIORITY 1000
#define MAIN_PRIORITY 32766
#define DEFAULT_PRIORITY 32767

/* The kernel's default rules. KERNEL_VRF, the l3mdev rule, is added with the first VRF device. */
enum kernel_rule {
	KERNEL_LOCAL = 1 << 0,
	KERNEL_MAIN = 1 << 1,
	KERNEL_DEFAULT = 1 << 2,
	KERNEL_VRF = 1 << 3,
};

/* Which rules the dump has found for one address family. */
struct census {
	bool has_any;
	unsigned int present; /* the default rules that were found, as enum kernel_rule bits */
};

static unsigned int stands_for(const struct rule *rule)
{
	const struct rule_identity *is = &rule->is;

	if (is->action != FR_ACT_TO_TBL)
		return 0;
	if (is->l3mdev)
		return is->priority == VRF_PRIORITY ? KERNEL_VRF : 0;
	if (is->table == RT_TABLE_LOCAL)
		return is->priority ? 0 : KERNEL_LOCAL;
	if (is->table == RT_TABLE_MAIN)
		return is->priority == MAIN_PRIORITY ? KERNEL_MAIN : 0;
	return is->table == RT_TABLE_DEFAULT && is->priority == DEFAULT_PRIORITY ? KERNEL_DEFAULT :
										   0;
}

struct exporter {
	struct srv6_export *export;
	struct census ipv4, ipv6;
	/* The rules handled so far; a duplicate has no effect, and is skipped. */
	struct srv6_keymap seen;
};

static int export_rule(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct rule *rule = srv6_model(found);
	const struct srv6_key key = srv6_change_key(found);
	struct exporter *exporter = arg;
	struct census *census = rule->is.family == AF_INET ? &exporter->ipv4 : &exporter->ipv6;

	census->has_any = true;
	census->present |= stands_for(rule);
	if (!srv6_export_covers(exporter->export, found) || srv6_keymap_find(&exporter->seen, &key))
		return 0;
	if (srv6_protocol_is_daemons(rule->proto))
		srv6_export_pass_over(exporter->export, found, SRV6_DAEMON_MAKES_IT);
	else if (!exporter->export->node)
		srv6_export_pass_over(exporter->export, found, "only 'export node' has rules");
	else if (!rule_is_described(rule))
		srv6_export_leave_out(exporter->export, found, "words cannot describe it");
	else
		srv6_export_print(exporter->export, found);
	return srv6_keymap_put(&exporter->seen, &key, err);
}

static void check_census(struct srv6_export *export, const struct census *census,
			 unsigned int expected, const char *what)
{
	if (export->node && !export->own && census->has_any && (expected & ~census->present))
		srv6_export_lack(export, what, "a configuration only adds rules");
}

int rule_export(struct srv6_export *export, struct srv6_error *err)
{
	unsigned int expected = KERNEL_LOCAL | KERNEL_MAIN;
	struct exporter exporter = { export };
	struct srv6_devices devices;
	int ret = srv6_devices_load(export->scope.nl, &devices, err);

	srv6_for_each_device(device, &devices)
		expected |= device->kind == SRV6_DEVICE_VRF ? KERNEL_VRF : 0;
	srv6_devices_free(&devices);
	ret = ret ?: srv6_rule_object.dump(&export->scope, export_rule, &exporter, err);
	srv6_keymap_free(&exporter.seen);
	if (ret)
		return -1;
	check_census(export, &exporter.ipv4, expected | KERNEL_DEFAULT,
		     "the delete of an IPv4 rule of the kernel's");
	check_census(export, &exporter.ipv6, expected,
		     "the delete of an IPv6 rule of the kernel's");
	return 0;
}
