// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/command.h"
#include "result/result.h"

static json_t *key_names(const struct scenario *scenario)
{
	json_t *names = json_array();

	for (int key = 0; key < NKEYS; key++)
		if (scenario->keys & KEY_BIT(key))
			json_array_append_new(names, json_string(key_table[key].name));
	return names;
}

static int print_json(struct srv6_error *err)
{
	json_t *list = json_array();
	int ret;

	for (const struct scenario *scenario = catalogue; scenario < catalogue + catalogue_size;
	     scenario++)
		json_array_append_new(list,
				      json_pack("{ss ss ss so}", "name", scenario->name, "kind",
						scenario->expect ? "packet" : "lookup", "summary",
						scenario->summary, "keys", key_names(scenario)));
	ret = result_save(list, NULL, err);
	json_decref(list);
	return ret;
}

static void print_key(enum key key)
{
	const struct key_info *info = &key_table[key];
	char label[64], value[12];

	snprintf(label, sizeof(label), "%s=", info->name);
	for (uint32_t i = 0; info->words && i <= info->max; i++)
		srv6_append(label, sizeof(label), "%s%s", i ? "|" : "", info->words[i]);
	if (!info->words)
		srv6_append(label, sizeof(label), "%u..%u", info->min, info->max);
	printf("  %-22s %s (%s)\n", label, info->summary, key_format(key, info->standard, value));
}

static int list(struct options *options, struct srv6_error *err)
{
	if (options_expect(options, 0, "", err))
		return -1;
	if (options->json)
		return print_json(err);
	puts("Scenarios:");
	for (size_t i = 0; i < catalogue_size; i++)
		printf("  %-22s %s\n", catalogue[i].name, catalogue[i].summary);
	puts("\nKeys, as in encap:segs=8,tunsrc=off, with their defaults:");
	for (int key = 0; key < NKEYS; key++)
		print_key(key);
	puts("\nA list or a range gives a row for each value: segs=1,2,8 or headroom=32..256,\n"
	     "with a step as in 32..256+16 or 1..1000x10. --json has each scenario's keys.");
	return SRV6_DONE;
}

const struct command list_command = {
	.name = "list",
	.summary = "list the scenarios and their keys",
	.usage = "[--json]",
	.about = "Lists the scenarios and their keys.",
	.example = "srv6bench list",
	.groups = TAKES_JSON,
	.run = list,
};
