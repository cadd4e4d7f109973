// SPDX-License-Identifier: GPL-2.0-only
/*
 * The SVG header needs the picture's height, which is known only at the end. So the body is
 * collected in memory, and picture_finish() adds the header.
 */
#include <math.h>

#include "base/pool.h"
#include "base/utf8.h"
#include "report/plot.h"

/* These dimensions are in pixels. */
#define WIDTH PICTURE_WIDTH
#define LEFT 70
#define RIGHT (WIDTH - 70)
#define HEADING 56
#define HEIGHT 240
#define FOOT 48
#define NAMES_FOOT 110 /* replaces FOOT if the x axis has slanted names */
#define LEGEND_LINE 18

#define LONGEST_NAME 34 /* the longest label on the x axis, in bytes */

/*
 * Okabe and Ito's palette, which colour-blind readers can tell apart, with grey in place of its
 * yellow.
 */
static const char *const colours[PLOT_COLOURS] = { "#0072b2", "#d55e00", "#009e73", "#cc79a7",
						   "#e69f00", "#56b4e9", "#000000", "#808080" };

int picture_begin(struct picture *picture, struct srv6_error *err)
{
	*picture = (struct picture){};
	picture->file = open_memstream(&picture->body, &picture->len);
	if (!picture->file)
		return srv6_no_memory(err);
	return 0;
}

const char *picture_finish(struct picture *picture, struct srv6_error *err)
{
	const double height = picture->height + 12;
	const bool is_whole = fclose(picture->file) == 0;

	pool_adopt(picture->body, free);
	if (!is_whole) {
		srv6_no_memory(err);
		return NULL;
	}
	return pool_printf(
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" viewBox=\"0 0 %d %.0f\" "
		"font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n"
		"<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n%s</svg>\n",
		WIDTH, height, WIDTH, height, picture->body);
}

void put_escaped(FILE *file, const char *text)
{
	for (; *text; text++) {
		if (strchr("&<>\"", *text))
			fprintf(file, "&#%d;", *text);
		else /* XML cannot represent a control character. */
			fputc((unsigned char)*text < ' ' ? ' ' : *text, file);
	}
}

static void put_text(const struct picture *picture, double x, double y, int angle,
		     const char *anchor, const char *style, const char *text)
{
	fprintf(picture->file,
		"<text transform=\"translate(%.1f %.1f) rotate(%d)\" text-anchor=\"%s\"%s>", x, y,
		angle, anchor, style);
	put_escaped(picture->file, text);
	fputs("</text>\n", picture->file);
}

static double fraction(const struct axis *axis, double value)
{
	if (axis->logarithmic)
		return log(value / axis->low) / log(axis->high / axis->low);
	return (value - axis->low) / (axis->high - axis->low);
}

static double x_of(const struct plot *plot, double x)
{
	return LEFT + (RIGHT - LEFT) * fraction(&plot->x, x);
}

static double y_of(const struct plot *plot, double y)
{
	return plot->top + HEIGHT * (1 - fraction(&plot->y, y));
}

/*
 * Returns the distance between ticks that divides `span` into at most `most` steps. It is 1, 2 or 5
 * times a power of ten.
 */
static double tick_step(double span, double most)
{
	const double scale = pow(10, floor(log10(span / most)));
	const double least = span / most / scale;

	if (least <= 1)
		return scale;
	if (least <= 2)
		return 2 * scale;
	if (least <= 5)
		return 5 * scale;
	return 10 * scale;
}

static void put_rule(const struct plot *plot, struct xy from, struct xy to, const char *colour)
{
	fprintf(plot->picture->file, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\"/>\n", from.x,
		from.y, to.x, to.y, colour);
}

static void put_y_axis(struct plot *plot)
{
	const double step = tick_step(fmax(plot->y.high, 1), 6);
	const int ticks = (int)ceil(fmax(plot->y.high, 1) / step);
	char text[32];

	plot->y.high = ticks * step;
	for (int tick = 0; tick <= ticks; tick++) {
		const double y = y_of(plot, tick * step);

		snprintf(text, sizeof(text), "%.10g", tick * step);
		put_rule(plot, (struct xy){ LEFT, y }, (struct xy){ RIGHT, y },
			 tick ? "#e4e4e4" : "#222");
		put_text(plot->picture, LEFT - 6, y + 4, 0, "end", "", text);
	}
	put_text(plot->picture, 18, plot->top + HEIGHT / 2.0, -90, "middle", "", plot->y.label);
}

/* Shortens a long name by keeping its end, since the paths of kernels tend to start alike. */
static const char *shorten(const char *name)
{
	const size_t len = strlen(name);

	if (len > LONGEST_NAME)
		name += len - LONGEST_NAME;
	while (utf8_is_continuation(*name))
		name++;
	return name;
}

static void put_x_tick(const struct plot *plot, double value)
{
	const double x = x_of(plot, value), base = plot->top + HEIGHT;
	const char *const *names = plot->x.names;

	put_rule(plot, (struct xy){ x, base }, (struct xy){ x, base + 4 }, "#222");
	if (names)
		put_text(plot->picture, x + 8, base + 16, -25, "end", "",
			 shorten(names[lround(value)]));
	else
		put_text(plot->picture, x, base + 18, 0, "middle", "", pool_printf("%.10g", value));
}

static void put_x_axis(const struct plot *plot)
{
	const struct axis *x = &plot->x;

	if (x->logarithmic) {
		for (int power = (int)ceil(log10(x->low)); pow(10, power) <= x->high; power++)
			put_x_tick(plot, pow(10, power));
	} else {
		const double step = x->names ? 1 : fmax(tick_step(x->high - x->low, 10), 1);

		for (long tick = lround(ceil(x->low / step)); (double)tick * step <= x->high;
		     tick++)
			put_x_tick(plot, (double)tick * step);
	}
	put_text(plot->picture, (LEFT + RIGHT) / 2.0, plot->picture->height - 10, 0, "middle", "",
		 x->label);
}

void plot_begin(struct plot *plot, const char *title, const char *subtitle)
{
	struct picture *picture = plot->picture;

	put_text(picture, LEFT, picture->height + 24, 0, "start",
		 " font-size=\"15\" font-weight=\"bold\"", title);
	put_text(picture, LEFT, picture->height + 42, 0, "start", " fill=\"#666\"", subtitle);
	plot->top = picture->height + HEADING;
	picture->height = plot->top + HEIGHT + (plot->x.names ? NAMES_FOOT : FOOT);
	put_y_axis(plot);
	put_x_axis(plot);
}

void plot_percent_axis(const struct plot *plot, const char *label)
{
	char text[8];

	for (int percent = 0; percent <= 100; percent += 25) {
		const double y = y_of(plot, plot->y.high * percent / 100);

		snprintf(text, sizeof(text), "%d", percent);
		put_rule(plot, (struct xy){ RIGHT, y }, (struct xy){ RIGHT + 4, y }, "#222");
		put_text(plot->picture, RIGHT + 7, y + 4, 0, "start", "", text);
	}
	put_text(plot->picture, WIDTH - 24, plot->top + HEIGHT / 2.0, 90, "middle", "", label);
}

void plot_legend(struct plot *plot, unsigned int series, const char *text)
{
	struct picture *picture = plot->picture;

	fprintf(picture->file,
		"<rect x=\"%d\" y=\"%.1f\" width=\"12\" height=\"12\" fill=\"%s\"/>\n", LEFT,
		picture->height, colours[series % PLOT_COLOURS]);
	put_text(picture, LEFT + 18, picture->height + 10, 0, "start", "", text);
	picture->height += LEGEND_LINE;
}

void plot_bar(const struct plot *plot, unsigned int series, double from, double to, double height)
{
	fprintf(plot->picture->file,
		"<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\" fill-opacity=\"0.45\"/>\n",
		x_of(plot, from), y_of(plot, height),
		fmax(x_of(plot, to) - x_of(plot, from) - 1, 2), y_of(plot, 0) - y_of(plot, height),
		colours[series % PLOT_COLOURS]);
}

static void put_point(const struct plot *plot, const struct xy *point)
{
	fprintf(plot->picture->file, " %.1f,%.1f", x_of(plot, point->x), y_of(plot, point->y));
}

void plot_line(const struct plot *plot, unsigned int series, const struct xy *points, size_t count,
	       bool marks)
{
	const char *colour = colours[series % PLOT_COLOURS];
	FILE *file = plot->picture->file;

	fprintf(file, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"2\" points=\"", colour);
	for (size_t i = 0; i < count; i++)
		put_point(plot, &points[i]);
	fputs("\"/>\n", file);
	for (size_t i = 0; marks && i < count; i++)
		fprintf(file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"%s\"/>\n",
			x_of(plot, points[i].x), y_of(plot, points[i].y), colour);
}

void plot_band(const struct plot *plot, unsigned int series, const struct xy *low,
	       const struct xy *high, size_t count)
{
	fprintf(plot->picture->file, "<polygon fill=\"%s\" fill-opacity=\"0.18\" points=\"",
		colours[series % PLOT_COLOURS]);
	for (size_t i = 0; i < count; i++)
		put_point(plot, &low[i]);
	for (size_t i = count; i > 0; i--)
		put_point(plot, &high[i - 1]);
	fputs("\"/>\n", plot->picture->file);
}
