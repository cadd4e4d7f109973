// SPDX-License-Identifier: GPL-2.0-only
/* srv6bench table: reads a routing table's file as --table would, and reports what it contains. */
#include <inttypes.h>

#include "base/fields.h"
#include "base/json_file.h"
#include "cmd/command.h"
#include "table/read.h"

#define NLENGTHS 129

struct table_options {
	bool list;
	struct output_options output;
};

static const struct option_row rows[] = {
	{ "list", NULL, parse_flag, offsetof(struct table_options, list), "print the prefixes" },
	OPTION_GROUP(json_group, offsetof(struct table_options, output)),
	{},
};

/* The number of prefixes of one address family, in total and for each prefix length. */
struct census {
	uint64_t total;
	uint64_t lengths[NLENGTHS];
};

struct counted {
	uint64_t count;
	/* The position in the file of the first item that was counted; NAN if the count is 0. */
	double first;
};

struct summary {
	struct census ipv4, ipv6;
	uint64_t duplicates;
	struct counted skipped, host_bits;
	const char *hash;
};

/* Returns a JSON object that maps each prefix length that occurs to its count. */
static json_t *write_lengths(const struct field *field, const void *member)
{
	const struct census *census = member;
	json_t *object = json_object();

	for (int len = 0; len < NLENGTHS; len++)
		if (census->lengths[len])
			json_object_set_new(object, pool_printf("%d", len),
					    json_integer((json_int_t)census->lengths[len]));
	return object;
}

static const struct field_type field_lengths = { .write = write_lengths };

#define AT(member) offsetof(struct summary, member)

static const struct field length_fields[] = {
	{ "ipv4", &field_lengths, AT(ipv4) },
	{ "ipv6", &field_lengths, AT(ipv6) },
	{},
};

static const struct field counted_fields[] = {
	{ "count", &field_count, offsetof(struct counted, count) },
	{ "first", &field_whole, offsetof(struct counted, first), REQUIRED_OR_NULL },
	{},
};

static const struct field summary_fields[] = {
	{ "ipv4", &field_count, AT(ipv4.total) },
	{ "ipv6", &field_count, AT(ipv6.total) },
	{ "lengths", &field_struct, 0, .inner = length_fields },
	{ "duplicates", &field_count, AT(duplicates) },
	{ "skipped", &field_struct, AT(skipped), .inner = counted_fields },
	{ "host_bits", &field_struct, AT(host_bits), .inner = counted_fields },
	{ "table_hash", &field_text, AT(hash) },
	{},
};

static struct census take_census(const struct table *table, int family)
{
	const struct table part = table_family(table, family);
	struct census census = { part.count };

	for (size_t i = 0; i < part.count; i++)
		census.lengths[part.prefixes[i].len]++;
	return census;
}

static void print_census(const struct table *table, int family)
{
	const struct census census = take_census(table, family);

	printf("%s: %" PRIu64 " prefix%s\n", srv6_family_name(family), census.total,
	       census.total == 1 ? "" : "es");
	for (int len = 0; len < NLENGTHS; len++)
		if (census.lengths[len])
			printf("  /%-3d %9" PRIu64 " %6.2f%%\n", len, census.lengths[len],
			       100.0 * (double)census.lengths[len] / (double)census.total);
}

static struct counted counted_of(const struct tally *tally)
{
	return (struct counted){ tally->count, tally->count ? (double)tally->first : NAN };
}

static int print_summary_json(const struct table *table, const struct table_notes *notes,
			      struct srv6_error *err)
{
	char hash[TABLE_HASH_TEXT];
	const struct summary summary = {
		.ipv4 = take_census(table, AF_INET),
		.ipv6 = take_census(table, AF_INET6),
		.duplicates = table->duplicates,
		.skipped = counted_of(&notes->skipped),
		.host_bits = counted_of(&notes->masked),
		.hash = table_hash(table, hash),
	};

	return fields_print(summary_fields, &summary, err);
}

/*
 * Prints the prefixes one by one. Even the JSON is printed directly, since there may be millions of
 * prefixes and they need no escaping.
 */
static void print_prefixes(const struct table *table, bool json)
{
	for (size_t i = 0; i < table->count && !ferror(stdout); i++) {
		const struct srv6_prefix *prefix = &table->prefixes[i];
		char text[SRV6_ADDR_TEXT];

		srv6_addr_format(&prefix->addr, text);
		if (json)
			printf("%c\"%s/%u\"\n", i ? ',' : '[', text, prefix->len);
		else
			printf("%s/%u\n", text, prefix->len);
	}
	if (json)
		puts("]");
}

static int describe(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	const struct table_options *options = own;
	const bool json = options->output.format == OUTPUT_JSON;
	struct table_notes notes;
	struct table table;
	int ret = 0;

	if (expect_operands(arguments, 1, "a table's file, or - for stdin", err) ||
	    table_read(arguments->operands[0], &table, &notes, err))
		return -1;
	if (options->list) {
		print_prefixes(&table, json);
	} else if (json) {
		ret = print_summary_json(&table, &notes, err);
	} else {
		print_census(&table, AF_INET);
		print_census(&table, AF_INET6);
	}
	table_free(&table);
	return ret;
}

const struct command table_command = {
	.name = "table",
	.summary = "read a routing table's file, and count its prefixes",
	.usage = "FILE [OPTION...]",
	.about = "Reads a table as --table does: a prefix list, CSV, pfx2as, the output of ip,\n"
		 "FRR, BIRD or 'bgpdump -m', or an MRT RIB dump, plain or compressed.\n"
		 "A line that may hold a route and cannot be read is an error.",
	.example = "ip -6 route | srv6bench table -",
	.options = rows,
	.options_size = sizeof(struct table_options),
	.run = describe,
};
