/* SPDX-License-Identifier: GPL-2.0-only */
/* Pictures, as files of SVG. */
#ifndef REPORT_SVG_H
#define REPORT_SVG_H

#include "analysis/stacks.h"
#include "result/document.h"

/*
 * A result set gives histograms, curves over a key's range, or bars of rates. A comparison gives the
 * same, with its two sides laid over each other. A sweep gives a line for each scenario,
 * and profiles a flame graph.
 */
int draw_document(const struct document *document, const char *path, struct srv6_error *err);
/* The same as a text in the pool, or NULL. */
const char *document_svg(const struct document *document, struct srv6_error *err);
const char *flame_graph_svg(const struct stacks *stacks, const char *title, struct srv6_error *err);
int draw_flame_graph(const struct stacks *stacks, const char *title, const char *path,
		     struct srv6_error *err);

#endif
