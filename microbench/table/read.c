// SPDX-License-Identifier: GPL-2.0-only
/*
 * Opens a table's file, detects its format, and calls the reader for that format. The file is read
 * through a buffer of fixed size, so it may be of any length. The readers pass each prefix to
 * reader_add(), which clears host bits, drops repeats, and counts these corrections.
 */
#include <srv6bench/abi.h>

#include "base/progress.h"
#include "table/reader.h"

/*
 * How many prefixes may be held before duplicates are removed. Duplicates do not count against
 * TABLE_MAX_PREFIXES, so this is a tenth higher, to leave room for them.
 */
#define MAX_HELD (TABLE_MAX_PREFIXES + TABLE_MAX_PREFIXES / 10)

ssize_t reader_fill(struct reader *reader, size_t wanted, struct srv6_error *err)
{
	size_t held = reader->end - reader->next;
	ssize_t got = 1;

	if (held >= wanted)
		return (ssize_t)held;
	reader->next = memmove(reader->window, reader->next, held);
	for (; held < wanted && got; held += got) {
		got = unpack_read(&reader->file, reader->window + held, READER_WINDOW - held, err);
		if (got < 0)
			return -1;
	}
	reader->end = reader->window + held;
	return (ssize_t)held;
}

static void count(struct tally *tally, size_t place)
{
	if (!tally->count)
		tally->first = place;
	tally->count++;
}

void reader_skip(struct reader *reader)
{
	count(&reader->notes->skipped, reader->place);
}

void reader_skip_comment(struct reader *reader)
{
	count(&reader->notes->commented, reader->place);
}

/*
 * The hint deliberately suggests no command for the conversion, because a command that cuts a
 * column out of an unknown layout could produce a wrong table.
 */
int reader_suggest_list(const struct reader *reader, struct srv6_error *err)
{
	if (reader->addresses)
		return srv6_hint(err,
				 "make a plain list, with one address a line and nothing else");
	return srv6_hint(
		err,
		"make a plain list, with each route as ADDRESS/LENGTH on a line of its own, or use an MRT dump");
}

static int normalise_within_limit(struct table *table, struct srv6_error *err)
{
	if (table_normalise(table, err))
		return -1;
	if (table->count > TABLE_MAX_PREFIXES)
		return srv6_bad_input(err, "more than the limit of %d prefixes",
				      TABLE_MAX_PREFIXES);
	return 0;
}

static int add_address(struct table *table, const struct srv6_prefix *prefix,
		       struct srv6_error *err)
{
	if (prefix->len != srv6_family_bits(prefix->addr.family))
		return srv6_bad_input(err, "expected an address, not a prefix");
	if (table->count == SRV6BENCH_MAX_ADDRESSES)
		return srv6_bad_input(err, "more than the limit of %d addresses",
				      SRV6BENCH_MAX_ADDRESSES);
	return table_add(table, prefix, err);
}

int reader_add(struct reader *reader, struct srv6_prefix *prefix, struct srv6_error *err)
{
	struct table *table = reader->table;

	if (reader->addresses)
		return add_address(table, prefix, err);
	if (srv6_prefix_mask(prefix))
		count(&reader->notes->masked, reader->place);
	/*
	 * A BGP dump repeats each prefix for every peer, consecutively, so drop those repeats at
	 * once.
	 */
	if (table->count && !memcmp(prefix, &table->prefixes[table->count - 1], sizeof(*prefix))) {
		table->duplicates++;
		return 0;
	}
	if (table->count == MAX_HELD && normalise_within_limit(table, err))
		return -1;
	return table_add(table, prefix, err);
}

static int read_any(struct reader *reader, struct srv6_error *err)
{
	const ssize_t held = reader_fill(reader, 64, err);
	int ret;

	if (held < 0)
		return -1;
	if (mrt_recognise(reader->next, held)) {
		reader->notes->place = "record";
		ret = mrt_read(reader, err);
	} else if (json_recognise(reader->next, held)) {
		reader->notes->place = "route";
		ret = json_read(reader, err);
	} else {
		reader->notes->place = "line";
		ret = text_read(reader, err);
	}
	if (ret)
		return srv6_context(err, "%s %zu", reader->notes->place, reader->place);
	if (!reader->table->count && reader->notes->commented.count)
		return srv6_bad_input(err, "every prefix follows a '#', which starts a comment");
	if (!reader->table->count)
		return srv6_bad_input(err, "found no %s in the file",
				      reader->addresses ? "address" : "prefix of a unicast route");
	/* A list of addresses is not normalised: it keeps its order and its duplicates. */
	if (reader->addresses)
		return 0;
	return normalise_within_limit(reader->table, err);
}

static void report_notes(const char *path, const struct table *table,
			 const struct table_notes *notes)
{
	const char *place = notes->place;

	if (notes->skipped.count)
		note("%s: skipped %zu %s%s with no unicast route, the first at %s %zu", path,
		     notes->skipped.count, place, notes->skipped.count == 1 ? "" : "s", place,
		     notes->skipped.first);
	if (notes->commented.count)
		note("%s: left out %zu comment%s with a prefix, the first at line %zu", path,
		     notes->commented.count, notes->commented.count == 1 ? "" : "s",
		     notes->commented.first);
	if (notes->masked.count)
		note("%s: cleared host bits in %zu, the first at %s %zu", path, notes->masked.count,
		     place, notes->masked.first);
	if (table->duplicates)
		note("%s: dropped %zu duplicate%s", path, table->duplicates,
		     table->duplicates == 1 ? "" : "s");
}

static int read_path(const char *path, bool addresses, struct table *table,
		     struct table_notes *notes, struct srv6_error *err)
{
	const char *name = streq(path, "-") ? "stdin" : path;
	struct reader *reader = calloc(1, sizeof(*reader));
	int ret;

	*table = (struct table){};
	*notes = (struct table_notes){};
	if (!reader)
		return srv6_no_memory(err);
	reader->table = table;
	reader->notes = notes;
	reader->addresses = addresses;
	reader->next = reader->window;
	reader->end = reader->window;
	ret = unpack_open(&reader->file, path, err);
	if (!ret)
		ret = read_any(reader, err);
	unpack_close(&reader->file);
	free(reader);
	if (ret) {
		table_free(table);
		return srv6_context(err, "%s", name);
	}
	report_notes(name, table, notes);
	return 0;
}

int table_read(const char *path, struct table *table, struct table_notes *notes,
	       struct srv6_error *err)
{
	return read_path(path, false, table, notes, err);
}

int table_read_addresses(const char *path, struct table *table, struct srv6_error *err)
{
	struct table_notes notes;

	return read_path(path, true, table, &notes, err);
}
