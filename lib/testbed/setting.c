// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <errno.h>
#include <netinet/ether.h>

#include <srv6/file.h>
#include <srv6/tunsrc.h>
#include <srv6/device.h>

#include "setting.h"

#define NONE "none"

static int put(char value[SETTING_TEXT], const char *text)
{
	snprintf(value, SETTING_TEXT, "%s", text);
	return 0;
}

static int file_get(const struct setting *setting, char value[SETTING_TEXT], struct srv6_error *err)
{
	return srv6_read_line(setting->name, value, SETTING_TEXT) ?
		       0 :
		       srv6_refused(err, errno, "this machine lacks it");
}

static int file_set(const struct setting *setting, const char *value, struct srv6_error *err)
{
	return srv6_write_line(setting->name, value, err);
}

static int link_get(const struct setting *setting, char value[SETTING_TEXT], struct srv6_error *err)
{
	struct srv6_link_facts facts;

	return srv6_link_describe(setting->nl, setting->dev, &facts, err) ?:
		       put(value, facts.up ? "up" : "down");
}

static int link_set(const struct setting *setting, const char *value, struct srv6_error *err)
{
	return srv6_link_set_up(setting->nl, setting->dev, streq(value, "up"), err);
}

static int mtu_get(const struct setting *setting, char value[SETTING_TEXT], struct srv6_error *err)
{
	struct srv6_link_facts facts;

	if (srv6_link_describe(setting->nl, setting->dev, &facts, err))
		return -1;
	srv6_decimal(value, facts.mtu);
	return 0;
}

static int mtu_set(const struct setting *setting, const char *value, struct srv6_error *err)
{
	uint32_t mtu;

	if (srv6_parse_u32(value, "mtu", 0, UINT32_MAX, &mtu, err))
		return -1;
	return srv6_link_set_mtu(setting->nl, setting->dev, mtu, err);
}

static int mac_get(const struct setting *setting, char value[SETTING_TEXT], struct srv6_error *err)
{
	struct srv6_link_facts facts;

	if (srv6_link_describe(setting->nl, setting->dev, &facts, err))
		return -1;
	srv6_mac_format(facts.mac, value);
	return 0;
}

static int mac_set(const struct setting *setting, const char *value, struct srv6_error *err)
{
	uint8_t mac[ETH_ALEN];

	if (srv6_mac_parse(value, mac, err))
		return -1;
	return srv6_link_set_mac(setting->nl, setting->dev, mac, err);
}

static int address_get(const struct setting *setting, char value[SETTING_TEXT],
		       struct srv6_error *err)
{
	struct srv6_prefix address;
	bool present = false;

	if (srv6_prefix_parse(setting->name, AF_UNSPEC, &address, err) ||
	    (if_nametoindex(setting->dev) &&
	     srv6_address_find(setting->nl, setting->dev, &address, &present, err)))
		return -1;
	return put(value, present ? "present" : NONE);
}

static int address_set(const struct setting *setting, const char *value, struct srv6_error *err)
{
	struct srv6_prefix address;

	if (srv6_prefix_parse(setting->name, AF_UNSPEC, &address, err))
		return -1;
	return (streq(value, NONE) ? srv6_address_del : srv6_address_add)(setting->nl, setting->dev,
									  &address, err);
}

static int neighbour_get(const struct setting *setting, char value[SETTING_TEXT],
			 struct srv6_error *err)
{
	struct srv6_addr addr;
	uint8_t mac[ETH_ALEN];
	int found;

	if (srv6_addr_parse(setting->name, "neighbour", AF_UNSPEC, &addr, err))
		return -1;
	found = srv6_neighbour_find(setting->nl, setting->dev, &addr, mac, err);
	if (found <= 0)
		return found ?: put(value, NONE);
	srv6_mac_format(mac, value);
	return 0;
}

static int neighbour_set(const struct setting *setting, const char *value, struct srv6_error *err)
{
	struct srv6_addr addr;
	uint8_t mac[ETH_ALEN];

	if (srv6_addr_parse(setting->name, "neighbour", AF_UNSPEC, &addr, err) ||
	    (!streq(value, NONE) && srv6_mac_parse(value, mac, err)))
		return -1;
	return srv6_neighbour_set(setting->nl, setting->dev, &addr, streq(value, NONE) ? NULL : mac,
				  err);
}

static int tunsrc_get(const struct setting *setting, char value[SETTING_TEXT],
		      struct srv6_error *err)
{
	struct in6_addr addr;

	if (srv6_tunsrc_get(&addr, err))
		return -1;
	inet_ntop(AF_INET6, &addr, value, SETTING_TEXT);
	return 0;
}

static int tunsrc_set(const struct setting *setting, const char *value, struct srv6_error *err)
{
	struct in6_addr addr = {};

	inet_pton(AF_INET6, value, &addr);
	return srv6_tunsrc_set(&addr, err);
}

static int vlan_get(const struct setting *setting, char value[SETTING_TEXT], struct srv6_error *err)
{
	struct srv6_device vlan;

	if (!if_nametoindex(setting->name))
		return put(value, NONE);
	if (srv6_device_get(setting->nl, NULL, setting->name, SRV6_DEVICE_VLAN, &vlan, err))
		return -1;
	snprintf(value, SETTING_TEXT, "link %s id %u reorder_hdr %s %s", vlan.link, vlan.id,
		 vlan.reorder_hdr ? "on" : "off", vlan.facts.up ? "up" : "down");
	return 0;
}

static int vlan_set(const struct setting *setting, const char *value, struct srv6_error *err)
{
	char line[SETTING_TEXT], *argv[16];
	struct srv6_device vlan;
	int count;

	if (if_nametoindex(setting->name) && srv6_link_del(setting->nl, setting->name, err))
		return -1;
	if (streq(value, NONE))
		return 0;
	snprintf(line, sizeof(line), "%s %s", setting->name, value);
	count = srv6_words_split(line, argv, ARRAY_SIZE(argv), err);
	if (count < 0 ||
	    srv6_device_parse(&(struct srv6_words){ argv, count }, SRV6_DEVICE_VLAN, &vlan, err))
		return -1;
	return srv6_device_add(setting->nl, &vlan, err);
}

static const struct kind {
	const char *name;
	setting_getter *get;
	setting_setter *set;
	/* Whether a value that was read will do for the one wanted. NULL asks for the same text. */
	bool (*fulfils)(const char *actual, const char *wanted);
	/* The driver reports what the link has, which follows a change only at the next link-up. */
	bool follows_link;
	enum restore_phase phase;
} kinds[] = {
	{ "file", file_get, file_set, .phase = RESTORE_PLAIN },
	{ "link", link_get, link_set, .phase = RESTORE_LINK },
	{ "mtu", mtu_get, mtu_set, .phase = RESTORE_PLAIN },
	{ "mac", mac_get, mac_set, .phase = RESTORE_MAC },
	{ "address", address_get, address_set, .phase = RESTORE_PLAIN },
	{ "neighbour", neighbour_get, neighbour_set, .phase = RESTORE_PLAIN },
	{ "tunsrc", tunsrc_get, tunsrc_set, .phase = RESTORE_PLAIN },
	{ "vlan", vlan_get, vlan_set, .phase = RESTORE_PLAIN },
	{ "feature", feature_get, feature_set, .phase = RESTORE_PLAIN },
	{ "pause", pause_get, pause_set, .follows_link = true, .phase = RESTORE_PAUSE },
	{ "channels", channels_get, channels_set, .phase = RESTORE_PLAIN },
	{ "ring", ring_get, ring_set, ring_fulfils, .phase = RESTORE_PLAIN },
	{ "irq", irq_get, irq_set, .phase = RESTORE_INTERRUPT },
};

const char *srv6_setting_text(const json_t *setting, const char *key)
{
	return json_string_value(json_object_get(setting, key)) ?: "";
}

static const struct kind *open_setting(struct srv6_nl *nl, const json_t *json,
				       struct setting *setting, struct srv6_error *err)
{
	const int row = srv6_choose(srv6_setting_text(json, "kind"), "kind of setting", kinds, err);

	*setting = (struct setting){ nl, srv6_setting_text(json, "dev"),
				     srv6_setting_text(json, "name") };
	return row < 0 ? NULL : &kinds[row];
}

int srv6_setting_get(struct srv6_nl *nl, const json_t *json, char value[SETTING_TEXT],
		     struct srv6_error *err)
{
	struct setting setting;
	const struct kind *kind = open_setting(nl, json, &setting, err);

	return kind ? kind->get(&setting, value, err) : -1;
}

enum restore_phase setting_phase(const json_t *json)
{
	struct srv6_error unknown;
	struct setting setting;
	const struct kind *kind = open_setting(NULL, json, &setting, &unknown);

	return kind ? kind->phase : RESTORE_PLAIN;
}

static bool fulfils(const struct kind *kind, const char *actual, const char *wanted)
{
	return kind->fulfils ? kind->fulfils(actual, wanted) : streq(actual, wanted);
}

/* Whether what is read of the setting may be left over from an earlier link. */
static bool may_be_stale(const struct kind *kind, const struct setting *setting)
{
	struct srv6_link_facts facts;
	struct srv6_error ignored;

	if (!kind->follows_link || srv6_link_describe(setting->nl, setting->dev, &facts, &ignored))
		return false;
	return !facts.up || !facts.carrier;
}

int srv6_setting_set(struct srv6_nl *nl, const json_t *json, struct srv6_error *err)
{
	const char *wanted = srv6_setting_text(json, "value");
	struct setting setting;
	const struct kind *kind = open_setting(nl, json, &setting, err);
	char value[SETTING_TEXT];

	if (!kind || kind->get(&setting, value, err))
		return -1;
	if (streq(value, wanted) && !may_be_stale(kind, &setting))
		return 0;
	if (kind->set(&setting, wanted, err))
		return -1;
	if (kind->follows_link)
		return 0;
	if (kind->get(&setting, value, err))
		return -1;
	return fulfils(kind, value, wanted) ? 0 : srv6_refused(err, 0, "it became %s", value);
}

enum srv6_setting_state srv6_setting_check(struct srv6_nl *nl, const json_t *json,
					   char actual[SETTING_TEXT])
{
	struct setting setting;
	struct srv6_error why;
	const struct kind *kind = open_setting(nl, json, &setting, &why);

	if (!kind || kind->get(&setting, actual, &why)) {
		put(actual, "unknown");
		if (why.errnum == EOPNOTSUPP || why.errnum == ENOENT)
			return SRV6_SETTING_LACKING;
		return why.errnum == EPERM ? SRV6_SETTING_UNKNOWN : SRV6_SETTING_DIFFERS;
	}
	if (fulfils(kind, actual, srv6_setting_text(json, "value")))
		return SRV6_SETTING_OK;
	return may_be_stale(kind, &setting) ? SRV6_SETTING_PENDING : SRV6_SETTING_DIFFERS;
}
