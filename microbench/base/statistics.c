// SPDX-License-Identifier: GPL-2.0-only
/* Averages and confidence intervals, in floating point. kmod/stats.c has the percentiles. */
#include <math.h>
#include <stdlib.h>

#include "base/statistics.h"

static int compare(const void *a, const void *b)
{
	const double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

double median(double *values, size_t count)
{
	qsort(values, count, sizeof(*values), compare);
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double quantile(double *values, size_t count, double share)
{
	qsort(values, count, sizeof(*values), compare);
	return values[(size_t)(share * (double)(count - 1))];
}

double mean(const double *values, size_t count)
{
	double sum = 0;

	/*
	 * Sum the differences from the first value, so that the mean of equal values has no
	 * rounding error.
	 */
	for (size_t i = 1; i < count; i++)
		sum += values[i] - values[0];
	return values[0] + sum / (double)count;
}

double interquartile_mean(double *values, size_t count)
{
	qsort(values, count, sizeof(*values), compare);
	return mean(values + count / 4, count - 2 * (count / 4));
}

double deviation(const double *values, size_t count)
{
	const double average = mean(values, count);
	double squares = 0;

	for (size_t i = 0; i < count; i++)
		squares += (values[i] - average) * (values[i] - average);
	return sqrt(squares / (double)(count - 1));
}

static double variance_of_mean(const double *values, size_t count)
{
	return pow(deviation(values, count), 2) / (double)count;
}

/*
 * Returns the 97.5th percentile of Student's t distribution. It integrates the density and uses no
 * table, because the degrees of freedom may be fractional.
 */
static double student(double degrees)
{
	const double scale = exp(lgamma((degrees + 1) / 2) - lgamma(degrees / 2)) /
			     sqrt(degrees * M_PI);
	const double step = 0.0005;
	double t = 0, mass = 0;

	while (mass < 0.475) {
		mass += step * scale * pow(1 + pow(t + step / 2, 2) / degrees, -(degrees + 1) / 2);
		t += step;
	}
	return t;
}

struct estimate estimate_mean(const double *values, size_t count)
{
	return (struct estimate){ mean(values, count),
				  student((double)count - 1) *
					  sqrt(variance_of_mean(values, count)) };
}

struct estimate estimate_interquartile_mean(double *values, size_t count)
{
	const size_t quarter = count / 4;
	const double kept = (double)(count - 2 * quarter);
	const double middle = interquartile_mean(values, count);
	double squares;

	/* Winsorise: replace each value in the outer quarters by the nearest value that is kept. */
	for (size_t i = 0; i < quarter; i++) {
		values[i] = values[quarter];
		values[count - 1 - i] = values[count - 1 - quarter];
	}
	squares = pow(deviation(values, count), 2) * (double)(count - 1);
	return (struct estimate){ middle, student(kept - 1) * sqrt(squares / (kept * (kept - 1))) };
}

struct estimate estimate_difference(const double *a, size_t na, const double *b, size_t nb)
{
	const double va = variance_of_mean(a, na), vb = variance_of_mean(b, nb);
	struct estimate estimate = { mean(b, nb) - mean(a, na) };
	double degrees;

	if (va + vb == 0)
		return estimate;
	/* The Welch-Satterthwaite equation. */
	degrees = pow(va + vb, 2) / (va * va / ((double)na - 1) + vb * vb / ((double)nb - 1));
	estimate.margin = student(degrees) * sqrt(va + vb);
	return estimate;
}
