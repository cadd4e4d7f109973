// SPDX-License-Identifier: GPL-2.0-only
/*
 * Draws histograms, bar charts and line charts. Each chart first computes the range of its axes
 * from all its data, and then draws the data.
 */
#include <sys/param.h>

#include "report/charts.h"

#define MAX_MARKED_POINTS 40
#define BARS_WIDTH 0.8 /* the total width of a scenario's bars; scenarios are 1 apart */
#define BARS_HEIGHT 0.95 /* the largest fraction of the y axis that a bar may take */

static double row_start(const struct stats_histogram *histogram, uint32_t row)
{
	return histogram->start + (double)row * histogram->width;
}

/*
 * Returns the percentage of the samples in one row of a histogram, scaled to a row of the given
 * width. Histograms whose rows have different widths then have equal areas.
 */
static double row_share(const struct stats *stats, uint32_t row, double width)
{
	return 100.0 * stats->histogram.counts[row] / stats->summary.count * width /
	       stats->histogram.width;
}

static void draw_histogram(struct plot *plot, unsigned int series, const struct histogram *shown,
			   double width)
{
	const struct stats *stats = shown->stats;
	const struct stats_histogram *histogram = &stats->histogram;
	const double tail_percent = 100.0 * histogram->tail / stats->summary.count;
	struct xy curve[STATS_MAX_ROWS + 1] = { { histogram->start } };

	for (uint32_t row = 0; row < histogram->rows; row++) {
		const double end = row_start(histogram, row + 1);
		/* Scale the cumulative curve so that 100% is at the top of the plot. */
		const double rise = plot->y.high * histogram->counts[row] / stats->summary.count;

		plot_bar(plot, series, row_start(histogram, row), end,
			 row_share(stats, row, width));
		curve[row + 1] = (struct xy){ end, curve[row].y + rise };
	}
	plot_line(plot, series, curve, histogram->rows + 1, false);
	plot_legend(plot, series,
		    pool_printf("%s%smedian %u; %.1f%% lie beyond the last bar", shown->label,
				*shown->label ? ": " : "", stats->summary.p50, tail_percent));
}

void chart_histograms(struct canvas *canvas, const struct histograms *histograms, const char *title)
{
	struct plot plot = { &canvas->picture, .x = { canvas->unit->name, .low = INFINITY } };
	double width = INFINITY, margin;

	list_for_each(shown, histograms) {
		const struct stats_histogram *histogram = &shown->stats->histogram;

		width = fmin(width, histogram->width);
		plot.x.low = fmin(plot.x.low, histogram->start);
		plot.x.high = fmax(plot.x.high, row_start(histogram, histogram->rows));
	}
	list_for_each(shown, histograms)
		for (uint32_t row = 0; row < shown->stats->histogram.rows; row++)
			plot.y.high = fmax(plot.y.high, row_share(shown->stats, row, width));
	margin = fmax((plot.x.high - plot.x.low) / 30, 2);
	plot.x.low = fmax(plot.x.low - margin, 0);
	plot.x.high += margin;
	plot.y.label = pool_printf("bars: %% of samples in a width of %g", width);

	plot_begin(&plot, title, canvas->subtitle);
	plot_percent_axis(&plot, "line: cumulative % of samples");
	for (size_t i = 0; i < histograms->count; i++)
		draw_histogram(&plot, i, &histograms->items[i], width);
}

/* Returns a scenario's rate of the given type, or NULL if the layer has no value for it. */
static const struct metric *find_rate(const struct layer *layer, const char *scenario,
				      const struct metric_type *type)
{
	const struct result *result = result_set_find(layer->set, scenario);
	const struct metric *rate = result ? result_metric(result, type) : NULL;

	return rate && is_known(rate->value) ? rate : NULL;
}

static double within_axis(const struct plot *plot, double pps)
{
	return fmin(fmax(pps / 1000, 0), plot->y.high);
}

static void draw_rate(const struct plot *plot, unsigned int series, double from, double width,
		      const struct metric *rate)
{
	const double middle = from + width / 2;
	const struct xy ends[] = { { middle, within_axis(plot, rate->interval.low) },
				   { middle, within_axis(plot, rate->interval.high) } };

	plot_bar(plot, series, from, from + width, rate->value / 1000);
	if (is_known(rate->interval.low))
		plot_line(plot, series, ends, ARRAY_SIZE(ends), false);
}

/* Draws the bars for one type of rate of one layer. That is one bar in each scenario's group. */
static void draw_rate_series(struct plot *plot, unsigned int series, double width,
			     const struct texts *scenarios, const struct layer *layer,
			     const struct metric_type *type)
{
	bool generator_bound = false;

	for (size_t i = 0; i < scenarios->count; i++) {
		const struct metric *rate = find_rate(layer, scenarios->items[i], type);

		if (!rate)
			continue;
		draw_rate(plot, series, (double)i - BARS_WIDTH / 2 + series * width, width, rate);
		generator_bound |= rate->generator_bound;
	}
	plot_legend(plot, series,
		    pool_printf("%s %s%s", type->name, layer->label,
				generator_bound ? " (in places the generator's limit)" : ""));
}

static double highest_rate(const struct layers *layers)
{
	double highest = 0;

	/* An absent rate is NAN, which fmax() ignores. */
	list_for_each(layer, layers)
		list_for_each(result, &layer->set->results)
			list_for_each(rate, &result->metrics)
				highest = fmax(highest, rate->value);
	return highest;
}

void chart_rates(struct canvas *canvas, const struct layers *layers)
{
	const struct result_set *first = layers->items[0].set;
	const struct result_kind *kind = result_set_first(first)->kind;
	const double width = BARS_WIDTH / (double)(kind->nmetrics * layers->count);
	struct plot plot = { &canvas->picture };
	struct texts scenarios = {};
	unsigned int series = 0;

	list_for_each(result, &first->results)
		*list_append(&scenarios) = result->scenario;
	plot.x = (struct axis){ "scenario", -0.5, (double)scenarios.count - 0.5,
				.names = scenarios.items };
	plot.y.label = pool_printf("thousands of %s", canvas->unit->name);
	plot.y.high = highest_rate(layers) / 1000 / BARS_HEIGHT;

	plot_begin(&plot, "Throughput, with 95% intervals", canvas->subtitle);
	for (size_t i = 0; i < kind->nmetrics; i++) {
		list_for_each(layer, layers) {
			draw_rate_series(&plot, series, width, &scenarios, layer,
					 &kind->metrics[i]);
			series++;
		}
	}
}

static int by_x(const void *first, const void *second)
{
	const struct xy *a = first, *b = second;

	return (a->x > b->x) - (a->x < b->x);
}

static void draw_line(struct plot *plot, unsigned int series, const struct line *line)
{
	const size_t count = line->points.count;
	struct xy *medians = pool_alloc(count, sizeof(*medians));
	struct xy *highs = pool_alloc(count, sizeof(*highs));

	for (size_t i = 0; i < count; i++) {
		const struct line_point *point = &line->points.items[i];

		medians[i] = (struct xy){ point->x, point->p50 };
		highs[i] = (struct xy){ point->x, point->p90 };
	}
	qsort(medians, count, sizeof(*medians), by_x);
	qsort(highs, count, sizeof(*highs), by_x);
	plot_band(plot, series, medians, highs, count);
	plot_line(plot, series, medians, count, count <= MAX_MARKED_POINTS);
	plot_legend(plot, series, line->label);
}

void chart_lines(struct canvas *canvas, const struct lines *lines, struct axis x)
{
	struct axis fitted = { x.label, .low = INFINITY }, y = { canvas->unit->name };
	struct plot plot = {};

	list_for_each(line, lines) {
		list_for_each(point, &line->points) {
			fitted.low = fmin(fitted.low, point->x);
			fitted.high = fmax(fitted.high, point->x);
			y.high = fmax(y.high, point->p90);
		}
	}
	fitted.logarithmic = fitted.low > 0 && fitted.high >= 100 * fitted.low;
	if (!x.names)
		x = fitted;

	for (size_t series = 0; series < lines->count; series++) {
		/* Start another plot whenever all the colours have been used. */
		if (series % PLOT_COLOURS == 0) {
			plot = (struct plot){ &canvas->picture, x, y };
			plot_begin(&plot, "Median, with a band up to the 90th percentile",
				   canvas->subtitle);
		}
		draw_line(&plot, series, &lines->items[series]);
	}
}
