// SPDX-License-Identifier: GPL-2.0-only
/*
 * srv6bench check: runs the regression checks on one kernel or two, and prints each check's outcome
 * as soon as it is known.
 */
#include <srv6/words.h>

#include "cmd/command.h"
#include "cmd/replay.h"
#include "report/check_text.h"

#define DIFFERENTIAL "differential"
#define A_DAY 86400

struct check_options {
	struct machine_choice machine;
	struct output_options output;
	uint32_t seed, seconds;
	bool output_differs, skips_sanitizers;
	const char *replay, *directory;
};

#define AT(member) offsetof(struct check_options, member)

static const struct option_row rows[] = {
	OPTION_GROUP(machine_group, AT(machine)),
	OPTION_GROUP(base_patch_group, AT(machine)),
	{ "without", "N", parse_texts, AT(machine.without), "leave this commit of the series out" },
	{ "output-differs", NULL, parse_flag, AT(output_differs),
	  "accept changed behaviour, and fail only on faults" },
	{ "seed", "N", parse_number, AT(seed), "random seed for the generated routers", "1",
	  .max = UINT32_MAX },
	{ "duration", "SECONDS", parse_number, AT(seconds), "test generated routers for this long",
	  .min = 1, .max = A_DAY },
	{ "no-sanitizers", NULL, parse_flag, AT(skips_sanitizers),
	  "skip the extra build of each kernel with sanitizers" },
	{ "reproducers", "DIRECTORY", parse_text, AT(directory),
	  "save reproducers here, not in the cache" },
	{ "replay", "FILE", parse_text, AT(replay), "run only the steps of this reproducer" },
	OPTION_GROUP(tap_group, AT(output)),
	OPTION_GROUP(json_group, AT(output)),
	{},
};

struct chosen_checks {
	struct check *items;
	size_t count;
};

static int hint_of_two_kernels(struct srv6_error *err)
{
	return srv6_hint(err, "give --patch, or give --kernel or --rev twice");
}

/*
 * Selects the named checks, or all that apply if none is named. Each is selected once, in the order
 * of the table of checks.
 */
static int choose_checks(const char *const *names, size_t kernels, struct chosen_checks *chosen,
			 struct srv6_error *err)
{
	bool *is_named = pool_alloc(nchecks, sizeof(*is_named));

	for (const char *const *name = names; *name; name++) {
		const int row = srv6_choose_row(*name, "check", checks, nchecks, sizeof(checks[0]),
						err);

		if (row < 0)
			return -1;
		if (checks[row].needs_two_kernels && kernels == 1) {
			srv6_bad_input(err, "the check '%s' compares two kernels", *name);
			return hint_of_two_kernels(err);
		}
		is_named[row] = true;
	}
	for (size_t row = 0; row < nchecks; row++)
		if (*names ? is_named[row] : kernels > 1 || !checks[row].needs_two_kernels)
			*list_append(chosen) = checks[row];
	return 0;
}

static bool is_differential_chosen(const struct arguments *arguments)
{
	for (size_t i = 0; arguments->operands[i]; i++)
		if (streq(arguments->operands[i], DIFFERENTIAL))
			return true;
	return !arguments->operands[0];
}

static int check_options(const struct check_options *options, const struct arguments *arguments,
			 struct srv6_error *err)
{
	static const char *const of_two[] = {
		"output-differs", "seed", "duration", "no-sanitizers", "reproducers", "replay", NULL
	};
	static const char *const of_differential[] = { "seed", "duration", "no-sanitizers",
						       "reproducers", NULL };
	static const char *const of_generating[] = { "seed", "duration", "reproducers", NULL };

	if (!machine_choice_has_sides(&options->machine) &&
	    options_refuse(arguments, of_two, "with one kernel", err))
		return hint_of_two_kernels(err);
	if (!options->replay)
		return is_differential_chosen(arguments) ?
			       0 :
			       options_refuse(arguments, of_differential,
					      "without the check '" DIFFERENTIAL "'", err);
	if (count_operands(arguments))
		return srv6_bad_input(err,
				      "--replay runs its own steps, so it takes no check's name");
	return options_refuse(arguments, of_generating, "with --replay", err);
}

/*
 * Returns the machine to use without --on, if KVM is not available. UML is many times faster than
 * emulation, but it runs only a kernel that we build for it.
 */
static const struct machine_kind *fallback_for(const struct machine_choice *choice)
{
	const bool builds = choice->patches.count || choice->base_patches.count ||
			    choice->revs.count;

	list_for_each(config, &choice->configs)
		if (!streq(*config, "small"))
			return &emulated_machine;
	return machine_choice_has_sides(choice) && builds && !choice->cpu_models.count ?
		       &uml_machine :
		       &emulated_machine;
}

static int choose_machines(const struct machine_choice *choice, const struct arguments *arguments,
			   struct check_subjects *subjects, struct srv6_error *err)
{
	subjects->count = machine_choice_has_sides(choice) ? 2 : 1;
	for (size_t i = 0; i < subjects->count; i++) {
		struct machine_options *side = &subjects->sides[i];

		if (machine_of_side(choice, arguments, i, subjects->count, side, err) ||
		    machine_options_check(side, fallback_for(choice), err))
			return -1;
		side->cpus_needed = 1;
	}
	if (subjects->count > 1)
		machine_options_spread(&subjects->sides[0], &subjects->sides[1]);
	return 0;
}

static struct differential_options differential_of(const struct check_options *options,
						   const struct machine_kind *kind)
{
	struct differential_options wanted = {
		.seed = options->seed,
		.generation = { ALL_MODES },
		.seconds = options->seconds,
		.uses_sanitizers = !options->skips_sanitizers,
		.accepts_changes = options->output_differs,
		.effort = options->seconds ? EFFORT_HUNT : EFFORT_USUAL,
		.directory = options->directory,
	};

	if (!options->seconds)
		differential_set_usual_length(&wanted, kind);
	return wanted;
}

static const char *name_of_kernel(const struct environment *environment)
{
	return pool_printf("Linux %s%s%s", environment->kernel,
			   environment->patches.count ? " with " : "",
			   texts_join(&environment->patches, " and "));
}

static int run_checks(const struct check_options *options, const struct chosen_checks *chosen,
		      struct check_subjects *subjects, struct check_report *report,
		      struct srv6_error *err)
{
	const enum output_format format = options->output.format;

	if (format == OUTPUT_TAP)
		printf("TAP version 13\n1..%zu\n# ", chosen->count);
	if (format != OUTPUT_JSON && subjects->count == 1)
		printf("Linux %s\n", report->environment.kernel);
	else if (format != OUTPUT_JSON)
		printf("%s, against %s\n", name_of_kernel(&report->environment),
		       name_of_kernel(&report->before));

	list_for_each(check, chosen) {
		struct check_outcome *outcome = list_append(&report->outcomes);

		if (check_run(check, subjects, outcome, err))
			return -1;
		replay_add_commands(&outcome->findings, &options->machine, subjects->sides);
		if (format == OUTPUT_TAP)
			print_check_as_tap(outcome, report->outcomes.count);
		else if (format != OUTPUT_JSON)
			print_check(outcome);
	}
	return 0;
}

static int exit_status(const struct check_report *report, struct srv6_error *err)
{
	bool any_passed = false;

	list_for_each(outcome, &report->outcomes) {
		if (outcome->status == CHECK_FAIL)
			return SRV6_FOUND;
		any_passed |= outcome->status == CHECK_PASS;
	}
	if (!any_passed)
		return srv6_refused(err, 0, "no check could be made on this kernel");
	return SRV6_DONE;
}

static int check(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	static const char *const replaying[] = { DIFFERENTIAL, NULL };
	const struct check_options *options = own;
	struct check_subjects subjects = {};
	struct chosen_checks chosen = {};
	struct check_report report = {};
	struct reproducer reproducer;
	int ret;

	if (check_options(options, arguments, err) ||
	    choose_checks(options->replay ? replaying : (const char *const *)arguments->operands,
			  machine_choice_has_sides(&options->machine) ? 2 : 1, &chosen, err) ||
	    choose_machines(&options->machine, arguments, &subjects, err))
		return -1;
	if (options->replay && reproducer_load(options->replay, &reproducer, err))
		return -1;
	if (options->directory && !reproducer_make_directory(options->directory, err))
		return -1;
	if (subjects.count > 1)
		subjects.differential = differential_of(options, subjects.sides[0].kind);
	subjects.differential.replayed = options->replay ? &reproducer : NULL;

	ret = check_subjects_start(&subjects, &report, err);
	if (!ret && subjects.count > 1 && is_differential_chosen(arguments))
		differential_build_ahead(subjects.sides, &subjects.differential);
	if (!ret)
		ret = run_checks(options, &chosen, &subjects, &report, err);
	if (check_subjects_stop(&subjects, ret, err))
		return -1;
	if (options->output.format == OUTPUT_JSON &&
	    fields_print(subjects.count > 1 ? check_pair_report_fields : check_report_fields,
			 &report, err))
		return -1;
	return exit_status(&report, err);
}

const struct command check_command = {
	.name = "check",
	.summary = "test a kernel for seg6 faults, or find what a patch breaks",
	.usage = "[CHECK...] [OPTION...]",
	.about = "Judges a kernel by exact counts and by packets' contents, never by time.\n"
		 "If no CHECK is named, it runs every check. With one kernel, it exits 3 if any\n"
		 "case fails. With --patch, or with --kernel or --rev twice, it exits 3 only for\n"
		 "failures that are new in the second kernel. The check 'differential' then gives\n"
		 "both kernels the same generated routers and packets, also under sanitizers, and\n"
		 "saves a reproducer for each difference.",
	.example = "srv6bench check --kernel ~/linux --patch fix.patch",
	.options = rows,
	.options_size = sizeof(struct check_options),
	.run = check,
};
