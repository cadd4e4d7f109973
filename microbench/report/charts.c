// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "measure/throughput/rates.h"
#include "report/charts.h"
#include "result/fields.h"
#include "result/result.h"

#define MOST_MARKS 40

static double row_start(const struct stats_histogram *histogram, uint32_t row)
{
	return histogram->start + (double)row * histogram->width;
}

/* In percent, for rows of `width`: series with rows of different widths then have equal areas. */
static double row_share(const struct stats *stats, uint32_t row, double width)
{
	return 100.0 * stats->histogram.counts[row] / stats->summary.count * width /
	       stats->histogram.width;
}

static void draw_histogram(struct plot *plot, unsigned int series, const struct stats *stats,
			   double width)
{
	const struct stats_histogram *histogram = &stats->histogram;
	struct xy curve[STATS_MAX_ROWS + 1] = { { histogram->start } };

	for (uint32_t row = 0; row < histogram->rows; row++) {
		plot_bar(plot, series, row_start(histogram, row), row_start(histogram, row + 1),
			 row_share(stats, row, width));
		curve[row + 1] = (struct xy){ row_start(histogram, row + 1),
					      curve[row].y + plot->y.high * histogram->counts[row] /
								     stats->summary.count };
	}
	plot_line(plot, series, curve, histogram->rows + 1, false);
}

void chart_histograms(struct picture *picture, const json_t *series, const char *title,
		      const char *subtitle, const char *unit)
{
	const size_t count = MIN(json_array_size(series), PLOT_COLOURS);
	char label[96], legend[1024];
	struct plot plot = { picture, { unit, INFINITY }, { label } };
	struct stats stats[PLOT_COLOURS];
	struct srv6_error unused;
	double width = INFINITY, margin;

	for (size_t i = 0; i < count; i++) {
		const struct stats_histogram *histogram = &stats[i].histogram;

		result_stats_from_json(json_object_get(json_array_get(series, i), "figures"),
				       &stats[i], &unused);
		width = fmin(width, histogram->width);
		plot.x.low = fmin(plot.x.low, histogram->start);
		plot.x.high = fmax(plot.x.high, row_start(histogram, histogram->rows));
	}
	for (size_t i = 0; i < count; i++)
		for (uint32_t row = 0; row < stats[i].histogram.rows; row++)
			plot.y.high = fmax(plot.y.high, row_share(&stats[i], row, width));
	margin = fmax((plot.x.high - plot.x.low) / 30, 2);
	plot.x.low = fmax(plot.x.low - margin, 0);
	plot.x.high += margin;

	snprintf(label, sizeof(label), "bars: %% of samples in a width of %g", width);
	plot_begin(&plot, title, subtitle);
	plot_percent_axis(&plot, "line: cumulative % of samples");
	for (size_t i = 0; i < count; i++) {
		const char *name = field_text(json_array_get(series, i), "label");

		draw_histogram(&plot, i, &stats[i], width);
		snprintf(legend, sizeof(legend),
			 "%.800s%smedian %u; %.1f%% lie beyond the last bar", name,
			 *name ? ": " : "", stats[i].summary.p50,
			 100.0 * stats[i].histogram.tail / stats[i].summary.count);
		plot_legend(&plot, i, legend);
	}
}

static const json_t *results_at(const json_t *points, size_t index)
{
	return json_object_get(json_object_get(json_array_get(points, index), "result"), "results");
}

static void draw_rate(const struct plot *plot, unsigned int series, double from, double width,
		      const json_t *result, const struct rate_name *rate)
{
	const json_t *interval = json_object_get(json_object_get(result, rate->key), "interval");
	struct xy ends[2];

	plot_bar(plot, series, from, from + width, field_number(result, rate->mean_key) / 1000);
	for (size_t i = 0; i < 2; i++)
		ends[i] = (struct xy){
			from + width / 2,
			fmin(fmax(json_number_value(json_array_get(interval, i)) / 1000, 0),
			     plot->y.high)
		};
	if (json_is_array(interval))
		plot_line(plot, series, ends, 2, false);
}

void chart_rates(struct picture *picture, const json_t *points, const char *subtitle,
		 const char *unit)
{
	const size_t sides = json_array_size(points),
		     count = MIN(json_array_size(results_at(points, 0)), MAX_SCENARIOS);
	const double width = 0.8 / (double)(NRATES * sides);
	const char *names[MAX_SCENARIOS];
	char label[64], legend[256];
	struct plot plot = { picture,
			     { "scenario", -0.5, (double)count - 0.5, .names = names },
			     { label } };

	snprintf(label, sizeof(label), "thousands of %.20s", unit);
	for (size_t i = 0; i < count; i++) {
		names[i] = field_text(json_array_get(results_at(points, 0), i), "scenario");
		for (size_t series = 0; series < NRATES * sides; series++)
			plot.y.high =
				fmax(plot.y.high,
				     field_number(field_find(results_at(points, series % sides),
							     "scenario", names[i]),
						  rate_names[series / sides].mean_key) /
					     950);
	}
	plot_begin(&plot, "Throughput, with 95% intervals", subtitle);

	for (size_t series = 0; series < NRATES * sides; series++) {
		const struct rate_name *rate = &rate_names[series / sides];
		bool bound = false;

		for (size_t i = 0; i < count; i++) {
			const json_t *result = field_find(results_at(points, series % sides),
							  "scenario", names[i]);

			draw_rate(&plot, series, (double)i - 0.4 + (double)series * width, width,
				  result, rate);
			bound |= json_is_true(json_object_get(json_object_get(result, rate->key),
							      "generator_bound"));
		}
		snprintf(legend, sizeof(legend), "%s %.100s%s", rate->title,
			 field_text(json_array_get(points, series % sides), "label"),
			 bound ? " (in places the generator's limit)" : "");
		plot_legend(&plot, series, legend);
	}
}

static int by_x(const void *a, const void *b)
{
	const double x = ((const struct xy *)a)->x, y = ((const struct xy *)b)->x;

	return (x > y) - (x < y);
}

static struct xy point_of(const json_t *pair, const char *percentile)
{
	return (struct xy){ json_number_value(json_array_get(pair, 0)),
			    field_number(json_array_get(pair, 1), percentile) };
}

static int draw_line(const struct plot *plot, unsigned int series, const json_t *pairs,
		     struct srv6_error *err)
{
	const size_t count = json_array_size(pairs);
	struct xy *medians = calloc(2 * count, sizeof(*medians)), *highs;

	if (!medians)
		return srv6_no_memory(err);
	highs = medians + count;
	for (size_t i = 0; i < count; i++) {
		medians[i] = point_of(json_array_get(pairs, i), "p50");
		highs[i] = point_of(json_array_get(pairs, i), "p90");
	}
	qsort(medians, count, sizeof(*medians), by_x);
	qsort(highs, count, sizeof(*highs), by_x);
	plot_band(plot, series, medians, highs, count);
	plot_line(plot, series, medians, count, count <= MOST_MARKS);
	free(medians);
	return 0;
}

int chart_lines(struct picture *picture, json_t *lines, struct axis x, const char *subtitle,
		const char *unit, struct srv6_error *err)
{
	struct axis y = { unit }, bounds = { x.label, INFINITY };
	struct plot plot = {};
	const json_t *pair;
	unsigned int series = 0;
	const char *name;
	json_t *pairs;
	size_t i;

	json_object_foreach(lines, name, pairs) {
		json_array_foreach(pairs, i, pair) {
			const struct xy point = point_of(pair, "p90");

			bounds.low = fmin(bounds.low, point.x);
			bounds.high = fmax(bounds.high, point.x);
			y.high = fmax(y.high, point.y);
		}
	}
	bounds.logarithmic = bounds.low > 0 && bounds.high >= 100 * bounds.low;

	json_object_foreach(lines, name, pairs) {
		if (series % PLOT_COLOURS == 0) {
			plot = (struct plot){ picture, x.names ? x : bounds, y };
			plot_begin(&plot, "Median, with a band up to the 90th percentile",
				   subtitle);
		}
		if (draw_line(&plot, series, pairs, err))
			return -1;
		plot_legend(&plot, series++, name);
	}
	return 0;
}
