/* SPDX-License-Identifier: GPL-2.0-only */
/* Scenarios over a list of kernels and boot parameters. docs/formats.md describes the document. */
#ifndef MICROBENCH_ANALYSIS_SWEEP_H
#define MICROBENCH_ANALYSIS_SWEEP_H

#include "lab/machine.h"
#include "measure/plan.h"

struct sweep_point {
	char label[512];
	char append[2048];
	struct machine_options machine;
};

/*
 * Measures each point that the file at `path` does not have, and saves after each; path may be
 * NULL. A point that fails holds its error. If the file cannot be written, this fails and still
 * gives the document; else a failure gives NULL.
 */
int sweep_run(const struct plan *plan, struct sweep_point *points, size_t count, const char *path,
	      json_t **document, struct srv6_error *err);
int sweep_check(const json_t *sweep, struct srv6_error *err);
/* A point's change in a scenario, if it is from the first point that worked. */
const json_t *sweep_change(const json_t *points, const json_t *point, const char *scenario);
void sweep_print(const json_t *sweep);

#endif
