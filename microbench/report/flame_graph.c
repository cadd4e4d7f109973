// SPDX-License-Identifier: GPL-2.0-only
/* The flame graph: each function above its caller, as wide as its share. */
#include <sys/param.h>

#include "analysis/stacks.h"
#include "report/plot.h"
#include "table/random.h"

#define MARGIN 10
#define SPAN (PICTURE_WIDTH - 2 * MARGIN)
#define ROW 15
#define TOP 36
#define LETTER 6.1 /* of the monospaced font, at 10 pixels */
#define MAX_ROWS 256

struct row {
	const char *stack;
	double count;
};

struct graph {
	struct picture picture;
	double total;
	size_t depth;
};

/* A separator sorts before any letter, so that the stacks through one frame stand together. */
static int compare(const void *a, const void *b)
{
	const unsigned char *x = (const void *)((const struct row *)a)->stack,
			    *y = (const void *)((const struct row *)b)->stack;

	while (*x && *x == *y)
		x++, y++;
	return (*x == ';' ? 1 : *x) - (*y == ';' ? 1 : *y);
}

/* Where the frame at that level ends, or 0 if the stack is not so deep. */
static size_t frame_end(const char *stack, size_t level)
{
	size_t end = strcspn(stack, ";");

	for (; level; level--) {
		if (!stack[end])
			return 0;
		end += 1 + strcspn(stack + end + 1, ";");
	}
	return end;
}

static void draw_frame(struct graph *graph, const char *stack, size_t end, size_t level,
		       double from, double count)
{
	const char *start = (const char *)memrchr(stack, ';', end) ?: stack - 1;
	const double x = MARGIN + SPAN * from / graph->total, width = SPAN * count / graph->total;
	const size_t y = TOP + (graph->depth - 1 - level) * ROW;
	char *name = strndup(start + 1, stack + end - start - 1);
	FILE *file = graph->picture.file;
	size_t fits = (size_t)MAX((width - 4) / LETTER, 0);

	if (!name)
		return;
	fputs("<g><title>", file);
	picture_escape(&graph->picture, name);
	fprintf(file,
		" (%.1f%%)</title><rect x=\"%.2f\" y=\"%zu\" width=\"%.2f\" height=\"%d\" fill=\"hsl(%d,85%%,68%%)\" stroke=\"white\" stroke-width=\"0.5\"/>",
		100 * count / graph->total, x, y, width, ROW,
		(int)(hash_bytes(name, strlen(name)) % 50));
	if (fits >= 3) {
		fits = MIN(fits, strlen(name));
		while ((name[fits] & 0xc0) == 0x80)
			fits--;
		name[fits] = '\0';
		fprintf(file,
			"<text x=\"%.2f\" y=\"%zu\" font-family=\"monospace\" font-size=\"10\">",
			x + 2, y + ROW - 4);
		picture_escape(&graph->picture, name);
		fputs("</text>", file);
	}
	fputs("</g>\n", file);
	free(name);
}

static void draw_level(struct graph *graph, const struct row *rows, size_t count, size_t level)
{
	double from = 0;

	for (size_t first = 0, next; first < count; first = next) {
		const char *stack = rows[first].stack;
		const size_t end = frame_end(stack, level);
		double sum = rows[first].count;

		for (next = first + 1;
		     end && next < count && !strncmp(rows[next].stack, stack, end) &&
		     frame_end(rows[next].stack, level) == end;
		     next++)
			sum += rows[next].count;
		if (end)
			draw_frame(graph, stack, end, level, from, sum);
		from += sum;
	}
}

int flame_draw(const json_t *stacks, const char *title, const char *path, struct srv6_error *err)
{
	struct row *rows = calloc(json_object_size(stacks), sizeof(*rows));
	struct graph graph = { .total = (double)stacks_total(stacks) };
	const char *stack;
	size_t count = 0;
	json_t *samples;

	if (!rows || picture_begin(&graph.picture, err)) {
		free(rows);
		return srv6_no_memory(err);
	}
	json_object_foreach((json_t *)stacks, stack, samples) {
		rows[count++] = (struct row){ stack, json_number_value(samples) };
		while (graph.depth < MAX_ROWS && frame_end(stack, graph.depth))
			graph.depth++;
	}
	qsort(rows, count, sizeof(*rows), compare);

	fprintf(graph.picture.file, "<text x=\"%d\" y=\"22\" font-size=\"14\">", MARGIN);
	picture_escape(&graph.picture, title);
	fputs("</text>\n", graph.picture.file);
	for (size_t level = 0; level < graph.depth; level++)
		draw_level(&graph, rows, count, level);
	graph.picture.height = (double)(TOP + graph.depth * ROW);
	free(rows);
	return picture_save(&graph.picture, path, err);
}
