// SPDX-License-Identifier: GPL-2.0-only
/* srv6bench throughput: finds the highest packet rates that scenarios can forward. */
#include <srv6/words.h>

#include "base/errors.h"
#include "cmd/command.h"
#include "cmd/output.h"
#include "measure/throughput/throughput.h"

#define MAX_LOSS_PERCENT 50

struct throughput_command_options {
	struct machine_choice machine;
	struct suite_options suite;
	struct traffic_options traffic;
	struct throughput_options search;
	struct output_options output;
};

static int parse_method(const struct option_row *row, const char *word, void *member,
			struct srv6_error *err)
{
	const int method = srv6_choose(word, "method", search_methods, err);

	if (method < 0)
		return -1;
	*(enum search_method *)member = method;
	return 0;
}

#define AT(member) offsetof(struct throughput_command_options, member)

static const struct option_row rows[] = {
	OPTION_GROUP(machine_group, AT(machine)),
	OPTION_GROUP(table_group, AT(suite)),
	OPTION_GROUP(runs_group, AT(suite)),
	OPTION_GROUP(setup_group, AT(suite)),
	OPTION_GROUP(shell_group, AT(suite)),
	OPTION_GROUP(traffic_group, AT(traffic)),
	{ "method", "METHOD", parse_method, AT(search.method),
	  "mlr (the default), srperf, or mrr (the default if emulated)" },
	{ "loss", "PERCENT", parse_percent, AT(search.loss), "the packet loss that the PDR allows",
	  "0.5", .max = MAX_LOSS_PERCENT },
	OPTION_GROUP(save_group, AT(output)),
	OPTION_GROUP(json_group, AT(output)),
	{},
};

static int throughput(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	struct throughput_command_options *options = own;
	const struct suite *suite;
	struct machine_options machine;
	struct generator *generator;
	struct document document = {};
	int ret;

	options->suite.command = arguments->words;
	options->suite.outputs = arguments->outputs;
	suite = suite_make(arguments->operands, &options->suite, err);
	if (!suite || machine_of_choice(&options->machine, arguments, &machine, err))
		return -1;
	generator = generator_open(&options->traffic.generator, &machine, suite, err);
	if (!generator)
		return -1;

	/*
	 * In an emulated guest, measure only the MRR by default. Emulated CPUs pause now and then,
	 * and so lose packets at any rate, which makes a search for the PDR or NDR slow and
	 * uninformative.
	 */
	if (generator->emulated && !generator->kind->is_remote &&
	    !option_is_given(arguments, "method") && !option_is_given(arguments, "loss"))
		options->search.method = SEARCH_MRR_ONLY;
	options->search.runs = options->suite.runs;
	options->search.seconds = options->traffic.seconds;
	ret = throughput_measure(generator, &options->search, &document.set, err);
	ret = generator_close(generator, ret, err);
	/* Even after a failure or a signal, the user gets what was measured. */
	if (document.set)
		ret |= output_document(&document, &options->output, first_error(ret, err));
	return ret;
}

const struct command throughput_command = {
	.name = "throughput",
	.summary = "measure the highest packet rates: MRR, PDR and NDR",
	.usage = "SCENARIO... [OPTION...]",
	.about = "Verifies a forwarded packet of each scenario, then searches for the highest\n"
		 "rates. --gen local needs no second machine; T-Rex needs 'srv6ctl testbed up'.\n"
		 "Ctrl-C stops the traffic, and keeps what was measured.",
	.example = "srv6bench throughput forward6 encap l2encap --gen trex://tester -o rates.json",
	.options = rows,
	.options_size = sizeof(struct throughput_command_options),
	.run = throughput,
};
