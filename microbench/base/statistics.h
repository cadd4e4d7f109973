/* SPDX-License-Identifier: GPL-2.0-only */
/* Statistics beyond those of one series of samples. */
#ifndef MICROBENCH_BASE_STATISTICS_H
#define MICROBENCH_BASE_STATISTICS_H

#include <stddef.h>

/* These three sort the values. */
double median(double *values, size_t count);
/* The value that has this share of the others below it. */
double quantile(double *values, size_t count, double share);
/* The mean of the middle half: like a median it ignores outliers, but it is finer than the clock's step. */
double interquartile_mean(double *values, size_t count);

double mean(const double *values, size_t count);
/* Of a sample of at least two. */
double deviation(const double *values, size_t count);

/* A mean, and the half-width of its 95% confidence interval. */
struct estimate {
	double mean, margin;
};

/* By Student's t, from at least two independent values. */
struct estimate estimate_mean(const double *values, size_t count);
/* By Tukey and McLaughlin's t for a trimmed mean. It needs two values, and overwrites them. */
struct estimate estimate_interquartile_mean(double *values, size_t count);
/* Of b's mean less a's, by Welch's t. */
struct estimate estimate_difference(const double *a, size_t na, const double *b, size_t nb);

#endif
