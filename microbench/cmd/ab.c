// SPDX-License-Identifier: GPL-2.0-only
/* srv6bench ab: two kernels measured in turns, and their comparison. */
#include "analysis/ab.h"
#include "analysis/causes.h"
#include "base/progress.h"
#include "cmd/command.h"
#include "cmd/output.h"

struct ab_options {
	struct machine_choice machine;
	struct suite_options suite;
	double threshold;
	struct output_options output;
};

#define AT(member) offsetof(struct ab_options, member)

static const struct option_row rows[] = {
	OPTION_GROUP(machine_group, AT(machine)),
	OPTION_GROUP(base_patch_group, AT(machine)),
	SUITE_GROUPS(AT(suite)),
	OPTION_GROUP(threshold_group, AT(threshold)),
	OPTION_GROUP(format_group, AT(output)),
	OPTION_GROUP(export_group, AT(output)),
	OPTION_GROUP(save_group, AT(output)),
	OPTION_GROUP(json_group, AT(output)),
	{},
};

static bool are_alike(const struct machine_options *a, const struct machine_options *b)
{
	return streq(a->kernel->image, b->kernel->image) && streq(a->append, b->append) &&
	       streq(a->cpu_model ?: "", b->cpu_model ?: "");
}

static int ab(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	struct ab_options *options = own;
	struct machine_options sides[2];
	struct machine_options *before = &sides[0], *after = &sides[1];
	const struct comparison *comparison;
	struct comparison explained;
	const struct suite *suite;

	for (size_t i = 0; i < ARRAY_SIZE(sides); i++) {
		if (machine_of_side(&options->machine, arguments, i, ARRAY_SIZE(sides), &sides[i],
				    err))
			return -1;
		if (ab_check(&sides[i], &options->suite, err))
			return -1;
	}
	options->suite.command = arguments->words;
	suite = suite_make(arguments->operands, &options->suite, err);
	if (!suite)
		return -1;
	comparison = ab_run(suite, before, after, options->threshold, err);
	if (!comparison)
		return -1;
	explained = *comparison;
	if (are_alike(before, after))
		note("both sides are the same kernel, so any difference is noise");
	else
		causes_add(&explained, suite, before, after);
	return output_comparison(&explained, &options->output, err);
}

const struct command ab_command = {
	.name = "ab",
	.summary = "measure two kernels in turns, and judge the change",
	.usage = "SCENARIO... [OPTION...]",
	.about = "The two sides differ by --patch, or by an option that is given twice, first for\n"
		 "before and then for after: --kernel, --rev, --append, --config, --cc or\n"
		 "--cpu-model. Given once, those are for both. A source tree is only read. Where\n"
		 "it can trace, it ends with the functions that changed. Exits 3 on a regression.",
	.example = "srv6bench ab --kernel ~/linux --patch fix.patch encap l2encap --on uml",
	.options = rows,
	.options_size = sizeof(struct ab_options),
	.run = ab,
};
