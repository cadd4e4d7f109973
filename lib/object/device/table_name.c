// SPDX-License-Identifier: GPL-2.0-only
/*
 * Lets a command give a VRF's name wherever a routing table is expected, to mean that VRF's table.
 * A name in iproute2's rt_tables takes precedence over a VRF with the same name.
 */
#include <ctype.h>
#include <srv6/device.h>
#include <srv6/names.h>

int srv6_table_parse(const char *word, uint32_t *table, char vrf[IFNAMSIZ], struct srv6_error *err)
{
	struct srv6_error no_name;

	if (!srv6_name_parse(SRV6_NAMES_TABLE, word, table, err))
		return 0;
	*table = 0;
	return isalpha((unsigned char)*word) ? srv6_link_parse_name(word, vrf, &no_name) : -1;
}

int srv6_table_resolve(struct srv6_nl *nl, const struct srv6_devices *devices, const char *vrf,
		       uint32_t *table, struct srv6_error *err)
{
	struct srv6_device device;

	if (!*vrf)
		return 0;
	if (srv6_device_get(nl, devices, vrf, SRV6_DEVICE_VRF, &device, err))
		return srv6_context(
			err,
			"table '%s' is no number, and is neither a table's name (such as main or local) nor a VRF's",
			vrf);
	*table = device.table;
	return 0;
}
