/* SPDX-License-Identifier: GPL-2.0-only */
/* Giving the user a document in the ways that the options ask for. */
#ifndef CMD_OUTPUT_H
#define CMD_OUTPUT_H

#include "cmd/groups.h"
#include "result/document.h"

/* Prints it in the chosen format, then saves and draws it if asked to. */
int output_document(const struct document *document, const struct output_options *options,
		    struct srv6_error *err);
/* The same, with the comparison's warnings on stderr. */
int output_comparison(const struct comparison *comparison, const struct output_options *options,
		      struct srv6_error *err);
/* The same, as a gate. Returns SRV6_FOUND on a regression, and fails if one could have gone unseen. */
int output_verdict(const struct comparison *comparison, const struct output_options *options,
		   struct srv6_error *err);

/* Compares a file that has been loaded with a second one, as `compare` does. Both must be results. */
const struct comparison *compare_with_file(const struct document *before, char *const paths[2],
					   double threshold, struct srv6_error *err);

#endif
