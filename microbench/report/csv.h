/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints results as CSV on stdout. docs/formats.md describes the columns. */
#ifndef REPORT_CSV_H
#define REPORT_CSV_H

#include "result/document.h"

void print_csv(const struct document *document);

#endif
