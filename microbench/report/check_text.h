/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints the outcomes of checks, as text and in the Test Anything Protocol (TAP). */
#ifndef REPORT_CHECK_TEXT_H
#define REPORT_CHECK_TEXT_H

#include "analysis/check.h"

void print_check(const struct check_outcome *outcome);
/* Prints what print_check() prints after its first line, and starts each line with `indent`. */
void print_check_evidence(const char *indent, const struct check_outcome *outcome);
/* Prints one outcome as a TAP test. `number` is the test's number, counting from 1. */
void print_check_as_tap(const struct check_outcome *outcome, size_t number);

/*
 * Returns a text with a finding's steps, the kernel's report, and the command that replays the
 * steps. Each line starts with `indent`.
 */
const char *finding_details(const struct finding *finding, const char *indent);

#endif
