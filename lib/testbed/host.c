// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kinds of testbed setting that do not go through ethtool: files in /proc and /sys, and netlink
 * settings such as a device's state, MTU and addresses. Where srv6ctl has a command for a setting,
 * that command is used to set it.
 *
 * The comment above each kind gives the format of a setting's name and value.
 */
#include <arpa/inet.h>
#include <errno.h>

#include <srv6/address.h>
#include <srv6/command.h>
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

/* A file in /proc or /sys. The name is its path, and the value is its single line. */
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
	return srv6_command_send(nl, SRV6_WORDS("link", "set", "dev", setting->dev, setting->value),
				 err);
}

/* A device's administrative state. The value is "up" or "down". */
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
	return srv6_command_send(
		nl, SRV6_WORDS("link", "set", "dev", setting->dev, "mtu", setting->value), err);
}

/* A device's MTU. The value is a number of bytes. */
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

/* A device's own MAC address. The value is that address, in lower case. */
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
	struct srv6_change found;
	int present = 0;

	/* The testbed's VLAN does not exist yet when its addresses are saved. */
	if (if_nametoindex(setting->dev))
		present = srv6_command_find(
			nl, SRV6_WORDS("address", "add", setting->name, "dev", setting->dev),
			&found, err);
	setting_format(actual, "%s", present ? "present" : SETTING_NONE);
	return present < 0 ? -1 : 0;
}

static int address_set(struct srv6_nl *nl, const struct srv6_setting *setting,
		       struct srv6_error *err)
{
	const char *verb = streq(setting->value, SETTING_NONE) ? "del" : "add";
	struct srv6_words words = SRV6_WORDS("address", verb, setting->name, "dev", setting->dev,
					     "nodad");

	/* Drop the last word, `nodad`, for IPv4, which has no duplicate address detection. */
	words.left -= !strchr(setting->name, ':');
	return srv6_command_send(nl, words, err);
}

/* An IP address of a device. The name is ADDRESS/LENGTH, and the value is "present" or "none". */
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
	struct srv6_change found;
	const int present = srv6_command_find(
		nl, SRV6_WORDS("neighbour", "del", setting->name, "dev", setting->dev), &found,
		err);
	const uint8_t *mac = present > 0 ? srv6_neighbour_permanent_mac(&found) : NULL;

	if (mac)
		srv6_mac_format(mac, actual);
	else
		setting_format(actual, SETTING_NONE);
	return present < 0 ? -1 : 0;
}

static int neighbour_set(struct srv6_nl *nl, const struct srv6_setting *setting,
			 struct srv6_error *err)
{
	if (streq(setting->value, SETTING_NONE))
		return srv6_command_send(
			nl, SRV6_WORDS("neighbour", "del", setting->name, "dev", setting->dev),
			err);
	return srv6_command_send(nl,
				 SRV6_WORDS("neighbour", "replace", setting->name, "dev",
					    setting->dev, "lladdr", setting->value),
				 err);
}

/*
 * A permanent neighbour entry. The name is the neighbour's IP address, and the value is its MAC
 * address, or "none" if there is no permanent entry.
 */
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
	return srv6_command_send(nl, SRV6_WORDS("tunsrc", "set", setting->value), err);
}

/* The outer source address of seg6 tunnels. The value is an IPv6 address, or "::" for unset. */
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
	char line[SETTING_TEXT], *argv[16] = { "vlan", "add", (char *)setting->name };
	int count;

	setting_format(line, "%s", setting->value);
	count = srv6_words_split(line, argv + 3, ARRAY_SIZE(argv) - 3, err);
	return count < 0 ? -1 : srv6_command_send(nl, (struct srv6_words){ argv, 3 + count }, err);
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

/*
 * A VLAN device. The name is the device's name. The value is the rest of its `vlan add` command, or
 * "none" if the device does not exist.
 */
const struct srv6_setting_kind vlan_setting = {
	.name = "vlan",
	.form = "link [^ ]+ id [0-9]+ reorder_hdr (on|off) (up|down)|none",
	.get = vlan_get,
	.set = vlan_set,
	.phase = RESTORE_PLAIN,
};
