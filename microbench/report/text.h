/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints results as human-readable text on stdout. */
#ifndef REPORT_TEXT_H
#define REPORT_TEXT_H

#include "result/sweep.h"

/*
 * Prints histograms and a table of percentiles for sampled results, or a table of packet rates for
 * throughput results.
 */
void print_result_set(const struct result_set *set);
void print_comparison(const struct comparison *comparison);
/* Prints a comparison as a block for a commit message, within 72 columns. */
void print_comparison_for_commit(const struct comparison *comparison);
/* Prints the histograms of both sides. It prints nothing for throughput results. */
void print_comparison_histograms(const struct comparison *comparison);
/* Prints a sweep's tables on stdout, and its warnings on stderr. */
void print_sweep(const struct sweep *sweep);

/* The remaining declarations are helpers that the files of report/ share. */
void print_samples(const struct result_set *set);
void print_rates(const struct result_set *set);
/*
 * Returns a description of the kernel: its release, source, patches, configuration, boot parameters
 * and set-up.
 */
const char *kernel_text(const struct environment *environment);
void print_comparison_caption(const struct comparison *comparison);
/*
 * Prints how a comparison was measured, for a commit message: the method, the kernels, and as much
 * more as fits in six lines.
 */
void print_short_method(const struct comparison *comparison);
/*
 * Returns the start of print_short_method()'s text, which says what the figures are and which
 * kernels ran.
 */
const char *short_method(const struct comparison *comparison);
/* Returns the number of boots that the figures are based on, such as "16" or "11 to 16". */
const char *boots_text(const struct comparison *comparison);
/* Returns a description of the machine, such as "a KVM guest". */
const char *machine_in_words(const struct environment *environment);
/* Returns a description of the figures, such as "Typical cycles an operation". */
const char *figures_in_words(const struct comparison *comparison);
void print_comparison_table(const struct comparison *comparison);
const char *figure_text(double figure);
const char *percent_text(const struct change *change);
const char *interval_text(const struct change *change);
void print_disturbances(const struct comparison *comparison);
/*
 * Returns a sentence on how many of the set's rounds were disturbed by other load, or NULL if none
 * was.
 */
const char *disturbance_sentence(const struct result_set *set);
/* Prints the last cells of a table's row: the change, its confidence interval and its verdict. */
void print_change(const struct change *change);
/*
 * Prints the "before" and "after" figures of a change, or dashes if the change is NULL or lacks
 * them.
 */
void print_change_figures(const struct change *change);
/*
 * Prints a space and then the number in 8 columns, with `digits` significant digits. NAN prints as
 * a dash.
 */
void print_number_cell(double number, int digits);
/* Returns the width that the column of scenario names needs, including its heading. */
int scenario_column_width(const struct result_set *set);
/* Returns a sentence, without its full stop, which says that cycles are ticks of the TSC. */
const char *clock_sentence(const struct environment *environment);
/* Prints clock_sentence(), and then which CPU was timed. */
void print_clock_and_cpu(const struct environment *environment);

#endif
