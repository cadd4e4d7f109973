// SPDX-License-Identifier: GPL-2.0-only
#include "base/progress.h"
#include "cmd/command.h"
static int run_duel(struct machine_options sides[2], const struct options *options,
		    struct srv6_error *err)
{
	struct plan *plan = plan_make(options->operands, &options->plan, err);
	json_t *comparison =
		plan ? duel(plan, &sides[0], &sides[1], options->compare.threshold, err) : NULL;

	plan_free(plan);
	if (comparison && streq(sides[0].kernel->image, sides[1].kernel->image) &&
	    streq(sides[0].append, sides[1].append))
		note("both sides are the same kernel, so any difference is noise");
	return compare_report(comparison, options, err);
}

static int ab(struct options *options, struct srv6_error *err)
{
	struct machine_options sides[2];
	int ret;

	for (size_t i = 0; i < 2; i++)
		if (options_side(options, i, 2, &sides[i], err) ||
		    duel_check(&sides[i], &options->plan, err))
			return -1;
	ret = run_duel(sides, options, err);
	free(sides[0].kernel);
	free(sides[1].kernel);
	return ret;
}

const struct command ab_command = {
	.name = "ab",
	.summary = "measure two kernels in turns, and judge the change",
	.usage = "SCENARIO... [OPTION...]",
	.about = "The two sides differ by --patch, or by an option that is given twice, first for\n"
		 "before and then for after: --kernel, --rev, --append, --config or --cc. Given\n"
		 "once, those are for both. A source tree is only read. Exits 3 on a regression.",
	.example = "srv6bench ab --kernel ~/linux --patch fix.patch encap l2encap --on uml",
	.groups = TAKES_JSON | TAKES_MACHINE | TAKES_PLAN | TAKES_OUTPUT | TAKES_COMPARE |
		  TAKES_SIDES | TAKES_EXPORT,
	.run = ab,
};
