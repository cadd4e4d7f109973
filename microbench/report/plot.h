/* SPDX-License-Identifier: GPL-2.0-only */
/* Draws SVG pictures that consist of plots with axes, one below another. */
#ifndef MICROBENCH_REPORT_PLOT_H
#define MICROBENCH_REPORT_PLOT_H

#include <srv6/error.h>

#define PICTURE_WIDTH 760
/*
 * The number of colours. The argument `series` of the functions below selects one, modulo this
 * number.
 */
#define PLOT_COLOURS 8

struct picture {
	FILE *file;
	char *body;
	size_t len;
	double height; /* the height that has been drawn so far, in pixels */
};

struct axis {
	const char *label; /* the axis's title, including its unit */
	double low, high;
	bool logarithmic;
	/* If set, labels for the positions 0, 1, ... instead of numbers. */
	const char *const *names;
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
/* Returns the complete SVG text, allocated from the pool, or NULL on failure. */
const char *picture_finish(struct picture *picture, struct srv6_error *err);
/* Writes the text with XML and HTML's special characters escaped. */
void put_escaped(FILE *file, const char *text);

/*
 * Starts a plot, and draws its titles and axes. The caller must have set the plot's picture and
 * axes. The y axis starts at 0, and its upper end is rounded up to a tick.
 */
void plot_begin(struct plot *plot, const char *title, const char *subtitle);
/* Draws a second y axis on the right, from 0 to 100%. */
void plot_percent_axis(const struct plot *plot, const char *label);
void plot_legend(struct plot *plot, unsigned int series, const char *text);
void plot_bar(const struct plot *plot, unsigned int series, double from, double to, double height);
void plot_line(const struct plot *plot, unsigned int series, const struct xy *points, size_t count,
	       bool marks);
void plot_band(const struct plot *plot, unsigned int series, const struct xy *low,
	       const struct xy *high, size_t count);

#endif
