// SPDX-License-Identifier: GPL-2.0-only
/* srv6bench bisect: finds the commit that changed one scenario's cost. */
#include "analysis/ab.h"
#include "analysis/bisect.h"
#include "cmd/command.h"
#include "cmd/output.h"

struct bisect_options {
	struct machine_choice machine;
	struct suite_options suite;
	const char *good, *bad;
	double threshold;
	struct output_options output;
};

#define AT(member) offsetof(struct bisect_options, member)

static const struct option_row rows[] = {
	{ "good", "REVISION", parse_text, AT(good), "a revision from before the cost changed" },
	{ "bad", "REVISION", parse_text, AT(bad), "a revision from after the cost changed" },
	OPTION_GROUP(machine_group, AT(machine)),
	SUITE_GROUPS(AT(suite)),
	OPTION_GROUP(setup_group, AT(suite)),
	OPTION_GROUP(differs_group, AT(suite)),
	OPTION_GROUP(threshold_group, AT(threshold)),
	OPTION_GROUP(format_group, AT(output)),
	OPTION_GROUP(json_group, AT(output)),
	{},
};

static int print_bisection(const struct bisection *bisection, const struct output_options *output,
			   struct srv6_error *err)
{
	const struct document document = { .comparison = bisection->comparison };

	if (output->format == OUTPUT_JSON)
		return fields_print(bisection_fields, bisection, err);
	printf("The step of %+.2f%% comes with%s:\n", bisection->step,
	       bisection->culprit ? "" : " one of");
	list_for_each(commit, &bisection->candidates)
		printf("  %.12s (\"%s\")\n", commit->hash, commit->subject);
	if (!bisection->comparison)
		return 0;
	putchar('\n');
	return output_document(&document, output, err);
}

static int run_bisect(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	struct bisect_options *options = own;
	struct machine_options good;
	struct bisection bisection;
	const struct suite *suite;

	if (!options->good || !options->bad || options->machine.revs.count)
		return srv6_bad_input(err, "bisect takes --good and --bad, and no --rev");
	if (machine_of_choice(&options->machine, arguments, &good, err))
		return -1;
	good.request.name = good.request.name ?: ".";
	good.request.rev = options->good;
	if (ab_check(&good, &options->suite, err))
		return -1;
	options->suite.command = arguments->words;
	suite = suite_make(arguments->operands, &options->suite, err);
	if (!suite)
		return -1;
	if (suite->named > 1)
		return srv6_bad_input(err, "bisect follows one scenario; name only one");

	if (bisect(suite, &good, options->bad, options->threshold, &bisection, err))
		return -1;
	if (print_bisection(&bisection, &options->output, err))
		return -1;
	if (!bisection.culprit)
		return srv6_refused(
			err, 0,
			"commits that could not be measured hide which one caused the change");
	return SRV6_DONE;
}

const struct command bisect_command = {
	.name = "bisect",
	.summary = "find the commit that made a scenario slower or faster",
	.usage = "--good REVISION --bad REVISION SCENARIO [OPTION...]",
	.about = "Runs git bisect in a private clone, so the repository (--kernel, or the\n"
		 "current directory) is only read. A commit that cannot be measured is skipped.",
	.example = "srv6bench bisect --kernel ~/linux --good v6.11 --bad v6.12 fib6",
	.options = rows,
	.options_size = sizeof(struct bisect_options),
	.run = run_bisect,
};
