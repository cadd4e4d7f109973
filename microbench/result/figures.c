// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "base/statistics.h"
#include "result/fields.h"
#include "result/figures.h"
#include "result/result.h"

static bool is_of(enum part part, uint32_t sample)
{
	return part == PART_ALL || (part == PART_MISSES) == !!(sample & SRV6BENCH_SAMPLE_MISS);
}

/* Not the median, which could move only by whole steps of the clock. */
double figures_centre(const struct side *side, const struct series *series, enum part part,
		      size_t round)
{
	const uint32_t *samples = series->samples + round / side->rounds * series->count;
	const uint32_t own = round % side->rounds,
		       start = own ? round_end(side, series, own - 1) : 0,
		       end = round_end(side, series, own);
	double *values = calloc(end - start + 1, sizeof(*values)), centre;
	size_t count = 0;

	for (uint32_t i = start; values && i < end; i++)
		if (is_of(part, samples[i]))
			values[count++] = sample_value(samples[i]);
	centre = count ? midmean(values, count) : NAN;
	free(values);
	return centre;
}

static json_t *round_centres(const struct side *side, const struct series *series, enum part part,
			     size_t run)
{
	json_t *centres = json_array();

	/* json_real() makes nothing of a NAN. Both sides have the same addresses, and so the same gaps. */
	for (size_t round = 0; round < side->rounds; round++)
		json_array_append_new(centres,
				      json_real(figures_centre(side, series, part,
							       run * side->rounds + round)));
	return centres;
}

static json_t *summarise(const uint32_t *samples, uint32_t count, double khz)
{
	struct stats stats;
	json_t *figures;

	stats_compute(samples, count, &stats);
	figures = result_stats_to_json(&stats);
	if (khz > 0)
		json_object_update_new(figures, json_pack("{sf sf sf}", "p50_ns",
							  stats.summary.p50 * 1e6 / khz, "p90_ns",
							  stats.summary.p90 * 1e6 / khz, "p99_ns",
							  stats.summary.p99 * 1e6 / khz));
	return figures;
}

json_t *figures_of(const struct plan *plan, const struct side *side, const struct series *series,
		   enum part part)
{
	uint32_t *kept = calloc((size_t)plan->options.runs * series->count, sizeof(*kept)),
		 count = 0;
	json_t *runs = json_array(), *rounds = side->pairing ? json_array() : NULL, *figures = NULL;

	for (size_t run = 0; kept && run < plan->options.runs; run++) {
		const uint32_t *samples = series->samples + run * series->count, start = count;

		for (uint32_t i = 0; i < series->count; i++)
			if (is_of(part, samples[i]))
				kept[count++] = samples[i];
		if (count == start)
			continue;
		json_array_append_new(runs,
				      json_integer(stats_median(kept + start, count - start)));
		if (rounds)
			json_array_append_new(rounds, round_centres(side, series, part, run));
	}
	if (count) {
		figures = summarise(kept, count, field_number(series->trial.details, "khz"));
		json_object_set(figures, "runs", runs);
		json_object_set(figures, "rounds", rounds);
	}
	json_decref(runs);
	json_decref(rounds);
	free(kept);
	return figures;
}
