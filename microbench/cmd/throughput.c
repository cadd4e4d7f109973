// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/command.h"
#include "result/result.h"

static int throughput(struct options *options, struct srv6_error *err)
{
	struct plan *plan = plan_make(options->operands, &options->plan, err);
	struct generator *generator =
		plan ? generator_open(&options->generator, &options->machine, plan, err) : NULL;
	json_t *document = NULL;
	struct srv6_error later;
	int ret = -1;

	options->rates.runs = options->plan.runs;
	if (generator) {
		document = rates_measure(generator, &options->rates, &ret, err);
		ret = generator_close(generator, ret, err);
	}
	if (document)
		ret |= result_show(document, options->json, ret ? &later : err);
	if (document && options->output)
		ret |= result_save(document, options->output, ret ? &later : err);
	json_decref(document);
	plan_free(plan);
	return ret;
}

const struct command throughput_command = {
	.name = "throughput",
	.summary = "measure MRR, PDR and NDR",
	.usage = "SCENARIO... [OPTION...]",
	.about = "Verifies a forwarded packet of each scenario, then searches for the highest\n"
		 "rates. --gen local needs no second machine; T-Rex needs 'srv6ctl testbed up'.\n"
		 "Ctrl-C stops the traffic, and keeps what was measured.",
	.example = "srv6bench throughput forward6 encap l2encap --gen trex://tester -o rates.json",
	.groups = TAKES_JSON | TAKES_MACHINE | TAKES_RUNS | TAKES_SETUP | TAKES_OUTPUT |
		  TAKES_TRAFFIC | TAKES_SEARCH,
	.run = throughput,
};
