/* SPDX-License-Identifier: GPL-2.0-only */
/* The outcomes of checks, as text and as TAP. */
#ifndef REPORT_CHECK_TEXT_H
#define REPORT_CHECK_TEXT_H

#include "analysis/check.h"

void print_check(const struct check_outcome *outcome);
/* All but the first line of that, each line after the indent. */
void print_check_evidence(const char *indent, const struct check_outcome *outcome);
/* `number` counts from 1. */
void print_check_as_tap(const struct check_outcome *outcome, size_t number);

/* A finding's steps, its kernel's report and the command that replays it, each line after the indent. */
const char *finding_details(const struct finding *finding, const char *indent);

#endif
