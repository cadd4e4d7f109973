/* SPDX-License-Identifier: GPL-2.0-only */
/* What a guest's kernel has printed, and which part of that the user needs to see. */
#ifndef LAB_CONSOLE_H
#define LAB_CONSOLE_H

#include "lab/machine.h"

bool console_has_warning(const struct machine *machine);
/* Tells the user of each warning that the kernel has survived, once for all boots. */
void console_report_warnings(const struct machine *machine);
/* Adds the kernel's report to the error that says that the guest has died or hangs. */
void console_explain_loss(const struct machine *machine, struct srv6_error *err);

/* Whether the kernel has reported a fault since the last call of either of these two. */
bool console_has_new_report(struct machine *machine);
void console_skip_to_end(struct machine *machine);
/* Whether it has a warning that the other machine lacks, and which. */
bool console_has_own_warning(const struct machine *machine, const struct machine *other,
			     struct srv6_error *warning);

/* The line that says most, of an error that console_explain_loss() has added to. */
const char *console_headline_of(const char *text);
/* That line without its numbers, so that one fault has the same title in two kernels. */
void console_title_of(const char *text, char *title, size_t size);

#endif
