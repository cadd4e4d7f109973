// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/command.h"
#include "result/result.h"
#include "table/read.h"

static const struct {
	int family;
	const char *key;
} families[] = { { AF_INET, "ipv4" }, { AF_INET6, "ipv6" } };

static void count_lengths(const struct table *table, int family, size_t counts[129])
{
	const struct table part = table_family(table, family);

	memset(counts, 0, 129 * sizeof(counts[0]));
	for (size_t i = 0; i < part.count; i++)
		counts[part.prefixes[i].len]++;
}

static void print_counts(const struct table *table)
{
	for (size_t i = 0; i < ARRAY_SIZE(families); i++) {
		const size_t total = table_family(table, families[i].family).count;
		size_t counts[129];

		printf("%s: %zu prefix%s\n", srv6_family_name(families[i].family), total,
		       total == 1 ? "" : "es");
		count_lengths(table, families[i].family, counts);
		for (size_t len = 0; len < ARRAY_SIZE(counts); len++)
			if (counts[len])
				printf("  /%-3zu %9zu %6.2f%%\n", len, counts[len],
				       100.0 * (double)counts[len] / (double)total);
	}
}

static json_t *tally_to_json(const struct tally *tally)
{
	return json_pack("{sI so}", "count", (json_int_t)tally->count, "first",
			 tally->count ? json_integer((json_int_t)tally->first) : json_null());
}

static int print_json(const struct table *table, const struct table_notes *notes,
		      struct srv6_error *err)
{
	json_t *document = json_object(), *lengths = json_object();
	char text[17];
	int ret;

	for (size_t i = 0; i < ARRAY_SIZE(families); i++) {
		json_t *own = json_object();
		size_t counts[129];

		count_lengths(table, families[i].family, counts);
		for (unsigned int len = 0; len < ARRAY_SIZE(counts); len++) {
			snprintf(text, sizeof(text), "%u", len);
			if (counts[len])
				json_object_set_new(own, text,
						    json_integer((json_int_t)counts[len]));
		}
		json_object_set_new(lengths, families[i].key, own);
		json_object_set_new(
			document, families[i].key,
			json_integer((json_int_t)table_family(table, families[i].family).count));
	}
	json_object_update_new(document, json_pack("{so sI so so ss}", "lengths", lengths,
						   "duplicates", (json_int_t)table->duplicates,
						   "skipped", tally_to_json(&notes->skipped),
						   "host_bits", tally_to_json(&notes->masked),
						   "table_hash", table_hash(table, text)));
	ret = result_save(document, NULL, err);
	json_decref(document);
	return ret;
}

/* Streamed, in JSON too: a prefix has nothing to escape, and there may be millions. */
static void print_list(const struct table *table, bool json)
{
	char text[SRV6_ADDR_TEXT];

	for (size_t i = 0; i < table->count && !ferror(stdout); i++) {
		const struct srv6_prefix *prefix = &table->prefixes[i];

		if (json)
			printf("%c\"%s/%u\"\n", i ? ',' : '[',
			       srv6_addr_format(&prefix->addr, text), prefix->len);
		else
			printf("%s/%u\n", srv6_addr_format(&prefix->addr, text), prefix->len);
	}
	if (json)
		puts("]");
}

static int describe(struct options *options, struct srv6_error *err)
{
	struct table_notes notes;
	struct table table;
	int ret = 0;

	if (options_expect(options, 1, "a table's file, or - for stdin", err) ||
	    table_read(options->operands[0], &table, &notes, err))
		return -1;
	if (options->list)
		print_list(&table, options->json);
	else if (options->json)
		ret = print_json(&table, &notes, err);
	else
		print_counts(&table);
	table_free(&table);
	return ret;
}

const struct command table_command = {
	.name = "table",
	.summary = "read a routing table's file, and count its prefixes",
	.usage = "FILE [OPTION...]",
	.about = "Reads a table as --table does: a prefix list, CSV, pfx2as, the output of\n"
		 "'ip route' or 'bgpdump -m', or an MRT RIB dump, plain or compressed.",
	.example = "ip -6 route | srv6bench table -",
	.groups = TAKES_JSON | TAKES_LIST,
	.run = describe,
};
