// SPDX-License-Identifier: GPL-2.0-only
/* srv6bench ab: measures two kernels or set-ups in turns, and compares them. */
#include "analysis/ab.h"
#include "analysis/ab_pass.h"
#include "analysis/causes.h"
#include "base/progress.h"
#include "cmd/command.h"
#include "cmd/output.h"
#include "cmd/replay.h"
#include "report/check_text.h"

/* The kernel's limit on the length of one argument of a command. */
#define MAX_SETUP_BYTES (128 << 10)

struct ab_options {
	struct machine_choice machine;
	struct suite_options suite;
	struct texts setups;
	double threshold;
	struct output_options output;
};

#define AT(member) offsetof(struct ab_options, member)

static const struct option_row rows[] = {
	OPTION_GROUP(machine_group, AT(machine)),
	OPTION_GROUP(base_patch_group, AT(machine)),
	SUITE_GROUPS(AT(suite)),
	{ "setup", "COMMAND", parse_texts, AT(setups),
	  "a shell command to run in each scenario's namespace", .max = MAX_SETUP_BYTES },
	OPTION_GROUP(differs_group, AT(suite)),
	OPTION_GROUP(threshold_group, AT(threshold)),
	OPTION_GROUP(format_group, AT(output)),
	OPTION_GROUP(export_group, AT(output)),
	OPTION_GROUP(save_group, AT(output)),
	OPTION_GROUP(json_group, AT(output)),
	{},
};

static bool are_one_kernel(const struct machine_options *a, const struct machine_options *b)
{
	return streq(a->kernel->image, b->kernel->image) && streq(a->append, b->append);
}

static bool are_alike(const struct machine_options *a, const struct machine_options *b)
{
	return are_one_kernel(a, b) && streq(a->cpu_model ?: "", b->cpu_model ?: "");
}

static bool is_two_files(const struct suite *suite)
{
	return suite->named == 2 && spec_names_a_file(suite->jobs[0].spec.name) &&
	       suite->jobs[0].spec.catalogue == suite->jobs[1].spec.catalogue;
}

/*
 * Builds the suite for both sides. Two scenario files become the two sides only if no option makes
 * the sides differ. Otherwise both files are measured on both sides.
 */
static const struct suite *make_suite(struct ab_options *options, const struct arguments *arguments,
				      struct srv6_error *err)
{
	const char *second_setup = NULL;
	const struct suite *suite;

	if (setup_of_side(&options->setups, 0, 2, &options->suite.setup, err) ||
	    setup_of_side(&options->setups, 1, 2, &second_setup, err))
		return NULL;
	options->suite.command = arguments->words;
	options->suite.outputs = arguments->outputs;
	suite = suite_make(arguments->operands, &options->suite, err);
	if (!suite)
		return NULL;
	if (options->setups.count > 1)
		return suite_of_two_setups(suite, second_setup);
	if (is_two_files(suite) && !machine_choice_has_sides(&options->machine))
		return suite_of_two_jobs(suite);
	return suite;
}

static int refuse(const struct ab_options *options, const struct machine_options sides[2],
		  struct findings *findings, struct srv6_error *err)
{
	const struct finding *failure = &findings->items[findings->count - 1];
	const bool is_change = failure->type == DIFFERENCE_CHANGE;

	replay_add_commands(findings, &options->machine, sides);
	return srv6_refused(
		err, 0, "no verdict, since %s: %s\n%.6000s%s",
		is_change ? "the two kernels treat packets differently" :
			    "the second kernel has a fault",
		failure->summary, finding_details(failure, "  "),
		is_change ? "If that is intended, --output-differs measures it all the same" :
			    "'srv6bench check' with the same kernels looks further");
}

static int compare_behaviour(const struct ab_options *options, const struct suite *suite,
			     struct machine_options sides[2], struct differential_report *report,
			     struct srv6_error *err)
{
	int is_fit;

	if (ab_prepare(suite, &sides[0], &sides[1], err))
		return -1;
	if (are_one_kernel(&sides[0], &sides[1]))
		return 0;
	is_fit = ab_pass_run(suite, sides, report, err);
	if (is_fit == 0)
		return refuse(options, sides, &report->findings, err);
	return is_fit < 0 ? -1 : 0;
}

static int ab(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	struct ab_options *options = own;
	struct machine_options sides[2];
	struct machine_options *before = &sides[0], *after = &sides[1];
	const struct comparison *comparison;
	struct differential_report behaviour = {};
	struct comparison explained;
	const struct suite *suite;

	for (size_t i = 0; i < ARRAY_SIZE(sides); i++) {
		if (machine_of_side(&options->machine, arguments, i, ARRAY_SIZE(sides), &sides[i],
				    err))
			return -1;
		if (ab_check(&sides[i], &options->suite, err))
			return -1;
	}
	suite = make_suite(options, arguments, err);
	if (!suite || compare_behaviour(options, suite, sides, &behaviour, err))
		return -1;
	comparison = ab_run(suite, before, after, options->threshold, err);
	if (!comparison)
		return -1;
	explained = *comparison;
	explained.output_differences = ab_pass_differences(suite, &behaviour);
	if (are_alike(before, after) && !suite->after)
		note("both sides are the same kernel, so any difference is noise; '--rev HEAD --rev .' would measure a tree's uncommitted edits");
	else
		causes_add(&explained, suite, before, after);
	return output_verdict(&explained, &options->output, err);
}

const struct command ab_command = {
	.name = "ab",
	.summary = "measure two kernels or set-ups in turns, and judge the change",
	.usage = "SCENARIO... [OPTION...]",
	.about = "Measures the scenarios on two sides, before and after, and compares them. The\n"
		 "sides differ by --patch, or by one of these options given twice, first for\n"
		 "before and then for after: --kernel, --rev, --append, --config, --config-add,\n"
		 "--cc, --cpu-model or --setup. An option that is given once applies to both.\n"
		 "If no option makes the sides differ, two scenario files can be the two sides.\n"
		 "A source tree is only read. Unless --output-differs is given, two kernels must\n"
		 "first treat generated packets alike. The report ends with the functions that\n"
		 "changed. Exits 3 on a regression, and 2 if it cannot judge.",
	.example = "srv6bench ab --kernel ~/linux --patch fix.patch encap l2encap --on uml",
	.options = rows,
	.options_size = sizeof(struct ab_options),
	.run = ab,
};
