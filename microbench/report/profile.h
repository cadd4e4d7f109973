/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints and exports exact profiles, which count every instruction of a traced operation. */
#ifndef REPORT_PROFILE_H
#define REPORT_PROFILE_H

#include "result/comparison.h"

#define DEFAULT_PROFILE_ROWS 25

struct profile_view {
	/* The most rows of a table. The remaining rows are summed up in one. 0 shows all rows. */
	uint32_t rows;
	bool tree, lines;
};

/* Prints one profile, or the difference between two profiles. */
void print_profiles(const struct profiles *profiles, const struct profile_view *view);
/*
 * Prints the functions that changed most in each traced scenario of a comparison, within 72
 * columns.
 */
void print_causes(const struct comparison *comparison);
void print_cause(const struct cause *cause, const char *machine);
/*
 * Prints only the table of a cause, without its heading sentence: the functions that changed most,
 * and then up to `most_lines` source lines.
 */
void print_cause_rows(const struct cause *cause, const char *machine, size_t most_lines);
/*
 * Prints the CPU mitigations that were active, with an estimate of the cost where a figure is
 * published.
 */
void print_mitigations(const struct profile *profile);

/* Returns a flame graph as SVG. Two profiles are drawn side by side. */
const char *profiles_svg(const struct profiles *profiles, struct srv6_error *err);
int save_callgrind(const struct profile *profile, const char *path, struct srv6_error *err);

/* Formats a count as an integer, or with one decimal if it is a mean that is not whole. */
const char *count_text(double count);
const char *signed_count_text(double change);
/*
 * Returns a label for the profile at `index`. It is the scenario's name, or "before" or "after" if
 * there are two profiles of the same scenario.
 */
const char *profile_label(const struct profiles *profiles, size_t index);

#endif
