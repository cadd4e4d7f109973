/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Results for other tools. `points` is an array of {label, result}, as a sweep has: a lone result
 * is one point, and a comparison two.
 */
#ifndef MICROBENCH_REPORT_EXPORT_H
#define MICROBENCH_REPORT_EXPORT_H

#include <srv6/error.h>
#include <srv6/json.h>

/* One row for each scenario of each point, on stdout. */
void export_csv(const json_t *points);
/* One row for each of a comparison's scenarios. */
void export_comparison_csv(const json_t *comparison);
/* `across` draws each scenario across the points; otherwise the points are laid over each other. */
int export_svg(const json_t *points, bool across, const char *path, struct srv6_error *err);

#endif
