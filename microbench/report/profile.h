/* SPDX-License-Identifier: GPL-2.0-only */
/* Exact profiles, for people and for other tools. */
#ifndef REPORT_PROFILE_H
#define REPORT_PROFILE_H

#include "result/comparison.h"

#define DEFAULT_PROFILE_ROWS 25

struct profile_view {
	uint32_t rows; /* of a table, before the rest are added up; 0 for all */
	bool tree, lines;
};

/* One profile, or the difference of two. */
void print_profiles(const struct profiles *profiles, const struct profile_view *view);
/* The first rows of each cause, within 72 columns. */
void print_causes(const struct comparison *comparison);
void print_cause(const struct cause *cause, const char *machine);
/* Its rows alone: those of its first functions, and then of so many lines. */
void print_cause_rows(const struct cause *cause, const char *machine, size_t most_lines);
/* Those that are in force, and an estimate where their price is known. */
void print_mitigations(const struct profile *profile);

/* A flame graph. Two profiles stand side by side. */
const char *profiles_svg(const struct profiles *profiles, struct srv6_error *err);
int save_callgrind(const struct profile *profile, const char *path, struct srv6_error *err);

/* A count, or a mean with one decimal. */
const char *count_text(double count);
const char *signed_count_text(double change);
/* What tells one of two profiles from the other: its scenario, or else "before" or "after". */
const char *profile_label(const struct profiles *profiles, size_t index);

#endif
