/* SPDX-License-Identifier: GPL-2.0-only */
/* Draws results and flame graphs as SVG. */
#ifndef REPORT_SVG_H
#define REPORT_SVG_H

#include "analysis/stacks.h"
#include "result/document.h"

/*
 * Draws a document, and saves the picture at `path`. A result set gives histograms, curves over the
 * range of a key, or bars of packet rates. A comparison gives the same charts with its two sides
 * overlaid. A sweep gives a line for each scenario, and profiles give a flame graph.
 */
int draw_document(const struct document *document, const char *path, struct srv6_error *err);
/* Like draw_document(), but returns the SVG text, allocated from the pool, or NULL on failure. */
const char *document_svg(const struct document *document, struct srv6_error *err);
const char *flame_graph_svg(const struct stacks *stacks, const char *title, struct srv6_error *err);
int draw_flame_graph(const struct stacks *stacks, const char *title, const char *path,
		     struct srv6_error *err);

#endif
