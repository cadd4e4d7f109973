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

#endif
