/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Percentiles and histograms of samples, in integer arithmetic. The kernel module and the srv6bench
 * program share this code.
 */
#ifndef SRV6BENCH_STATS_H
#define SRV6BENCH_STATS_H

#include <srv6bench/abi.h>

#define STATS_MAX_ROWS 18
/* The buffer size for stats_format(). Each bar of its histogram is 50 characters of 3 bytes. */
#define STATS_TEXT_SIZE 4608

/* Percentiles use the nearest-rank method, so each is the value of an actual sample. */
struct stats_summary {
	uint32_t count, min, max, average;
	uint32_t p50, p90, p95, p99, p999;
	uint32_t mad; /* median absolute deviation from p50 */
};

/*
 * counts[i] is the number of samples from start + i * width up to the start of the next row. `tail`
 * is the number of samples beyond the last row.
 */
struct stats_histogram {
	uint32_t start, width, rows, tail;
	uint32_t counts[STATS_MAX_ROWS];
};

struct stats {
	struct stats_summary summary;
	struct stats_histogram histogram;
};

/*
 * Neither of the next two functions reorders the samples or allocates memory. `count` must be at
 * least 1.
 */
uint32_t stats_median(const uint32_t *samples, uint32_t count);
/* `step` is the resolution of the samples. No row of the histogram is made narrower than that. */
void stats_compute(const uint32_t *samples, uint32_t count, uint32_t step, struct stats *stats);

/* Writes the summary line, the histogram and the histogram's legend to `text`. */
void stats_format(const struct stats *stats, const char *unit, char text[STATS_TEXT_SIZE]);

#endif
