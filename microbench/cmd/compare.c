// SPDX-License-Identifier: GPL-2.0-only
/* srv6bench compare: the change between two saved results. */
#include "analysis/compare.h"
#include "cmd/command.h"
#include "cmd/output.h"
#include "measure/kind.h"

struct compare_options {
	double threshold;
	struct output_options output;
};

#define AT(member) offsetof(struct compare_options, member)

static const struct option_row rows[] = {
	OPTION_GROUP(threshold_group, AT(threshold)),
	OPTION_GROUP(format_group, AT(output)),
	OPTION_GROUP(export_group, AT(output)),
	OPTION_GROUP(json_group, AT(output)),
	{},
};

static const struct result_set *load_set(const char *path, struct srv6_error *err)
{
	struct document document;

	if (document_load(path, all_result_kinds, &document, err))
		return NULL;
	if (document.comparison)
		srv6_bad_input(err,
			       "%s: it is a comparison; give it, alone, to 'srv6bench compare'",
			       path);
	if (document.sweep)
		srv6_bad_input(err,
			       "%s: it is a sweep, and not one result; 'srv6bench show' prints it",
			       path);
	if (document.profiles)
		srv6_bad_input(err, "%s: it is a profile; 'srv6bench explain' compares two", path);
	return document.set;
}

const struct comparison *compare_two_files(const char *before_path, const char *after_path,
					   double threshold, struct srv6_error *err)
{
	const struct result_set *before, *after;

	before = load_set(before_path, err);
	if (!before)
		return NULL;
	after = load_set(after_path, err);
	if (!after)
		return NULL;
	return compare_results(before, after, threshold, false, err);
}

static const struct comparison *compare_saved(const char *path, double threshold,
					      struct srv6_error *err)
{
	struct document document;

	if (document_load(path, all_result_kinds, &document, err))
		return NULL;
	if (!document.comparison) {
		srv6_bad_input(err, "%s is not a file of 'ab -o', so a second result is needed",
			       path);
		return NULL;
	}
	return compare_again(document.comparison, threshold, err);
}

static int compare(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	const struct compare_options *options = own;
	char *const *paths = arguments->operands;
	const struct comparison *comparison;

	if (count_operands(arguments) == 1)
		comparison = compare_saved(paths[0], options->threshold, err);
	else if (expect_operands(arguments, 2, "two result files, or one of 'ab -o'", err))
		return -1;
	else
		comparison = compare_two_files(paths[0], paths[1], options->threshold, err);
	if (!comparison)
		return -1;
	return output_comparison(comparison, &options->output, err);
}

const struct command compare_command = {
	.name = "compare",
	.summary = "judge the change between two saved results",
	.usage = "BEFORE AFTER [OPTION...]",
	.about = "Gives each scenario's change, its 95% interval and a verdict, and exits 3 on a\n"
		 "regression. In place of two results it takes one file that 'ab -o' saved.",
	.example = "srv6bench compare before.json after.json --format commit",
	.options = rows,
	.options_size = sizeof(struct compare_options),
	.run = compare,
};
