/* SPDX-License-Identifier: GPL-2.0-only */
/* The kinds of chart. */
#ifndef MICROBENCH_REPORT_CHARTS_H
#define MICROBENCH_REPORT_CHARTS_H

#include <srv6/json.h>

#include "report/plot.h"

/* `series` is an array of {label, figures}, laid over each other. */
void chart_histograms(struct picture *picture, const json_t *series, const char *title,
		      const char *subtitle, const char *unit);
/* A bar for each rate of each point's scenarios, with its interval. */
void chart_rates(struct picture *picture, const json_t *points, const char *subtitle,
		 const char *unit);
/* `lines` maps each one's name to an array of [x, figures]. Sets x's bounds unless it has names. */
int chart_lines(struct picture *picture, json_t *lines, struct axis x, const char *subtitle,
		const char *unit, struct srv6_error *err);

#endif
