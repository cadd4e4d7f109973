// SPDX-License-Identifier: GPL-2.0-only
/* Words to a VLAN or a VRF. */
#include <srv6/device.h>
#include <srv6/names.h>

#define MAX_ID 4094

enum keyword {
	REORDER_HDR,
	UP,
	DOWN,
	LINK,
	ID,
	PROTOCOL,
	TABLE
};

static const struct {
	const char *name;
	enum srv6_device_kind only;
	bool fixed; /* once the device exists */
	bool needed;
} keywords[] = {
	[REORDER_HDR] = { "reorder_hdr", SRV6_DEVICE_VLAN },
	[UP] = { "up" },
	[DOWN] = { "down" },
	[LINK] = { "link", SRV6_DEVICE_VLAN, true, true },
	[ID] = { "id", SRV6_DEVICE_VLAN, true, true },
	[PROTOCOL] = { "protocol", SRV6_DEVICE_VLAN, true },
	[TABLE] = { "table", SRV6_DEVICE_VRF, true, true },
};

const char *srv6_device_kind_name(enum srv6_device_kind kind)
{
	return kind == SRV6_DEVICE_VLAN ? "VLAN" : "VRF";
}

const char *srv6_vlan_protocol_name(uint16_t protocol)
{
	return protocol == ETH_P_8021AD ? "802.1ad" : "802.1Q";
}

static int parse_value(enum keyword keyword, const char *word, struct srv6_device *device,
		       struct srv6_error *err)
{
	switch (keyword) {
	case LINK:
		return srv6_link_parse_name(word, device->link, err);
	case ID:
		return srv6_parse_u32(word, "id", 0, MAX_ID, &device->id, err);
	case PROTOCOL:
		device->protocol = strcasecmp(word, "802.1ad") ? ETH_P_8021Q : ETH_P_8021AD;
		if (strcasecmp(word, srv6_vlan_protocol_name(device->protocol)) != 0)
			return srv6_bad_input(err, "protocol must be 802.1Q or 802.1ad, not '%s'",
					      word);
		return 0;
	case TABLE:
		if (srv6_name_parse(SRV6_NAMES_TABLE, word, &device->table, err))
			return -1;
		return device->table ? 0 : srv6_bad_input(err, "a VRF's table cannot be 0");
	default:
		device->reorder_given = true;
		return srv6_parse_switch(word, "reorder_hdr", &device->reorder_hdr, err);
	}
}

static bool applies(enum keyword keyword, const struct srv6_device *device, bool is_new)
{
	return (!keywords[keyword].only || keywords[keyword].only == device->kind) &&
	       (is_new || !keywords[keyword].fixed);
}

static int find_keyword(const char *word, const struct srv6_device *device, bool is_new,
			struct srv6_error *err)
{
	char names[128] = "";

	for (size_t row = 0; row < ARRAY_SIZE(keywords); row++) {
		if (!applies(row, device, is_new))
			continue;
		if (streq(word, keywords[row].name))
			return (int)row;
		srv6_append_item(names, sizeof(names), keywords[row].name);
	}
	return srv6_bad_input(err, "unknown word '%s'; expected one of: %s", word, names);
}

static int parse_keywords(struct srv6_words *words, bool is_new, struct srv6_device *device,
			  struct srv6_error *err)
{
	unsigned int seen = 0;

	while (words->left) {
		const char *word = srv6_words_take(words), *value;
		const int row = find_keyword(word, device, is_new, err);

		if (row < 0)
			return -1;
		if (seen & 1U << row)
			return srv6_bad_input(err, "'%s' is given twice", word);
		seen |= 1U << row;
		if (row == UP || row == DOWN) {
			device->facts.up = row == UP;
			device->state_given = true;
			continue;
		}
		value = srv6_words_value(words, word, err);
		if (!value || parse_value(row, value, device, err))
			return -1;
	}
	for (size_t row = 0; row < ARRAY_SIZE(keywords); row++)
		if (applies(row, device, is_new) && keywords[row].needed && !(seen & 1U << row))
			return srv6_bad_input(err, "a %s needs '%s'",
					      srv6_device_kind_name(device->kind),
					      keywords[row].name);
	return 0;
}

int srv6_device_parse(struct srv6_words *words, enum srv6_device_kind kind,
		      struct srv6_device *device, struct srv6_error *err)
{
	const char *name = srv6_words_take(words);

	*device = (struct srv6_device){ .kind = kind, .facts.up = kind == SRV6_DEVICE_VRF };
	if (kind == SRV6_DEVICE_VLAN) {
		device->protocol = ETH_P_8021Q;
		device->reorder_hdr = true;
	}
	if (!name)
		return srv6_bad_input(err, "the %s's name is missing", srv6_device_kind_name(kind));
	return srv6_link_parse_name(name, device->name, err) ?:
		       parse_keywords(words, true, device, err);
}

int srv6_device_parse_change(struct srv6_words *words, struct srv6_device *device,
			     struct srv6_error *err)
{
	if (!words->left)
		return srv6_bad_input(err, "nothing to set; expected %sup or down",
				      device->kind == SRV6_DEVICE_VLAN ? "reorder_hdr, " : "");
	return parse_keywords(words, false, device, err);
}
