// SPDX-License-Identifier: GPL-2.0-only
/*
 * Draws a flame graph. Each function is a box above its caller, as wide as its share of the
 * samples. The stacks are sorted, so the stacks that share a box are adjacent, and each level of
 * boxes is drawn in one pass over them.
 */
#include <sys/param.h>

#include "base/io.h"
#include "base/utf8.h"
#include "report/plot.h"
#include "report/svg.h"
#include "table/random.h"

/* These dimensions are in pixels. */
#define MARGIN 10
#define SPAN (PICTURE_WIDTH - 2 * MARGIN)
#define ROW_HEIGHT 15
#define TOP 36
#define LETTER_WIDTH 6.1 /* the width of a character of the 10-pixel monospaced font */

#define MAX_LEVELS 256
#define LEAST_LETTERS 3 /* a box with room for fewer characters gets no label */
#define WARM_HUES 50 /* the range of the boxes' hues in degrees, from red to yellow */

struct graph {
	struct picture picture;
	double total;
	size_t levels;
};

/* One box of the graph. `from` is its left edge and `samples` its width, both in samples. */
struct box {
	const char *name;
	size_t level;
	double from, samples;
};

/*
 * Returns the offset in the stack's text at which the name of the function at `level` ends, or 0 if
 * the stack is not that deep.
 */
static size_t end_of_level(const char *functions, size_t level)
{
	size_t end = strcspn(functions, ";");

	for (; level; level--) {
		if (!functions[end])
			return 0;
		end += 1 + strcspn(functions + end + 1, ";");
	}
	return end;
}

static const char *name_ending_at(const char *functions, size_t end)
{
	const char *separator = memrchr(functions, ';', end);
	const char *start = separator ? separator + 1 : functions;

	return pool_printf("%.*s", (int)(functions + end - start), start);
}

static void draw_box(const struct graph *graph, const struct box *box)
{
	const double x = MARGIN + SPAN * box->from / graph->total;
	const double width = SPAN * box->samples / graph->total;
	const size_t y = TOP + (graph->levels - 1 - box->level) * ROW_HEIGHT;
	const size_t letters = (size_t)MAX((width - 4) / LETTER_WIDTH, 0);
	const int hue = (int)(hash_bytes(box->name, strlen(box->name)) % WARM_HUES);
	FILE *file = graph->picture.file;

	fputs("<g><title>", file);
	put_escaped(file, box->name);
	fprintf(file, " (%.1f%%)</title>", 100 * box->samples / graph->total);
	fprintf(file,
		"<rect x=\"%.2f\" y=\"%zu\" width=\"%.2f\" height=\"%d\" fill=\"hsl(%d,85%%,68%%)\" stroke=\"white\" stroke-width=\"0.5\"/>",
		x, y, width, ROW_HEIGHT, hue);
	if (letters >= LEAST_LETTERS) {
		const size_t len = utf8_boundary(box->name, MIN(letters, strlen(box->name)));

		fprintf(file,
			"<text x=\"%.2f\" y=\"%zu\" font-family=\"monospace\" font-size=\"10\">",
			x + 2, y + ROW_HEIGHT - 4);
		put_escaped(file, pool_printf("%.*s", (int)len, box->name));
		fputs("</text>", file);
	}
	fputs("</g>\n", file);
}

static bool share_a_box(const struct stack *a, const struct stack *b, size_t level)
{
	const size_t end = end_of_level(a->functions, level);

	return end && end == end_of_level(b->functions, level) &&
	       strncmp(a->functions, b->functions, end) == 0;
}

static void draw_level(const struct graph *graph, const struct stacks *stacks, size_t level)
{
	struct box box = { .level = level };

	for (size_t i = 0; i < stacks->count; i++) {
		const struct stack *stack = &stacks->items[i];
		const size_t end = end_of_level(stack->functions, level);

		box.samples += (double)stack->samples;
		if (i + 1 < stacks->count && share_a_box(stack, stack + 1, level))
			continue;
		if (end) {
			box.name = name_ending_at(stack->functions, end);
			draw_box(graph, &box);
		}
		box.from += box.samples;
		box.samples = 0;
	}
}

const char *flame_graph_svg(const struct stacks *stacks, const char *title, struct srv6_error *err)
{
	struct graph graph = { .total = (double)stacks_total(stacks) };

	list_for_each(stack, stacks)
		while (graph.levels < MAX_LEVELS && end_of_level(stack->functions, graph.levels))
			graph.levels++;
	if (picture_begin(&graph.picture, err))
		return NULL;

	fprintf(graph.picture.file, "<text x=\"%d\" y=\"22\" font-size=\"14\">", MARGIN);
	put_escaped(graph.picture.file, title);
	fputs("</text>\n", graph.picture.file);
	for (size_t level = 0; level < graph.levels; level++)
		draw_level(&graph, stacks, level);
	graph.picture.height = (double)(TOP + graph.levels * ROW_HEIGHT);
	return picture_finish(&graph.picture, err);
}

int draw_flame_graph(const struct stacks *stacks, const char *title, const char *path,
		     struct srv6_error *err)
{
	const char *svg = flame_graph_svg(stacks, title, err);

	return svg ? file_replace(path, svg, err) : -1;
}
