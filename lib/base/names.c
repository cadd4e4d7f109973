// SPDX-License-Identifier: GPL-2.0-only
/*
 * Converts between numbers and the names that ip uses, with one dictionary for each kind of number.
 * The built-in names are searched first. iproute2's configuration files are read only if that
 * search fails, and at most once.
 */
#include <ctype.h>
#include <glob.h>
#include <linux/rtnetlink.h>

#include <srv6/array.h>
#include <srv6/lines.h>
#include <srv6/names.h>
#include <srv6/words.h>

struct name {
	const char *name;
	uint32_t value;
};

struct dictionary {
	const char *what;
	uint32_t max;
	const struct name *builtin; /* the built-in names, ending with a NULL name */
	const char *files; /* a glob pattern for iproute2's files; NULL if none is left to read */
	UT_array configured; /* the entries from those files, as struct name */
};

static const struct name tables[] = {
	{ "main", RT_TABLE_MAIN },
	{ "local", RT_TABLE_LOCAL },
	{ "default", RT_TABLE_DEFAULT },
	{},
};

/* The protocols are given as numbers, because old kernel headers lack many RTPROT_* constants. */
static const struct name protocols[] = {
	{ "boot", 3 },	 { "kernel", 2 },      { "srv6ctl", SRV6_OWNER },
	{ "static", 4 }, { "unspec", 0 },      { "redirect", 1 },
	{ "ra", 9 },	 { "zebra", 11 },      { "bird", 12 },
	{ "dhcp", 16 },	 { "keepalived", 18 }, { "babel", 42 },
	{ "bgp", 186 },	 { "isis", 187 },      { "ospf", 188 },
	{ "rip", 189 },	 { "eigrp", 192 },     {},
};

static const struct name scopes[] = {
	{ "global", RT_SCOPE_UNIVERSE }, { "site", RT_SCOPE_SITE },	  { "link", RT_SCOPE_LINK },
	{ "host", RT_SCOPE_HOST },	 { "nowhere", RT_SCOPE_NOWHERE }, {},
};

static const struct name types[] = {
	{ "unicast", RTN_UNICAST },
	{ "local", RTN_LOCAL },
	{ "broadcast", RTN_BROADCAST },
	{ "anycast", RTN_ANYCAST },
	{ "multicast", RTN_MULTICAST },
	{ "blackhole", RTN_BLACKHOLE },
	{ "unreachable", RTN_UNREACHABLE },
	{ "prohibit", RTN_PROHIBIT },
	{ "throw", RTN_THROW },
	{},
};

/* The router preferences of RFC 4191. */
static const struct name preferences[] = { { "medium", 0 }, { "high", 1 }, { "low", 3 }, {} };

/* The DSCP names of RFC 2474, 2597 and 3246, with their values as a TOS byte. */
static const struct name code_points[] = {
	{ "CS1", 0x20 },  { "AF11", 0x28 }, { "AF12", 0x30 },
	{ "AF13", 0x38 }, { "CS2", 0x40 },  { "AF21", 0x48 },
	{ "AF22", 0x50 }, { "AF23", 0x58 }, { "CS3", 0x60 },
	{ "AF31", 0x68 }, { "AF32", 0x70 }, { "AF33", 0x78 },
	{ "CS4", 0x80 },  { "AF41", 0x88 }, { "AF42", 0x90 },
	{ "AF43", 0x98 }, { "CS5", 0xa0 },  { "EF", 0xb8 },
	{ "CS6", 0xc0 },  { "CS7", 0xe0 },  {},
};

static const struct name realms[] = { { "cosmos", 0 }, {} };

#define IPROUTE2_FILES(name) "/{etc,usr/share}/iproute2/" name "{,.d/*.conf}"

static struct dictionary dictionaries[] = {
	[SRV6_NAMES_TABLE] = { "table", UINT32_MAX, tables, IPROUTE2_FILES("rt_tables") },
	[SRV6_NAMES_PROTO] = { "proto", UINT8_MAX, protocols, IPROUTE2_FILES("rt_protos") },
	[SRV6_NAMES_SCOPE] = { "scope", UINT8_MAX, scopes },
	[SRV6_NAMES_TYPE] = { "type", RTN_MAX, types },
	[SRV6_NAMES_PREF] = { "pref", 3, preferences },
	[SRV6_NAMES_TOS] = { "tos", UINT8_MAX, code_points, IPROUTE2_FILES("rt_dsfield") },
	[SRV6_NAMES_REALM] = { "realm", UINT16_MAX, realms, IPROUTE2_FILES("rt_realms") },
};

/*
 * Adds one line of an iproute2 file to the dictionary. A line that is not "NUMBER NAME" is skipped.
 */
static int read_name(char *line, void *arg, struct srv6_error *err)
{
	struct dictionary *dict = arg;
	char number[16], name[64];
	struct name entry;

	if (sscanf(line, "%15s %63s", number, name) != 2 ||
	    srv6_parse_u32(number, dict->what, 0, dict->max, &entry.value, err))
		return 0;
	entry.name = strdup(name);
	if (entry.name && !srv6_push(&dict->configured, entry, err))
		return 0;
	free((char *)entry.name);
	return -1;
}

/* Reads iproute2's files into dict->configured, unless they have been read already. */
static void read_files(struct dictionary *dict)
{
	struct srv6_error ignored;
	glob_t paths;

	if (!dict->files)
		return;
	if (glob(dict->files, GLOB_BRACE, NULL, &paths) == 0) {
		for (size_t i = 0; i < paths.gl_pathc; i++)
			srv6_file_visit_lines(paths.gl_pathv[i], read_name, dict, &ignored);
		globfree(&paths);
	}
	dict->files = NULL;
}

/* Returns true if the entry has this name, or, if `name` is NULL, this value. */
static bool is_sought(const struct name *entry, const char *name, uint32_t value)
{
	return name ? streq(entry->name, name) : entry->value == value;
}

static const struct name *look_up(enum srv6_names kind, const char *name, uint32_t value)
{
	struct dictionary *dict = &dictionaries[kind];

	for (const struct name *entry = dict->builtin; entry->name; entry++)
		if (is_sought(entry, name, value))
			return entry;
	read_files(dict);
	srv6_for_each_item(struct name, entry, &dict->configured)
		if (is_sought(entry, name, value))
			return entry;
	return NULL;
}

bool srv6_name_find(enum srv6_names kind, const char *name, uint32_t *value)
{
	const struct name *entry = look_up(kind, name, 0);

	if (!entry)
		return false;
	*value = entry->value;
	return true;
}

int srv6_name_parse(enum srv6_names kind, const char *word, uint32_t *value, struct srv6_error *err)
{
	const struct dictionary *dict = &dictionaries[kind];
	char names[256];

	/*
	 * Try the more likely form first, because a failed attempt is slow. A failed name look-up
	 * reads iproute2's files, and a failed attempt to parse a number formats an error message.
	 */
	if (isalpha((unsigned char)*word) && srv6_name_find(kind, word, value))
		return 0;
	if (!srv6_parse_u32(word, dict->what, 0, dict->max, value, err))
		return 0;
	if (srv6_name_find(kind, word, value))
		return 0;
	names[0] = '\0';
	for (const struct name *entry = dict->builtin; entry->name; entry++)
		srv6_append_item(names, sizeof(names), entry->name);
	return srv6_hint(err, "or a name: %s", names);
}

const char *srv6_name_format(enum srv6_names kind, uint32_t value, char text[SRV6_NUMBER_TEXT])
{
	const struct name *entry = look_up(kind, NULL, value);

	if (entry)
		return entry->name;
	snprintf(text, SRV6_NUMBER_TEXT, "%u", value);
	return text;
}
