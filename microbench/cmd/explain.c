// SPDX-License-Identifier: GPL-2.0-only
/*
 * srv6bench explain: prints an exact profile of one operation, or the difference between two
 * profiles.
 */
#include "base/document_text.h"
#include "base/errors.h"
#include "cmd/command.h"
#include "cmd/output.h"
#include "measure/kind.h"
#include "measure/trace/profiler.h"
#include "report/profile.h"

#define MAX_SIDES 2

struct explain_options {
	struct machine_choice machine;
	struct suite_options suite;
	struct profiler_options profiler;
	struct profile_view view;
	const char *callgrind;
	struct output_options output;
};

#define AT(member) offsetof(struct explain_options, member)

static const struct option_row rows[] = {
	{ "tree", NULL, parse_flag, AT(view.tree),
	  "print the tree of calls, in order of execution" },
	{ "lines", NULL, parse_flag, AT(view.lines), "print the instructions of each source line" },
	{ "top", "N", parse_number, AT(view.rows), "print this many rows of a table; 0 for all",
	  TEXT_OF(DEFAULT_PROFILE_ROWS), .max = UINT32_MAX - 1 },
	{ "shared", NULL, parse_flag, AT(profiler.shared),
	  "list the cache lines that two CPUs contend for" },
	{ "max-steps", "N", parse_number, AT(profiler.max_steps),
	  "give up after this many instructions", TEXT_OF(DEFAULT_MAX_STEPS), .min = 1,
	  .max = 10000000 },
	{ "callgrind", "FILE", parse_output_path, AT(callgrind),
	  "save the profile for KCachegrind" },
	{ "svg", "FILE", parse_output_path, AT(output.svg), "draw a flame graph in this file" },
	OPTION_GROUP(machine_group, AT(machine)),
	OPTION_GROUP(base_patch_group, AT(machine)),
	OPTION_GROUP(table_group, AT(suite)),
	OPTION_GROUP(sample_group, AT(suite)),
	OPTION_GROUP(setup_group, AT(suite)),
	OPTION_GROUP(save_group, AT(output)),
	OPTION_GROUP(json_group, AT(output)),
	{},
};

/*
 * Returns true if the operand is a saved profile and not a scenario. This goes by the file's
 * content, not its name: JSON starts with a brace, and a scenario file never does.
 */
static bool names_a_profile(const char *operand)
{
	struct srv6_error ignored;
	const char *text = document_text(operand, &ignored);

	return text && text[strspn(text, " \t\r\n")] == '{';
}

static int load_profiles(const struct arguments *arguments, struct profiles *profiles,
			 struct srv6_error *err)
{
	static const char *const for_tracing[] = {
		"shared",     "max-steps", "on",	 "kernel", "rev",    "patch",
		"base-patch", "config",	   "config-add", "cc",	   "append", "cpu",
		"cpu-model",  "timeout",   "commit",	 "attach", "table",  "addresses",
		"samples",    "seed",	   "setup",	 NULL
	};

	if (options_refuse(arguments, for_tracing, "with saved profiles", err))
		return -1;
	for (char *const *path = arguments->operands; *path; path++) {
		struct document document;

		if (document_load(*path, all_result_kinds, &document, err))
			return -1;
		if (!document.profiles)
			return srv6_bad_input(err, "%s is not a file of 'explain -o'", *path);
		list_for_each(profile, document.profiles)
			*list_append(profiles) = *profile;
	}
	if (profiles->count > MAX_SIDES)
		return srv6_bad_input(
			err, "these files hold %zu profiles, but explain compares at most two",
			profiles->count);
	return 0;
}

/*
 * Returns the jobs to trace on one of the kernels. A single kernel traces all scenarios. With two
 * kernels, the first traces the first scenario and the second traces the last.
 */
static struct job_list jobs_of(const struct suite *suite, size_t kernel, size_t nkernels)
{
	struct job_list jobs = {};

	if (nkernels > 1)
		*list_append(&jobs) = kernel ? suite->named - 1 : 0;
	else
		for (size_t i = 0; i < suite->named; i++)
			*list_append(&jobs) = i;
	return jobs;
}

static int choose_machine(const struct explain_options *options, const struct arguments *arguments,
			  size_t kernel, size_t nkernels, struct machine_options *machine,
			  struct srv6_error *err)
{
	if (machine_of_side(&options->machine, arguments, kernel, nkernels, machine, err))
		return -1;
	/* Default to --on count even where KVM works, since a kvm guest cannot be traced. */
	if (!machine->kind && !machine->attach)
		machine->kind = &count_machine;
	return machine_options_check(machine, &count_machine, err);
}

static int trace_profiles(struct explain_options *options, const struct arguments *arguments,
			  struct profiles *profiles, struct srv6_error *err)
{
	const size_t nkernels = machine_choice_has_sides(&options->machine) ? MAX_SIDES : 1;
	struct machine_options machines[MAX_SIDES];
	const struct suite *suite;

	options->suite.command = arguments->words;
	options->suite.outputs = arguments->outputs;
	suite = suite_make(arguments->operands, &options->suite, err);
	if (!suite)
		return -1;
	if (suite->named > MAX_SIDES)
		return srv6_bad_input(err, "explain takes one scenario or two, and these are %zu",
				      suite->named);
	if (options->callgrind && (suite->named > 1 || nkernels > 1))
		return srv6_bad_input(
			err, "--callgrind holds one profile, and this command would make two");
	for (size_t i = 0; i < nkernels; i++) {
		if (choose_machine(options, arguments, i, nkernels, &machines[i], err))
			return -1;
		for (size_t job = 0; job < suite->named; job++)
			if (profiler_check(&suite->jobs[job], &machines[i], &options->profiler,
					   err))
				return -1;
	}

	if (options->view.lines)
		options->profiler.lines = LINES_NEEDED;
	else if (options->callgrind || options->output.path)
		options->profiler.lines = LINES_IF_THERE;
	for (size_t i = 0; i < nkernels; i++) {
		const struct job_list jobs = jobs_of(suite, i, nkernels);

		if (profiler_run(suite, &jobs, &machines[i], &options->profiler, profiles, err))
			return -1;
	}
	return 0;
}

static int check_view(const struct explain_options *options, const struct profiles *profiles,
		      struct srv6_error *err)
{
	if (options->callgrind && profiles->count > 1)
		return srv6_bad_input(err, "--callgrind holds one profile, and these are two");
	list_for_each(profile, profiles)
		if (options->view.lines && !profile->lines.count)
			return srv6_bad_input(
				err,
				"the profile of %s has no lines, since its kernel had no debug information; trace it again with --config small",
				profile->scenario);
	return 0;
}

static int explain(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	struct explain_options *options = own;
	const char *first = arguments->operands[0];
	struct profiles profiles = {};
	const struct document document = { .profiles = &profiles };
	int ret;

	if (first && names_a_profile(first))
		ret = load_profiles(arguments, &profiles, err);
	else
		ret = trace_profiles(options, arguments, &profiles, err);
	if (ret || check_view(options, &profiles, err))
		return -1;

	options->output.view = &options->view;
	ret = output_document(&document, &options->output, err);
	if (options->callgrind)
		ret |= save_callgrind(&profiles.items[0], options->callgrind,
				      first_error(ret, err));
	return ret;
}

const struct command explain_command = {
	.name = "explain",
	.summary = "say where an operation's instructions go, or why two differ",
	.usage = "SCENARIO|FILE [SCENARIO|FILE] [OPTION...]",
	.about =
		"Steps through one operation, and counts the instructions of each function. It\n"
		"prints a difference if you give two scenarios, two saved profiles, a --patch, or\n"
		"an option such as --kernel twice. It works with --on count (the default), uml\n"
		"and emulated.",
	.example = "srv6bench explain encap l2encap",
	.options = rows,
	.options_size = sizeof(struct explain_options),
	.run = explain,
};
