// SPDX-License-Identifier: GPL-2.0-only
/* Fuzzes the readers of routing tables (text, JSON and MRT), and of lists of addresses. */
#include "fuzz.h"
#include "table/read.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *path = fuzz_file(data, size);
	struct srv6_error err = {};
	struct table_notes notes;
	struct table table = {};

	require(table_read(path, &table, &notes, &err) ? *err.text : table.count > 0);
	for (size_t i = 0; !*err.text && i < table.count; i++)
		require(table.prefixes[i].len <=
			(table.prefixes[i].addr.family == AF_INET ? 32 : 128));
	table_free(&table);
	table_read_addresses(path, &table, &err);
	table_free(&table);
	return 0;
}
