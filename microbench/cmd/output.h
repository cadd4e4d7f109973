/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints, saves and draws a command's result, as its output options ask. */
#ifndef CMD_OUTPUT_H
#define CMD_OUTPUT_H

#include "cmd/groups.h"
#include "result/document.h"

/* Prints the document in the chosen format. Then saves it for -o, and draws it for --svg. */
int output_document(const struct document *document, const struct output_options *options,
		    struct srv6_error *err);
/* Like output_document(), but also prints the comparison's warnings and regressions on stderr. */
int output_comparison(const struct comparison *comparison, const struct output_options *options,
		      struct srv6_error *err);
/*
 * Like output_comparison(), but returns an exit status for scripts. Returns SRV6_FOUND if there is
 * a regression, and fails if the measurements cannot rule one out.
 */
int output_verdict(const struct comparison *comparison, const struct output_options *options,
		   struct srv6_error *err);

/*
 * Compares `before`, which was loaded from paths[0], with the file paths[1], as `srv6bench compare`
 * does. Both files must hold result sets.
 */
const struct comparison *compare_with_file(const struct document *before, char *const paths[2],
					   double threshold, struct srv6_error *err);

#endif
