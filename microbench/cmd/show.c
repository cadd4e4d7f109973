// SPDX-License-Identifier: GPL-2.0-only
/*
 * srv6bench show: prints a saved file as text or CSV, or draws it. Unlike `compare`, it does not
 * fail on a regression.
 */
#include "analysis/compare.h"
#include "cmd/command.h"
#include "cmd/output.h"
#include "measure/kind.h"
#include "report/svg.h"
#include "report/text.h"
#include "result/select.h"

struct show_options {
	struct output_options output;
};

static const struct option_row rows[] = {
	OPTION_GROUP(export_group, offsetof(struct show_options, output)),
	OPTION_GROUP(json_group, offsetof(struct show_options, output)),
	{},
};

static int show_comparison(const struct comparison *comparison, const struct output_options *output,
			   struct srv6_error *err)
{
	if (!comparison)
		return -1;
	if (output->format == OUTPUT_UNCHOSEN && !output->svg)
		print_comparison_histograms(comparison);
	return output_comparison(comparison, output, err);
}

static int show(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	const struct show_options *options = own;
	const struct output_options *output = &options->output;
	char *const *operands = arguments->operands;
	struct document document;

	if (!operands[0])
		return srv6_bad_input(err, "expected a result file");
	if (document_load(operands[0], all_result_kinds, &document, err))
		return -1;
	/*
	 * The second operand may be a scenario or a second result file. It is taken as a file only
	 * if the first file has no scenario of that name.
	 */
	if (document.set && operands[1] && !document_has_scenario(&document, operands[1]) &&
	    (streq(operands[1], "-") || access(operands[1], F_OK) == 0)) {
		if (expect_operands(arguments, 2, "two result files", err))
			return -1;
		return show_comparison(compare_with_file(&document, operands, DEFAULT_THRESHOLD,
							 err),
				       output, err);
	}
	if (operands[1] && document_select(&document, operands + 1, err))
		return document.set && !operands[2] ? srv6_hint(err, "nor is there such a file") :
						      -1;
	if (document.comparison)
		return show_comparison(compare_again(document.comparison, DEFAULT_THRESHOLD, err),
				       output, err);
	/* With --svg and no option for a format, only draw the picture and print nothing. */
	if (output->svg && output->format == OUTPUT_UNCHOSEN)
		return draw_document(&document, output->svg, err);
	return output_document(&document, output, err);
}

const struct command show_command = {
	.name = "show",
	.summary = "print or draw what run, ab or sweep saved",
	.usage = "FILE [SCENARIO...|AFTER] [OPTION...]",
	.about =
		"Prints a saved file again, or only the scenarios named. FILE may be - for stdin.\n"
		"AFTER is a second result file, to compare with FILE. --svg draws histograms, a\n"
		"curve for a key's range of values, or a sweep. For a comparison or two results,\n"
		"it draws both sides in one picture.",
	.example = "srv6bench show result.json --svg result.svg",
	.options = rows,
	.options_size = sizeof(struct show_options),
	.run = show,
};
