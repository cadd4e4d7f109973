// SPDX-License-Identifier: GPL-2.0-only
/* Unit tests of averages and confidence intervals, against t tables and hand calculations. */
#include "base/statistics.h"
#include "unit.h"

static void intervals_follow_the_t_table(void **state)
{
	static const struct {
		size_t count;
		double t;
	} rows[] = { { 2, 12.706 }, { 4, 3.182 }, { 10, 2.262 }, { 100, 1.984 } };
	double values[100];

	for (size_t i = 0; i < ARRAY_SIZE(values); i++)
		values[i] = i % 2 ? 6 : 4;
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		const struct estimate estimate = estimate_mean(values, rows[i].count);

		assert_near(estimate.mean, 5, 1e-9);
		assert_near(estimate.margin * sqrt((double)rows[i].count - 1), rows[i].t, 0.002);
	}
}

/*
 * The winsorised values are 3 3 3 4 5 6 6 6, and their squared deviations from the mean sum to 14.
 * Student's t for 3 degrees of freedom is 3.182.
 */
static void an_interquartile_mean_has_an_interval_that_ignores_outliers(void **state)
{
	double values[] = { 900, 2, 3, 4, 5, 6, 7, -50 };
	const struct estimate estimate = estimate_interquartile_mean(values, ARRAY_SIZE(values));

	assert_near(estimate.mean, 4.5, 1e-9);
	assert_near(estimate.margin / sqrt(14.0 / 12), 3.182, 0.003);
}

/*
 * The variances of the two means are 1/3 and 5/3. Welch's formula then gives 4.075 degrees of
 * freedom, for which Student's t is 2.756.
 */
static void a_difference_has_welchs_interval(void **state)
{
	const double a[] = { 1, 2, 3 }, b[] = { 10, 12, 14, 16 };
	const struct estimate estimate = estimate_difference(a, ARRAY_SIZE(a), b, ARRAY_SIZE(b));

	assert_near(estimate.mean, 11, 1e-9);
	assert_near(estimate.margin / sqrt(2), 2.756, 0.003);
}

static void equal_values_have_no_margin(void **state)
{
	const double values[] = { 0.1, 0.1, 0.1 };
	const struct estimate estimate = estimate_difference(values, 3, values, 2);

	assert_true(estimate.mean == 0 && estimate.margin == 0);
}

static void interquartile_mean_ignores_the_outer_quarters(void **state)
{
	double values[] = { 1e9, 26, 52, 26, 0, 26, 26, 78 };

	assert_near(interquartile_mean(values, ARRAY_SIZE(values)), 32.5, 1e-9);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(intervals_follow_the_t_table),
		cmocka_unit_test(an_interquartile_mean_has_an_interval_that_ignores_outliers),
		cmocka_unit_test(a_difference_has_welchs_interval),
		cmocka_unit_test(equal_values_have_no_margin),
		cmocka_unit_test(interquartile_mean_ignores_the_outer_quarters),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
