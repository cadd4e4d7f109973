// SPDX-License-Identifier: GPL-2.0-only
/*
 * Percentiles and histograms of samples. This file is compiled into both the module and srv6bench,
 * so that the two print the same figures. That is why it uses no floating point and allocates no
 * memory.
 */
#ifdef __KERNEL__
#include <linux/kernel.h>
#include <linux/math64.h>
#include <linux/sched.h>
#include <linux/string.h>
#else
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#define cond_resched() ((void)0)
#define div_u64(dividend, divisor) ((dividend) / (divisor))
#endif

#include <srv6bench/stats.h>

#define DIGIT_BITS 7
#define RADIX (1U << DIGIT_BITS)
#define BAR_COLUMNS 50
#define STEPS_THAT_EVEN_OUT 10

/*
 * Returns a sample's value. Scanning ten million samples could stall a CPU, so in the kernel this
 * reschedules now and then.
 */
static uint32_t value_at(const uint32_t *samples, uint32_t index)
{
	if (index % 0x10000 == 0)
		cond_resched();
	return sample_value(samples[index]);
}

static uint32_t distance(uint32_t a, uint32_t b)
{
	return a > b ? a - b : b - a;
}

/*
 * Returns a nearest-rank percentile of the samples' distances from `origin`. `permille` selects the
 * percentile, so 500 gives the median. The caller guarantees that the result is at most `bound`.
 *
 * This is a radix selection, which finds the result one digit at a time, starting with the highest.
 * Each pass looks only at the distances that start with the digits found so far, and counts how
 * often each next digit occurs. Unlike sorting, this takes linear time, needs no extra memory, and
 * leaves the samples in order.
 */
static uint32_t select_distance(const uint32_t *samples, uint32_t count, uint32_t origin,
				uint32_t bound, uint32_t permille)
{
	uint32_t rank = div_u64((uint64_t)count * permille + 999, 1000);
	uint32_t found = 0;
	int shift = 0;

	while (bound >> shift >= RADIX)
		shift += DIGIT_BITS;
	for (; shift >= 0; shift -= DIGIT_BITS) {
		uint32_t counts[RADIX] = {};
		uint32_t digit;

		for (uint32_t i = 0; i < count; i++) {
			const uint32_t leading = distance(value_at(samples, i), origin) >> shift;

			if (leading / RADIX == found)
				counts[leading % RADIX]++;
		}
		for (digit = 0; rank > counts[digit]; digit++)
			rank -= counts[digit];
		found = found * RADIX + digit;
	}
	return found;
}

uint32_t stats_median(const uint32_t *samples, uint32_t count)
{
	return select_distance(samples, count, 0, SRV6BENCH_SAMPLE_MAX, 500);
}

static void summarise(const uint32_t *samples, uint32_t count, struct stats_summary *s)
{
	uint64_t sum = 0;

	*s = (struct stats_summary){ .count = count, .min = SRV6BENCH_SAMPLE_MAX };
	for (uint32_t i = 0; i < count; i++) {
		const uint32_t value = value_at(samples, i);

		sum += value;
		if (value < s->min)
			s->min = value;
		if (value > s->max)
			s->max = value;
	}
	s->average = div_u64(sum + count / 2, count ?: 1);
	/* Each percentile is an upper bound for the next lower one, which saves passes. */
	s->p999 = select_distance(samples, count, 0, s->max, 999);
	s->p99 = select_distance(samples, count, 0, s->p999, 990);
	s->p95 = select_distance(samples, count, 0, s->p99, 950);
	s->p90 = select_distance(samples, count, 0, s->p95, 900);
	s->p50 = select_distance(samples, count, 0, s->p90, 500);
	s->mad = select_distance(samples, count, s->p50, s->p50, 500);
}

/*
 * Returns the smallest round row width (1, 2, 2.5, 4 or 5 times a power of ten) with which
 * STATS_MAX_ROWS rows cover the range from `low` to `high`.
 */
static uint32_t round_width(uint32_t low, uint32_t high)
{
	static const uint8_t tenths[] = { 10, 20, 25, 40, 50 };

	for (uint32_t scale = 1;; scale *= 10) {
		for (size_t i = 0; i < sizeof(tenths); i++) {
			const uint32_t width = div_u64((uint64_t)scale * tenths[i], 10);

			if (high / width - low / width < STATS_MAX_ROWS)
				return width;
		}
	}
}

/*
 * Returns the width of the histogram's rows. Narrow rows are made a multiple of the clock's step.
 * Otherwise some rows would cover one step and others two, and their counts would zigzag.
 */
static uint32_t row_width(uint32_t low, uint32_t high, uint32_t step)
{
	uint32_t width = round_width(low, high);

	if (step <= 1 || width >= STEPS_THAT_EVEN_OUT * step)
		return width;
	for (width = step; high / width - low / width >= STATS_MAX_ROWS; width += step)
		;
	return width;
}

void stats_compute(const uint32_t *samples, uint32_t count, uint32_t step, struct stats *stats)
{
	const struct stats_summary *s = &stats->summary;
	struct stats_histogram *h = &stats->histogram;

	summarise(samples, count, &stats->summary);
	*h = (struct stats_histogram){ .width = row_width(s->min, s->p95, step) };
	h->start = s->min - s->min % h->width;
	h->rows = (s->p95 - h->start) / h->width + 1;
	for (uint32_t i = 0; i < count; i++) {
		const uint32_t row = (value_at(samples, i) - h->start) / h->width;

		if (row < h->rows)
			h->counts[row]++;
		else
			h->tail++;
	}
}

__attribute__((format(printf, 2, 3))) static void append(char *text, const char *format, ...)
{
	const size_t used = strlen(text);
	va_list args;

	va_start(args, format);
	vsnprintf(text + used, STATS_TEXT_SIZE - used, format, args);
	va_end(args);
}

static uint32_t columns(uint32_t part, uint32_t whole)
{
	return div_u64((uint64_t)part * BAR_COLUMNS + whole / 2, whole);
}

/*
 * Appends a row's bar and count. The bar is dark for the row's own share of the samples, and light
 * from there up to the cumulative share.
 */
static void append_bar(char *text, uint32_t count, uint32_t cumulative, uint32_t total)
{
	const uint32_t dark = columns(count, total);
	const uint32_t light = columns(cumulative, total);

	append(text, " │");
	for (uint32_t column = 0; column < BAR_COLUMNS; column++) {
		if (column < dark)
			append(text, "▒");
		else if (column < light)
			append(text, "░");
		else
			append(text, " ");
	}
	append(text, " %8u\n", count);
}

void stats_format(const struct stats *stats, const char *unit, char text[STATS_TEXT_SIZE])
{
	const struct stats_summary *s = &stats->summary;
	const struct stats_histogram *h = &stats->histogram;
	uint32_t cumulative = 0;
	char label[16];

	text[0] = '\0';
	append(text,
	       "min=%u max=%u count=%u average=%u 99.9th=%u 99th=%u 95th=%u 90th=%u 50th=%u mad=%u unit=%s\n",
	       s->min, s->max, s->count, s->average, s->p999, s->p99, s->p95, s->p90, s->p50,
	       s->mad, unit);
	append(text, "%12s │%*s┊%*s %8s\n", "value", BAR_COLUMNS / 2 - 1, "", BAR_COLUMNS / 2, "",
	       "count");
	for (uint32_t row = 0; row < h->rows; row++) {
		cumulative += h->counts[row];
		append(text, "%12u", h->start + row * h->width);
		append_bar(text, h->counts[row], cumulative, s->count);
	}
	snprintf(label, sizeof(label), ">=%u", h->start + h->rows * h->width);
	append(text, "%12s", label);
	append_bar(text, h->tail, s->count, s->count);
	append(text, "%14s▒ the row's samples   ░ with those above it   ┊ half of all\n", "");
}
