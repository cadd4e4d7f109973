/* SPDX-License-Identifier: GPL-2.0-only */
/* SVG: plots with axes, one below another. */
#ifndef MICROBENCH_REPORT_PLOT_H
#define MICROBENCH_REPORT_PLOT_H

#include <srv6/error.h>

#define PICTURE_WIDTH 760
/* A series' number picks its colour. */
#define PLOT_COLOURS 8

struct picture {
	FILE *file;
	char *body;
	size_t len;
	double height; /* so far */
};

struct axis {
	const char *label; /* with its unit */
	double low, high;
	bool logarithmic;
	const char *const *names; /* of the places 0, 1, ..., in place of numbers */
};

struct plot {
	struct picture *picture;
	struct axis x, y;
	double top;
};

struct xy {
	double x, y;
};

int picture_begin(struct picture *picture, struct srv6_error *err);
/* Returns the whole SVG, in the pool, or NULL. */
const char *picture_finish(struct picture *picture, struct srv6_error *err);
/* Writes any text, made safe for XML and HTML. */
void put_escaped(FILE *file, const char *text);

/* The plot has its picture and axes set. The y axis starts at 0, and is rounded up. */
void plot_begin(struct plot *plot, const char *title, const char *subtitle);
/* A second y axis, on the right, of 0 to 100%. */
void plot_percent_axis(const struct plot *plot, const char *label);
void plot_legend(struct plot *plot, unsigned int series, const char *text);
void plot_bar(const struct plot *plot, unsigned int series, double from, double to, double height);
void plot_line(const struct plot *plot, unsigned int series, const struct xy *points, size_t count,
	       bool marks);
void plot_band(const struct plot *plot, unsigned int series, const struct xy *low,
	       const struct xy *high, size_t count);

#endif
