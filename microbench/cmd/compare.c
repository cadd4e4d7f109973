// SPDX-License-Identifier: GPL-2.0-only
/* srv6bench compare: compares two saved results. */
#include "analysis/causes.h"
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

static const struct result_set *set_of(const struct document *document, const char *path,
				       struct srv6_error *err)
{
	if (document->comparison)
		srv6_bad_input(err,
			       "%s: it is a comparison; give it, alone, to 'srv6bench compare'",
			       path);
	if (document->sweep)
		srv6_bad_input(err,
			       "%s: it is a sweep, and not one result; 'srv6bench show' prints it",
			       path);
	if (document->profiles)
		srv6_bad_input(err, "%s: it is a profile; 'srv6bench explain' compares two", path);
	return document->set;
}

const struct comparison *compare_with_file(const struct document *before, char *const paths[2],
					   double threshold, struct srv6_error *err)
{
	struct comparison *comparison;
	struct document after;

	if (!set_of(before, paths[0], err) ||
	    document_load(paths[1], all_result_kinds, &after, err) ||
	    !set_of(&after, paths[1], err))
		return NULL;
	comparison = compare_results(before->set, after.set, threshold, false, err);
	if (comparison)
		causes_note_absence(comparison);
	return comparison;
}

static int compare(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	const struct compare_options *options = own;
	const bool is_one_file = count_operands(arguments) == 1;
	char *const *paths = arguments->operands;
	const struct comparison *comparison;
	struct document first;

	if (!is_one_file &&
	    expect_operands(arguments, 2, "two result files, or one of 'ab -o'", err))
		return -1;
	if (document_load(paths[0], all_result_kinds, &first, err))
		return -1;
	if (is_one_file && !first.comparison)
		return srv6_bad_input(err,
				      "%s is not a file of 'ab -o', so a second result is needed",
				      paths[0]);
	if (is_one_file)
		comparison = compare_again(first.comparison, options->threshold, err);
	else
		comparison = compare_with_file(&first, paths, options->threshold, err);
	if (!comparison)
		return -1;
	return output_verdict(comparison, &options->output, err);
}

const struct command compare_command = {
	.name = "compare",
	.summary = "judge the change between two saved results",
	.usage = "BEFORE AFTER [OPTION...]",
	.about =
		"Gives each scenario's change, its 95% confidence interval and a verdict. Exits 3\n"
		"on a regression, and 2 if it cannot judge, for example if a side has only one\n"
		"timed run. In place of two results it takes one file that 'ab -o' saved.",
	.example = "srv6bench compare before.json after.json --format commit",
	.options = rows,
	.options_size = sizeof(struct compare_options),
	.run = compare,
};
