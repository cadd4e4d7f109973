// SPDX-License-Identifier: GPL-2.0-only
/*
 * srv6bench list: prints the built-in scenarios and their keys. Bash completion parses both the
 * text and the JSON output.
 */
#include "cmd/command.h"
#include "measure/kind.h"

struct list_options {
	struct output_options output;
};

static const struct option_row rows[] = {
	OPTION_GROUP(json_group, offsetof(struct list_options, output)),
	{},
};

struct listed {
	const char *name, *kind, *summary;
	struct texts keys;
};

struct listing {
	struct listed *items;
	size_t count;
};

static const struct field listed_fields[] = {
	{ "name", &field_text, offsetof(struct listed, name) },
	{ "kind", &field_text, offsetof(struct listed, kind) },
	{ "summary", &field_text, offsetof(struct listed, summary) },
	{ "keys", &field_texts, offsetof(struct listed, keys) },
	{},
};

static const struct field listing_field = { "", &field_list,
					    LIST_OF_STRUCTS(struct listed, listed_fields) };

static void add_catalogue(const struct catalogue *catalogue, struct listing *listing)
{
	const char *kind = measure_kind_of(catalogue)->result.name;

	for (size_t i = 0; i < catalogue->count; i++) {
		const struct catalogue_entry *entry = &catalogue->entries[i];
		struct listed listed = { entry->name, kind, entry->summary };

		for (int key = 0; key < NKEYS; key++)
			if (entry->keys & KEY_BIT(key))
				*list_append(&listed.keys) = key_table[key].name;
		*list_append(listing) = listed;
	}
}

static void print_key(enum key key)
{
	const struct key_info *info = &key_table[key];
	char label[64];

	snprintf(label, sizeof(label), "%s=", info->name);
	if (info->words)
		for (uint32_t i = 0; i <= info->max; i++)
			srv6_append(label, sizeof(label), "%s%s", i ? "|" : "", info->words[i]);
	else
		srv6_append(label, sizeof(label), "%u..%u", info->min, info->max);
	printf("  %-22s %s (%s)\n", label, info->summary, key_format(key, info->standard));
}

static void print_keys(bool rare_ones)
{
	for (int key = 0; key < NKEYS; key++)
		if (key_table[key].is_rare == rare_ones)
			print_key(key);
}

static int list(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	const struct list_options *options = own;
	struct listing listing = {};

	if (expect_operands(arguments, 0, "nothing", err))
		return -1;
	for (size_t i = 0; all_catalogues(i); i++)
		add_catalogue(all_catalogues(i), &listing);
	if (options->output.format == OUTPUT_JSON)
		return field_print(&listing_field, &listing, err);

	puts("Scenarios:");
	list_for_each(listed, &listing)
		printf("  %-22s %s\n", listed->name, listed->summary);
	puts("\nKeys, as in encap:segs=8,tunsrc=off, with their defaults:");
	print_keys(false);
	puts("\nMore keys, which are seldom needed:");
	print_keys(true);
	puts("\nA list or a range gives a row for each value: segs=1,2,8 or headroom=32..256,\n"
	     "with a step as in 32..256+16 or 1..1000x10. --json has each scenario's keys.\n"
	     "\nA path with a / in it, or NAME.scenario, is a scenario file; see srv6bench.scenario(5).");
	return SRV6_DONE;
}

const struct command list_command = {
	.name = "list",
	.summary = "list the scenarios and their keys",
	.usage = "[--json]",
	.about = "Lists the scenarios and their keys.",
	.example = "srv6bench list",
	.options = rows,
	.options_size = sizeof(struct list_options),
	.run = list,
};
