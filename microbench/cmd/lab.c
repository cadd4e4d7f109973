// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/command.h"
#include "lab/kernel.h"
#include "result/result.h"

static int print_kernel(const struct options *options, struct srv6_error *err)
{
	const struct kernel *kernel = options->machine.kernel;
	const char *const fields[][2] = {
		{ "release", kernel->release }, { "image", kernel->image },
		{ "build", kernel->build },	{ "root", kernel->root },
		{ "module", kernel->module },
	};
	json_t *object;
	int ret = 0;

	object = json_object();
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		json_object_set_new(object, fields[i][0], srv6_json_text(fields[i][1]));
		if (!options->json)
			printf("%-8s %s\n", fields[i][0], fields[i][1]);
	}
	if (options->json)
		ret = result_save(object, NULL, err);
	json_decref(object);
	return ret;
}

static int run_command_line(struct options *options, struct srv6_error *err)
{
	struct machine *machine = machine_start(&options->machine, err);
	int status;

	if (!machine)
		return -1;
	status = machine_exec(machine, -1, (const char *const *)options->operands, err);
	return machine_stop(machine, status < 0 ? -1 : 0, err) ?: status;
}

static int lab(struct options *options, struct srv6_error *err)
{
	static const char *const for_booting[] = { "append", "nics", "cpu", "timeout", NULL };
	const bool has_command = options->operands[0];

	if (has_command + !!options->serve + options->prepare != 1)
		return srv6_bad_input(err,
				      "lab takes one of: a command after --, --serve or --prepare");
	if (options->machine.attach && !has_command)
		return srv6_bad_input(err, "--attach needs a command");
	if (options->json && !options->prepare)
		return srv6_bad_input(err,
				      "--json goes with --prepare; a command prints what it likes");
	if (options->machine.kind && !options->machine.kind->guest)
		return srv6_bad_input(err, "lab runs a guest, so it takes no --on host");
	if (options->prepare &&
	    options_refuse(options, for_booting, "with --prepare, which boots nothing", err))
		return -1;
	if (machine_options_check(&options->machine, "emulated", err))
		return -1;
	if (options->prepare)
		return machine_prepare(&options->machine, err) ?: print_kernel(options, err);
	return options->serve ? machine_serve(&options->machine, options->serve, err) :
				run_command_line(options, err);
}

const struct command lab_command = {
	.name = "lab",
	.summary = "run any command as root in a throw-away guest",
	.usage = "[OPTION...] -- COMMAND [ARGUMENT...]",
	.about = "The guest sees this machine's files, read-only, and can write in /run. It has\n"
		 "no network. srv6ctl and srv6bench are on its PATH, and SRV6BENCH_MODULE names\n"
		 "the module. lab exits as the command does.",
	.example = "srv6bench lab --kernel 6.1 -- sh -c 'insmod $SRV6BENCH_MODULE && uname -r'",
	.groups = TAKES_JSON | TAKES_MACHINE | TAKES_LAB,
	.run = lab,
};
