// SPDX-License-Identifier: GPL-2.0-only
/* Unit tests of generating routing tables, and of drawing addresses to look up from a table. */
#include "table/draw.h"
#include "table/generate.h"
#include "unit.h"

static struct srv6_error err;

static void generated_tables_have_the_size_asked_for(void **state)
{
	for (size_t count = 1; count <= 100000; count *= 10) {
		struct table v4, v6;

		assert_int_equal(table_generate(SHAPE_VIEW, AF_INET, count, 1, &v4, &err), 0);
		assert_int_equal(table_generate(SHAPE_VIEW_2017, AF_INET6, count, 1, &v6, &err), 0);
		assert_int_equal(v4.count, count);
		assert_int_equal(v6.count, count);
		for (size_t i = 1; i < count; i++)
			assert_true(memcmp(&v6.prefixes[i - 1], &v6.prefixes[i],
					   sizeof(v6.prefixes[i])) < 0);
		table_free(&v4);
		table_free(&v6);
	}
}

static void a_small_table_gives_each_address_once(void **state)
{
	struct table table = {};
	struct srv6_prefix prefix;
	unsigned int seen = 0;
	struct draw draw;

	assert_int_equal(srv6_prefix_parse("10.1.2.0/28", AF_INET, &prefix, &err), 0);
	assert_int_equal(table_add(&table, &prefix, &err), 0);
	assert_int_equal(draw_addresses(&table, &(struct draw_request){ PATTERN_PREFIX, 1000, 1 },
					&draw, &err),
			 0);
	assert_int_equal(draw.count, 16);
	for (size_t i = 0; i < draw.count; i++) {
		assert_memory_equal(draw.addresses + 4 * i, prefix.addr.bytes, 3);
		seen |= 1U << draw.addresses[4 * i + 3];
	}
	assert_int_equal(seen, 0xffff);
	draw_free(&draw);
	table_free(&table);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(generated_tables_have_the_size_asked_for),
		cmocka_unit_test(a_small_table_gives_each_address_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
