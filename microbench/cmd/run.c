// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/command.h"
#include "result/result.h"

static int run(struct options *options, struct srv6_error *err)
{
	struct plan *plan;
	struct machine_options *machine = &options->machine;
	json_t *document;
	int ret;

	machine->cpus_needed = 1;
	if (machine_options_check(machine, "count", err))
		return -1;
	plan = plan_make(options->operands, &options->plan, err);
	ret = plan ? result_measure(plan, &machine, 1, &document, err) : -1;
	plan_free(plan);
	if (ret)
		return -1;

	/* Printed whatever becomes of the file, so that a full disk does not lose the figures. */
	ret = result_show(document, options->json, err);
	if (options->output)
		ret = result_save(document, options->output, err) ?: ret;
	json_decref(document);
	return ret;
}

const struct command run_command = {
	.name = "run",
	.summary = "time scenarios, and print their histograms",
	.usage = "SCENARIO[:KEY=VALUE,...]... [OPTION...]",
	.about = "Times each scenario in a namespace of its own. Without --on it uses kvm where\n"
		 "that works, and elsewhere count, whose unit is instructions.",
	.example = "srv6bench run forward6 encap encap:tunsrc=off --kernel 6.12 -o result.json",
	.groups = TAKES_JSON | TAKES_MACHINE | TAKES_PLAN | TAKES_OUTPUT,
	.run = run,
};
