// SPDX-License-Identifier: GPL-2.0-only
/* srv6bench show: a saved file as text, CSV or a picture. Unlike compare, it never exits 3. */
#include "analysis/compare.h"
#include "cmd/command.h"
#include "cmd/output.h"
#include "measure/kind.h"
#include "report/svg.h"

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
	if (!comparison || output_comparison(comparison, output, err) < 0)
		return -1;
	return SRV6_DONE;
}

static const struct result_set *select_results(const struct result_set *set, char *const *names,
					       struct srv6_error *err)
{
	struct result_set *selected = pool_alloc(1, sizeof(*selected));

	selected->environment = set->environment;
	selected->skipped = set->skipped;
	selected->stored = set->stored;
	for (; *names; names++) {
		const struct result *result = result_set_find(set, *names);

		if (!result) {
			srv6_bad_input(err, "the file has no result for '%s'", *names);
			return NULL;
		}
		if (!result_set_find(selected, *names))
			*list_append(&selected->results) = *result;
	}
	return selected;
}

static int show(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	const struct show_options *options = own;
	const struct output_options *output = &options->output;
	char *const *operands = arguments->operands;
	const struct comparison *saved;
	struct document document;

	if (!operands[0])
		return srv6_bad_input(err, "expected a result file");
	if (operands[1] && file_is_regular(operands[1])) {
		if (expect_operands(arguments, 2, "two result files", err))
			return -1;
		return show_comparison(compare_two_files(operands[0], operands[1],
							 DEFAULT_THRESHOLD, err),
				       output, err);
	}

	if (document_load(operands[0], all_result_kinds, &document, err))
		return -1;
	if (document.set && operands[1]) {
		document.set = select_results(document.set, operands + 1, err);
		if (!document.set)
			return -1;
	} else if (expect_operands(arguments, 1, "a result file", err)) {
		return -1;
	}

	saved = document.comparison;
	if (saved)
		return show_comparison(compare_results(saved->before, saved->after,
						       DEFAULT_THRESHOLD, false, err),
				       output, err);
	/* Asked for a picture alone, we print nothing. */
	if (output->svg && output->format == OUTPUT_UNCHOSEN)
		return draw_document(&document, output->svg, err);
	return output_document(&document, output, err);
}

const struct command show_command = {
	.name = "show",
	.summary = "print or draw what run, ab or sweep saved",
	.usage = "FILE [SCENARIO...|AFTER] [OPTION...]",
	.about = "Prints a saved file again, or only the scenarios named. FILE may be -. --svg\n"
		 "draws histograms, a key's range as a curve, or a sweep; a comparison, or two\n"
		 "results, are laid over each other.",
	.example = "srv6bench show result.json --svg result.svg",
	.options = rows,
	.options_size = sizeof(struct show_options),
	.run = show,
};
