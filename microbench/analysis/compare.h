/* SPDX-License-Identifier: GPL-2.0-only */
/* Two results, side by side. docs/formats.md describes the document. */
#ifndef MICROBENCH_ANALYSIS_COMPARE_H
#define MICROBENCH_ANALYSIS_COMPARE_H

#include "lab/machine.h"
#include "measure/plan.h"

enum compare_format {
	COMPARE_TEXT,
	COMPARE_COMMIT,
	COMPARE_JSON,
};

struct compare_options {
	double threshold; /* percent */
	enum compare_format format;
};

/* The comparison holds a reference to each. With of_kernels, that the kernels differ is no warning. */
json_t *compare_results(json_t *before, json_t *after, double threshold, bool of_kernels,
			struct srv6_error *err);
/* Appends a sentence to `warnings` for each way in which the two were measured differently. */
void compare_environments(const json_t *before, const json_t *after, bool of_kernels,
			  json_t *warnings);
void compare_print_text(const json_t *comparison);
void compare_print_commit(const json_t *comparison);

/* The end of a table's row: one scenario's change, its interval and its verdict. */
void compare_print_change(const json_t *row);

/* Checks and completes the options of a guest that is to take turns, and the number of runs. */
int duel_check(struct machine_options *machine, struct plan_options *plan, struct srv6_error *err);
/* Returns the comparison. The caller frees each side's kernel. */
json_t *duel(const struct plan *plan, struct machine_options *before, struct machine_options *after,
	     double threshold, struct srv6_error *err);

#endif
