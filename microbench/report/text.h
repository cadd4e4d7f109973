/* SPDX-License-Identifier: GPL-2.0-only */
/* Results as text for people, on stdout. */
#ifndef REPORT_TEXT_H
#define REPORT_TEXT_H

#include "result/sweep.h"

/* By the form of its metrics: histograms and a table of percentiles, or a table of rates. */
void print_result_set(const struct result_set *set);
void print_comparison(const struct comparison *comparison);
/* The same as a block for a commit message, within 72 columns. */
void print_comparison_for_commit(const struct comparison *comparison);
/* The histograms of both sides. Nothing for rates. */
void print_comparison_histograms(const struct comparison *comparison);
/* Its warnings go to stderr. */
void print_sweep(const struct sweep *sweep);

/* The rest is what these share. */
void print_samples(const struct result_set *set);
void print_rates(const struct result_set *set);
/* The kernel, and all that was chosen about it. */
const char *kernel_text(const struct environment *environment);
void print_comparison_caption(const struct comparison *comparison);
/* For a commit message: the method, the kernels, and as much more as fits in six lines. */
void print_short_method(const struct comparison *comparison);
/* Its first two sentences: the figures and the kernels. */
const char *short_method(const struct comparison *comparison);
/* The number of boots that the figures rest on, such as "16" or "11 to 16". */
const char *boots_text(const struct comparison *comparison);
/* "User-Mode Linux" and the like. */
const char *machine_in_words(const struct environment *environment);
/* "Typical cycles" and the like. */
const char *figures_in_words(const struct comparison *comparison);
void print_comparison_table(const struct comparison *comparison);
const char *figure_text(double figure);
const char *percent_text(const struct change *change);
const char *interval_text(const struct change *change);
void print_disturbances(const struct comparison *comparison);
/* Of all its results together; NULL if no round was disturbed. */
const char *disturbance_sentence(const struct result_set *set);
/* The end of a table's row: the change, its interval and its verdict. */
void print_change(const struct change *change);
/* The two figures whose quotient is the change, or dashes for a change that is NULL or has none. */
void print_change_figures(const struct change *change);
/* A cell of 8 columns after a blank, with so many digits; a dash if the number is absent. */
void print_number_cell(double number, int digits);
/* Of the column of scenarios, with its heading. */
int scenario_column_width(const struct result_set *set);
/* For figures in cycles: a sentence, less its full stop, on what a cycle is. */
const char *clock_sentence(const struct environment *environment);
/* That sentence, and the CPU that was timed. */
void print_clock_and_cpu(const struct environment *environment);

#endif
