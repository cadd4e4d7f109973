/* SPDX-License-Identifier: GPL-2.0-only */
/* Giving the user a document in the ways that the options ask for. */
#ifndef CMD_OUTPUT_H
#define CMD_OUTPUT_H

#include "cmd/groups.h"
#include "result/document.h"

/* Prints it in the chosen format, then saves and draws it if asked to. */
int output_document(const struct document *document, const struct output_options *options,
		    struct srv6_error *err);
/* The same, with the comparison's warnings on stderr. Returns SRV6_FOUND on a regression. */
int output_comparison(const struct comparison *comparison, const struct output_options *options,
		      struct srv6_error *err);

/* Loads and compares two result files, as `compare` does. */
const struct comparison *compare_two_files(const char *before_path, const char *after_path,
					   double threshold, struct srv6_error *err);

#endif
