/* SPDX-License-Identifier: GPL-2.0-only */
/* The kinds of chart. Each function adds one or more to the picture. */
#ifndef REPORT_CHARTS_H
#define REPORT_CHARTS_H

#include "report/plot.h"
#include "result/result.h"

/* What the charts of one picture share. */
struct canvas {
	struct picture picture;
	const char *subtitle;
	const struct unit *unit;
};

/* A result set, and its name in a legend, which is empty if there is only one. */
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

/* Laid over each other, each with its cumulative curve. */
void chart_histograms(struct canvas *canvas, const struct histograms *histograms,
		      const char *title);
/* A bar for each rate of each layer, with its interval, for the scenarios of the first. */
void chart_rates(struct canvas *canvas, const struct layers *layers);
/* Medians, with a band up to the 90th percentile. Finds x's bounds itself, unless x has names. */
void chart_lines(struct canvas *canvas, const struct lines *lines, struct axis x);

#endif
