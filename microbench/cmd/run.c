// SPDX-License-Identifier: GPL-2.0-only
/* srv6bench run: times scenarios on one machine. */
#include "cmd/command.h"
#include "cmd/output.h"
#include "measure/measure.h"

struct run_options {
	struct machine_choice machine;
	struct suite_options suite;
	struct output_options output;
};

#define AT(member) offsetof(struct run_options, member)

static const struct option_row rows[] = {
	OPTION_GROUP(machine_group, AT(machine)),
	SUITE_GROUPS(AT(suite)),
	OPTION_GROUP(setup_group, AT(suite)),
	OPTION_GROUP(shell_group, AT(suite)),
	{ "output-pcap", "FILE", parse_output_path, AT(suite.output_pcap),
	  "save the frames that the kernel sends, as a pcap" },
	OPTION_GROUP(save_group, AT(output)),
	OPTION_GROUP(json_group, AT(output)),
	{},
};

static int run(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	struct run_options *options = own;
	struct machine_options machine;
	struct machine_options *const machines[] = { &machine };
	struct document document = {};
	const struct suite *suite;

	if (machine_of_choice(&options->machine, arguments, &machine, err))
		return -1;
	machine.cpus_needed = 1;
	if (machine_options_check(&machine, &count_machine, err))
		return -1;
	if (options->output.path && streq(options->output.path, options->suite.output_pcap ?: ""))
		return srv6_bad_input(
			err, "-o and --output-pcap name one file; give them different names");
	options->suite.command = arguments->words;
	options->suite.outputs = arguments->outputs;
	suite = suite_make(arguments->operands, &options->suite, err);
	if (!suite)
		return -1;
	if (measure(suite, machines, ARRAY_SIZE(machines), NULL, &document.set, err))
		return -1;
	return output_document(&document, &options->output, err);
}

const struct command run_command = {
	.name = "run",
	.summary = "time scenarios, and print their histograms",
	.usage = "SCENARIO[:KEY=VALUE,...]... [OPTION...]",
	.about = "Times each scenario in its own network namespace. Without --on, it uses kvm if\n"
		 "that works, and otherwise count, which counts instructions instead of time. A\n"
		 "scenario may be a file: a path with a / in it, or NAME.scenario.",
	.example = "srv6bench run forward6 encap encap:tunsrc=off --kernel 6.12 -o result.json",
	.options = rows,
	.options_size = sizeof(struct run_options),
	.run = run,
};
