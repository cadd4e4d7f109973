// SPDX-License-Identifier: GPL-2.0-only
/* srv6bench lab: boots a guest and runs the user's own commands in it. */
#include "base/fields.h"
#include "cmd/command.h"
#include "lab/machine.h"
#include "lab/serve.h"

struct lab_options {
	struct machine_choice machine;
	const char *serve;
	uint32_t nics;
	bool prepare;
	struct output_options output;
};

#define AT(member) offsetof(struct lab_options, member)

static const struct option_row rows[] = {
	OPTION_GROUP(machine_group, AT(machine)),
	{ "serve", "SOCKET", parse_text, AT(serve), "keep the guest running, for --attach" },
	{ "nics", "N", parse_number, AT(nics), "add this many unconnected emulated e1000e devices",
	  .min = 1, .max = MAX_NICS },
	{ "prepare", NULL, parse_flag, AT(prepare),
	  "only fetch or build the kernel, and print its paths" },
	OPTION_GROUP(json_group, AT(output)),
	{},
};

static const struct field kernel_fields[] = {
	{ "release", &field_text, offsetof(struct kernel, release) },
	{ "image", &field_text, offsetof(struct kernel, image) },
	{ "build", &field_text, offsetof(struct kernel, build) },
	{ "root", &field_text, offsetof(struct kernel, root) },
	{ "module", &field_text, offsetof(struct kernel, module) },
	{},
};

static int prepare(struct machine_options *machine, enum output_format format,
		   struct srv6_error *err)
{
	const struct kernel *kernel;

	if (machine_prepare(machine, err))
		return -1;
	kernel = machine->kernel;
	if (format == OUTPUT_JSON)
		return fields_print(kernel_fields, kernel, err);
	printf("release  %s\nimage    %s\nbuild    %s\nroot     %s\nmodule   %s\n", kernel->release,
	       kernel->image, kernel->build, kernel->root, kernel->module);
	return SRV6_DONE;
}

static int run_in_guest(struct machine_options *options, char *const *argv, struct srv6_error *err)
{
	struct machine *machine = machine_start(options, err);
	int status;

	if (!machine)
		return -1;
	status = machine_exec(machine, NO_NETNS, (const char *const *)argv, err);
	if (machine_stop(machine, status < 0 ? -1 : 0, err))
		return -1;
	return status;
}

static int check_options(const struct lab_options *options, const struct arguments *arguments,
			 struct srv6_error *err)
{
	static const char *const for_booting[] = { "append",	"nics",	   "cpu",
						   "cpu-model", "timeout", NULL };
	const bool has_command = arguments->operands[0], serves = options->serve;

	if (has_command + serves + options->prepare != 1)
		return srv6_bad_input(err,
				      "lab takes one of: a command after --, --serve or --prepare");
	if (options->machine.attach && !has_command)
		return srv6_bad_input(err, "--attach needs a command");
	if (options->output.format == OUTPUT_JSON && !options->prepare)
		return srv6_bad_input(err,
				      "--json goes with --prepare; a command prints what it likes");
	if (options->machine.kind && !options->machine.kind->is_guest)
		return srv6_bad_input(err, "lab runs a guest, so it takes no --on %s",
				      options->machine.kind->name);
	if (options->prepare)
		return options_refuse(arguments, for_booting, "with --prepare, which boots nothing",
				      err);
	return 0;
}

static int lab(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	const struct lab_options *options = own;
	struct machine_options machine;

	if (check_options(options, arguments, err) ||
	    machine_of_choice(&options->machine, arguments, &machine, err))
		return -1;
	machine.nics = options->nics;
	if (machine_options_check(&machine, &emulated_machine, err))
		return -1;

	if (options->prepare)
		return prepare(&machine, options->output.format, err);
	if (options->serve)
		return serve_machine(&machine, options->serve, err);
	return run_in_guest(&machine, arguments->operands, err);
}

const struct command lab_command = {
	.name = "lab",
	.summary = "run any command as root in a throw-away guest",
	.usage = "[OPTION...] -- COMMAND [ARGUMENT...]",
	.about = "The guest sees this machine's files, read-only, and can write in /run. It has\n"
		 "no network. srv6ctl and srv6bench are on its PATH, and SRV6BENCH_MODULE has the\n"
		 "path of the kernel module. lab exits with the command's exit status.",
	.example = "srv6bench lab --kernel 6.1 -- sh -c 'insmod $SRV6BENCH_MODULE && uname -r'",
	.options = rows,
	.options_size = sizeof(struct lab_options),
	.runs_a_command = true,
	.run = lab,
};
