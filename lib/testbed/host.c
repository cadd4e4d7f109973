// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kinds of setting that need no help from a driver: files of /proc and /sys, and what netlink
 * knows of a device. A comment above each row gives the form of its name and value.
 */
#include <arpa/inet.h>
#include <errno.h>

#include <srv6/device.h>
#include <srv6/file.h>
#include <srv6/tunsrc.h>

#include "setting.h"

#define MAC_FORM "([0-9a-f]{2}:){5}[0-9a-f]{2}"

static int file_get(struct srv6_nl *nl, const struct srv6_setting *setting,
		    char actual[SETTING_TEXT], struct srv6_error *err)
{
	if (!srv6_read_line(setting->name, actual, SETTING_TEXT))
		return srv6_refused(err, errno, "this machine lacks it");
	return 0;
}

static int file_set(struct srv6_nl *nl, const struct srv6_setting *setting, struct srv6_error *err)
{
	return srv6_write_line(setting->name, setting->value, err);
}

/* The name is a path, and the value is the file's one line. */
const struct srv6_setting_kind file_setting = {
	.name = "file",
	.form = ".+",
	.get = file_get,
	.set = file_set,
	.name_is_label = true,
	.phase = RESTORE_PLAIN,
};

static int link_get(struct srv6_nl *nl, const struct srv6_setting *setting,
		    char actual[SETTING_TEXT], struct srv6_error *err)
{
	struct srv6_link_facts facts;

	if (srv6_link_describe(nl, setting->dev, &facts, err))
		return -1;
	setting_format(actual, "%s", facts.up ? "up" : "down");
	return 0;
}

static int link_set(struct srv6_nl *nl, const struct srv6_setting *setting, struct srv6_error *err)
{
	return srv6_link_set_up(nl, setting->dev, streq(setting->value, "up"), err);
}

/* "up" or "down". */
const struct srv6_setting_kind link_setting = {
	.name = "link",
	.form = "up|down",
	.get = link_get,
	.set = link_set,
	.phase = RESTORE_LINK,
};

static int mtu_get(struct srv6_nl *nl, const struct srv6_setting *setting,
		   char actual[SETTING_TEXT], struct srv6_error *err)
{
	struct srv6_link_facts facts;

	if (srv6_link_describe(nl, setting->dev, &facts, err))
		return -1;
	srv6_decimal(actual, facts.mtu);
	return 0;
}

static int mtu_set(struct srv6_nl *nl, const struct srv6_setting *setting, struct srv6_error *err)
{
	uint32_t mtu;

	if (srv6_parse_u32(setting->value, "mtu", 0, UINT32_MAX, &mtu, err))
		return -1;
	return srv6_link_set_mtu(nl, setting->dev, mtu, err);
}

/* A number of bytes. */
const struct srv6_setting_kind mtu_setting = {
	.name = "mtu",
	.form = "[0-9]+",
	.get = mtu_get,
	.set = mtu_set,
	.phase = RESTORE_PLAIN,
};

static int mac_get(struct srv6_nl *nl, const struct srv6_setting *setting,
		   char actual[SETTING_TEXT], struct srv6_error *err)
{
	struct srv6_link_facts facts;

	if (srv6_link_describe(nl, setting->dev, &facts, err))
		return -1;
	srv6_mac_format(facts.mac, actual);
	return 0;
}

static int mac_set(struct srv6_nl *nl, const struct srv6_setting *setting, struct srv6_error *err)
{
	uint8_t mac[ETH_ALEN];

	if (srv6_mac_parse(setting->value, mac, err))
		return -1;
	return srv6_link_set_mac(nl, setting->dev, mac, err);
}

/* The device's own MAC address. */
const struct srv6_setting_kind mac_setting = {
	.name = "mac",
	.form = MAC_FORM,
	.get = mac_get,
	.set = mac_set,
	.phase = RESTORE_MAC,
};

static int address_get(struct srv6_nl *nl, const struct srv6_setting *setting,
		       char actual[SETTING_TEXT], struct srv6_error *err)
{
	struct srv6_prefix address;
	bool present = false;

	if (srv6_prefix_parse(setting->name, AF_UNSPEC, &address, err))
		return -1;
	/* The testbed's VLAN does not exist yet when its addresses are saved. */
	if (if_nametoindex(setting->dev)) {
		if (srv6_address_find(nl, setting->dev, &address, &present, err))
			return -1;
	}
	setting_format(actual, "%s", present ? "present" : SETTING_NONE);
	return 0;
}

static int address_set(struct srv6_nl *nl, const struct srv6_setting *setting,
		       struct srv6_error *err)
{
	struct srv6_prefix address;

	if (srv6_prefix_parse(setting->name, AF_UNSPEC, &address, err))
		return -1;
	if (streq(setting->value, SETTING_NONE))
		return srv6_address_del(nl, setting->dev, &address, err);
	return srv6_address_add(nl, setting->dev, &address, err);
}

/* The name is an address with its prefix length, and the value is "present" or "none". */
const struct srv6_setting_kind address_setting = {
	.name = "address",
	.form = "present|none",
	.get = address_get,
	.set = address_set,
	.phase = RESTORE_PLAIN,
};

static int neighbour_get(struct srv6_nl *nl, const struct srv6_setting *setting,
			 char actual[SETTING_TEXT], struct srv6_error *err)
{
	struct srv6_addr addr;
	uint8_t mac[ETH_ALEN];
	int found;

	if (srv6_addr_parse(setting->name, "neighbour", AF_UNSPEC, &addr, err))
		return -1;
	found = srv6_neighbour_find(nl, setting->dev, &addr, mac, err);
	if (found < 0)
		return -1;
	if (found)
		srv6_mac_format(mac, actual);
	else
		setting_format(actual, SETTING_NONE);
	return 0;
}

static int neighbour_set(struct srv6_nl *nl, const struct srv6_setting *setting,
			 struct srv6_error *err)
{
	struct srv6_addr addr;
	uint8_t mac[ETH_ALEN];

	if (srv6_addr_parse(setting->name, "neighbour", AF_UNSPEC, &addr, err))
		return -1;
	if (streq(setting->value, SETTING_NONE))
		return srv6_neighbour_set(nl, setting->dev, &addr, NULL, err);
	if (srv6_mac_parse(setting->value, mac, err))
		return -1;
	return srv6_neighbour_set(nl, setting->dev, &addr, mac, err);
}

/* The name is an IP address, and the value is its permanent entry's MAC address, or "none". */
const struct srv6_setting_kind neighbour_setting = {
	.name = "neighbour",
	.form = MAC_FORM "|none",
	.get = neighbour_get,
	.set = neighbour_set,
	.phase = RESTORE_PLAIN,
};

static int tunsrc_get(struct srv6_nl *nl, const struct srv6_setting *setting,
		      char actual[SETTING_TEXT], struct srv6_error *err)
{
	struct in6_addr addr;

	if (srv6_tunsrc_get(&addr, err))
		return -1;
	inet_ntop(AF_INET6, &addr, actual, SETTING_TEXT);
	return 0;
}

static int tunsrc_set(struct srv6_nl *nl, const struct srv6_setting *setting,
		      struct srv6_error *err)
{
	struct in6_addr addr;

	if (inet_pton(AF_INET6, setting->value, &addr) != 1)
		return srv6_refused(err, 0, "'%s' is no IPv6 address", setting->value);
	return srv6_tunsrc_set(&addr, err);
}

/* An IPv6 address, which is "::" while it is unset. */
const struct srv6_setting_kind tunsrc_setting = {
	.name = "tunsrc",
	.form = "[0-9a-f]*:[0-9a-f:.]+",
	.get = tunsrc_get,
	.set = tunsrc_set,
	.phase = RESTORE_PLAIN,
};

static int vlan_get(struct srv6_nl *nl, const struct srv6_setting *setting,
		    char actual[SETTING_TEXT], struct srv6_error *err)
{
	struct srv6_device vlan;

	if (!if_nametoindex(setting->name)) {
		setting_format(actual, SETTING_NONE);
		return 0;
	}
	if (srv6_device_get(nl, NULL, setting->name, SRV6_DEVICE_VLAN, &vlan, err))
		return -1;
	setting_format(actual, "link %s id %u reorder_hdr %s %s", vlan.link, vlan.id,
		       on_or_off(vlan.reorder_hdr), vlan.facts.up ? "up" : "down");
	return 0;
}

static int add_vlan(struct srv6_nl *nl, const struct srv6_setting *setting, struct srv6_error *err)
{
	char line[SETTING_TEXT], *argv[16];
	struct srv6_words words = { argv };
	struct srv6_device vlan;
	int count;

	setting_format(line, "%s %s", setting->name, setting->value);
	count = srv6_words_split(line, argv, ARRAY_SIZE(argv), err);
	if (count < 0)
		return -1;
	words.left = count;
	if (srv6_device_parse(&words, SRV6_DEVICE_VLAN, &vlan, err))
		return -1;
	return srv6_device_add(nl, &vlan, err);
}

static int vlan_set(struct srv6_nl *nl, const struct srv6_setting *setting, struct srv6_error *err)
{
	if (if_nametoindex(setting->name)) {
		if (srv6_link_del(nl, setting->name, err))
			return -1;
	}
	if (streq(setting->value, SETTING_NONE))
		return 0;
	return add_vlan(nl, setting, err);
}

/* The name is the VLAN device's, and the value is what follows that in `vlan add`, or "none". */
const struct srv6_setting_kind vlan_setting = {
	.name = "vlan",
	.form = "link [^ ]+ id [0-9]+ reorder_hdr (on|off) (up|down)|none",
	.get = vlan_get,
	.set = vlan_set,
	.phase = RESTORE_PLAIN,
};
