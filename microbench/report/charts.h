/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kinds of chart that srv6bench draws. Each function adds one or more plots to an SVG picture.
 */
#ifndef REPORT_CHARTS_H
#define REPORT_CHARTS_H

#include "report/plot.h"
#include "result/result.h"

/* A picture that is being drawn, with the subtitle and the unit that all its charts share. */
struct canvas {
	struct picture picture;
	const char *subtitle;
	const struct unit *unit;
};

/*
 * One of the result sets that a chart overlays. The label is its name in the legend, and is empty
 * if the chart has only one set.
 */
struct layer {
	const char *label;
	const struct result_set *set;
};

struct layers {
	struct layer *items;
	size_t count;
};

struct histogram {
	const char *label;
	const struct stats *stats;
};

struct histograms {
	struct histogram *items;
	size_t count;
};

struct line_point {
	double x, p50, p90;
};

struct line {
	const char *label;
	LIST_OF(struct line_point) points;
};

struct lines {
	struct line *items;
	size_t count;
};

/* Draws the histograms on top of each other in one plot, each with its cumulative curve. */
void chart_histograms(struct canvas *canvas, const struct histograms *histograms,
		      const char *title);
/*
 * Draws a bar chart of packet rates, with their confidence intervals. Each scenario of the first
 * layer gets a group of bars, with one bar for each rate of each layer.
 */
void chart_rates(struct canvas *canvas, const struct layers *layers);
/*
 * Draws each line through its medians, with a band up to the 90th percentile. The range of the x
 * axis is fitted to the points, unless x.names is set.
 */
void chart_lines(struct canvas *canvas, const struct lines *lines, struct axis x);

#endif
