// SPDX-License-Identifier: GPL-2.0-only
/*
 * Packs and unpacks a scenario. The packed form is a fixed-size header, followed by the sections in
 * the order of enum section.
 */
#include "protocol/scenario_pack.h"

enum section {
	SECTION_SETTINGS,
	SECTION_ROUTES,
	SECTION_TABLE_ROUTE,
	SECTION_REPLACING_ROUTE,
	SECTION_TABLE,
	SECTION_FRAME,
	SECTION_ADDRESSES,
	NSECTIONS,
};

struct header {
	struct network network;
	int family;
	bool spreads_gateways;
	enum scenario_runner runner;
	struct control_plan plan;
	size_t lens[NSECTIONS];
};

struct bytes {
	const void *data;
	size_t len;
};

/*
 * The terminating NUL is included, so that a length of 0 means a NULL string and not an empty one.
 */
static struct bytes bytes_of_text(const char *text)
{
	return (struct bytes){ text, text ? strlen(text) + 1 : 0 };
}

static const char *text_of_bytes(const struct bytes *bytes)
{
	return bytes->len ? bytes->data : NULL;
}

static void *join(const struct scenario *scenario, const struct bytes sections[NSECTIONS],
		  size_t *len)
{
	struct header header = { scenario->network, scenario->family, scenario->spreads_gateways,
				 scenario->runner, scenario->plan };
	char *packed, *at;

	*len = sizeof(header);
	for (int i = 0; i < NSECTIONS; i++) {
		header.lens[i] = sections[i].len;
		*len += sections[i].len;
	}
	packed = malloc(*len);
	if (!packed)
		return NULL;
	at = mempcpy(packed, &header, sizeof(header));
	for (int i = 0; i < NSECTIONS; i++)
		if (sections[i].len)
			at = mempcpy(at, sections[i].data, sections[i].len);
	return packed;
}

void *scenario_pack(const struct scenario *scenario, size_t *len)
{
	struct bytes sections[NSECTIONS] = {
		[SECTION_SETTINGS] = bytes_of_text(scenario->settings),
		[SECTION_ROUTES] = bytes_of_text(scenario->routes),
		[SECTION_TABLE_ROUTE] = bytes_of_text(scenario->table_route),
		[SECTION_REPLACING_ROUTE] = bytes_of_text(scenario->replacing_route),
		[SECTION_FRAME] = { scenario->frame.bytes, scenario->frame.len },
		[SECTION_ADDRESSES] = { scenario->draw.addresses,
					scenario_address_bytes(scenario) },
	};
	uint8_t *table = table_pack(&scenario->table, &sections[SECTION_TABLE].len);
	void *packed;

	if (!table)
		return NULL;
	sections[SECTION_TABLE].data = table;
	packed = join(scenario, sections, len);
	free(table);
	return packed;
}

/*
 * Splits a packed scenario into its header and sections. Returns false if the sections' lengths do
 * not add up to `len`.
 */
static bool split(const char *packed, size_t len, struct header *header,
		  struct bytes sections[NSECTIONS])
{
	size_t at = sizeof(*header);

	if (len < at)
		return false;
	memcpy(header, packed, sizeof(*header));
	for (int i = 0; i < NSECTIONS; i++) {
		if (header->lens[i] > len - at)
			return false;
		sections[i] = (struct bytes){ packed + at, header->lens[i] };
		at += header->lens[i];
	}
	return at == len;
}

int scenario_unpack(const void *packed, size_t len, struct scenario *scenario,
		    struct srv6_error *err)
{
	struct bytes sections[NSECTIONS];
	const struct bytes *frame = &sections[SECTION_FRAME];
	const struct bytes *addresses = &sections[SECTION_ADDRESSES];
	struct header header;

	*scenario = (struct scenario){};
	if (!split(packed, len, &header, sections) || frame->len > sizeof(scenario->frame.bytes))
		return srv6_refused(err, 0, "the scenario arrived damaged at the agent");

	scenario->network = header.network;
	scenario->family = header.family;
	scenario->spreads_gateways = header.spreads_gateways;
	scenario->runner = header.runner;
	scenario->plan = header.plan;
	scenario->replacing_route = text_of_bytes(&sections[SECTION_REPLACING_ROUTE]);
	scenario->settings = text_of_bytes(&sections[SECTION_SETTINGS]);
	scenario->routes = text_of_bytes(&sections[SECTION_ROUTES]);
	scenario->table_route = text_of_bytes(&sections[SECTION_TABLE_ROUTE]);
	scenario->frame.len = frame->len;
	memcpy(scenario->frame.bytes, frame->data, frame->len);

	scenario->draw.count = addresses->len / srv6_family_bytes(header.family);
	scenario->draw.addresses = malloc(addresses->len + 1);
	if (!scenario->draw.addresses)
		return srv6_no_memory(err);
	memcpy(scenario->draw.addresses, addresses->data, addresses->len);
	return table_unpack(sections[SECTION_TABLE].data, sections[SECTION_TABLE].len,
			    &scenario->table, err);
}
