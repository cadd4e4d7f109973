/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a guest's console, and picks out the kernel's warnings and crash reports for the user. */
#ifndef LAB_CONSOLE_H
#define LAB_CONSOLE_H

#include "lab/machine.h"

bool console_has_warning(const struct machine *machine);
/*
 * Prints each warning that the kernel has logged and survived. A warning that occurs in several
 * boots is printed only once.
 */
void console_report_warnings(const struct machine *machine);
/*
 * Appends the kernel's crash report to `err`, an error which says that the guest has died or hangs.
 */
void console_explain_loss(const struct machine *machine, struct srv6_error *err);

/*
 * Returns true if the kernel has reported a fault since the last call of this function or of
 * console_skip_to_end().
 */
bool console_has_new_report(struct machine *machine);
void console_skip_to_end(struct machine *machine);
/*
 * Returns true if the console of `machine` has a warning that the console of `other` lacks, and
 * then describes it in `warning`.
 */
bool console_has_own_warning(const struct machine *machine, const struct machine *other,
			     struct srv6_error *warning);

/*
 * Returns the most informative line of an error text that console_explain_loss() has extended, such
 * as the line with "BUG:".
 */
const char *console_headline_of(const char *text);
/*
 * Copies the line that console_headline_of() finds to `title`, without its numbers. The same fault
 * then has the same title on two different kernels.
 */
void console_title_of(const char *text, char *title, size_t size);

#endif
