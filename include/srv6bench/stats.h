/* SPDX-License-Identifier: GPL-2.0-only */
/* Percentiles and histograms, in integers, the same in the module and in its front end. */
#ifndef SRV6BENCH_STATS_H
#define SRV6BENCH_STATS_H

#include <srv6bench/abi.h>

#define STATS_MAX_ROWS 18
/* Enough for stats_format(), whose bars are 50 characters of 3 bytes each. */
#define STATS_TEXT_SIZE 4608

/* Percentiles are by nearest rank, so each is a sample that was taken. */
struct stats_summary {
	uint32_t count, min, max, average;
	uint32_t p50, p90, p95, p99, p999;
	uint32_t mad; /* median absolute deviation from p50 */
};

/* Row i counts the samples from start + i * width up to the next row; tail counts the rest. */
struct stats_histogram {
	uint32_t start, width, rows, tail;
	uint32_t counts[STATS_MAX_ROWS];
};

struct stats {
	struct stats_summary summary;
	struct stats_histogram histogram;
};

/* None of these moves the samples or allocates. count must be at least 1. */
uint32_t stats_median(const uint32_t *samples, uint32_t count);
/* `step` is the smallest difference that the samples resolve. No row is narrower. */
void stats_compute(const uint32_t *samples, uint32_t count, uint32_t step, struct stats *stats);

/* The summary line, then the histogram and its legend. */
void stats_format(const struct stats *stats, const char *unit, char text[STATS_TEXT_SIZE]);

#endif
