/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Averages and confidence intervals of floating-point values, such as the figures of several runs.
 * The percentiles of raw samples are in <srv6bench/stats.h>.
 */
#ifndef MICROBENCH_BASE_STATISTICS_H
#define MICROBENCH_BASE_STATISTICS_H

#include <stddef.h>

/* median(), quantile() and interquartile_mean() sort the values in place. */
double median(double *values, size_t count);
/* Returns the value below which this fraction (0 to 1) of the other values lie. */
double quantile(double *values, size_t count, double share);
/*
 * Returns the mean of the middle half of the values. Like a median it ignores outliers, but it can
 * resolve differences that are smaller than one step of the clock.
 */
double interquartile_mean(double *values, size_t count);

double mean(const double *values, size_t count);
/* Returns the sample standard deviation. It needs at least two values. */
double deviation(const double *values, size_t count);

/* A mean, and the half-width of its 95% confidence interval. */
struct estimate {
	double mean, margin;
};

/* Estimates the mean with Student's t. It needs at least two independent values. */
struct estimate estimate_mean(const double *values, size_t count);
/*
 * Estimates the interquartile mean with Tukey and McLaughlin's t for a trimmed mean. It needs at
 * least two values, and overwrites the array.
 */
struct estimate estimate_interquartile_mean(double *values, size_t count);
/* Estimates the mean of b minus the mean of a, with Welch's t. */
struct estimate estimate_difference(const double *a, size_t na, const double *b, size_t nb);

#endif
