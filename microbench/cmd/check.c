// SPDX-License-Identifier: GPL-2.0-only
/* srv6bench check: runs the regression checks, and prints each outcome as it comes. */
#include <srv6/words.h>

#include "analysis/check.h"
#include "cmd/command.h"
#include "measure/environment.h"

/* Of a check's failed or skipped cases. JSON has them all. */
#define SENTENCES_SHOWN 4

struct check_options {
	struct machine_choice machine;
	struct output_options output;
};

#define AT(member) offsetof(struct check_options, member)

static const struct option_row rows[] = {
	OPTION_GROUP(machine_group, AT(machine)),
	OPTION_GROUP(tap_group, AT(output)),
	OPTION_GROUP(json_group, AT(output)),
	{},
};

struct chosen_checks {
	struct check *items;
	size_t count;
};

static void print_sentences(const char *indent, const struct texts *sentences)
{
	for (size_t i = 0; i < sentences->count && i < SENTENCES_SHOWN; i++)
		printf("%s%s\n", indent, sentences->items[i]);
	if (sentences->count > SENTENCES_SHOWN)
		printf("%sand %zu more, which --json lists\n", indent,
		       sentences->count - SENTENCES_SHOWN);
}

/* The new ones come first, so that known ones cannot crowd them out. */
static struct texts label_failures(const struct check_outcome *outcome)
{
	const struct texts *known = &outcome->known_failures;
	struct texts labelled = {};
	size_t next_known = 0;

	list_for_each(failure, &outcome->failures)
		if (next_known < known->count && *failure == known->items[next_known])
			next_known++;
		else
			*list_append(&labelled) = *failure;
	list_for_each(failure, known)
		texts_add(&labelled, "known: %s", *failure);
	return labelled;
}

static void print_evidence(const char *indent, const struct check_outcome *outcome)
{
	const struct texts failures = label_failures(outcome);

	printf("%s%s\n", indent, outcome->evidence);
	print_sentences(indent, &failures);
	print_sentences(indent, &outcome->skipped);
	if (outcome->status == CHECK_FAIL && outcome->fixed_by)
		printf("%sfixed by %s\n", indent, outcome->fixed_by);
	fflush(stdout);
}

static void print_outcome(const struct check_outcome *outcome, size_t number,
			  enum output_format format)
{
	if (format == OUTPUT_TAP) {
		printf("%s %zu - %s%s\n", outcome->status == CHECK_FAIL ? "not ok" : "ok", number,
		       outcome->name,
		       outcome->status == CHECK_SKIP ? " # SKIP no case could be tried" : "");
		print_evidence("# ", outcome);
	} else if (format != OUTPUT_JSON) {
		printf("%s  %s: %s\n", check_status_names[outcome->status], outcome->name,
		       outcome->summary);
		print_evidence("      ", outcome);
	}
}

/* Those that are named, or all; in the order of the table, and each once. */
static int choose_checks(char *const *names, struct chosen_checks *chosen, struct srv6_error *err)
{
	bool *is_named = pool_alloc(nchecks, sizeof(*is_named));

	for (char *const *name = names; *name; name++) {
		const int row = srv6_choose_row(*name, "check", checks, nchecks, sizeof(checks[0]),
						err);

		if (row < 0)
			return -1;
		is_named[row] = true;
	}
	for (size_t row = 0; row < nchecks; row++)
		if (!*names || is_named[row])
			*list_append(chosen) = checks[row];
	return 0;
}

static int run_checks(const struct chosen_checks *chosen, struct machine *machine,
		      enum output_format format, struct check_report *report,
		      struct srv6_error *err)
{
	if (format == OUTPUT_TAP)
		printf("TAP version 13\n1..%zu\n# ", chosen->count);
	if (format != OUTPUT_JSON)
		printf("Linux %s\n", report->environment.kernel);

	list_for_each(check, chosen) {
		struct check_outcome *outcome = list_append(&report->outcomes);

		if (check_run(check, machine, outcome, err))
			return -1;
		print_outcome(outcome, report->outcomes.count, format);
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
	const struct check_options *options = own;
	struct chosen_checks chosen = {};
	struct check_report report = {};
	struct machine_options wanted;
	struct machine *machine;
	int ret;

	if (choose_checks(arguments->operands, &chosen, err))
		return -1;
	if (machine_of_choice(&options->machine, arguments, &wanted, err) ||
	    machine_options_check(&wanted, &emulated_machine, err))
		return -1;
	wanted.cpus_needed = 1;
	machine = machine_start(&wanted, err);
	if (!machine)
		return -1;

	report.environment = environment_of_machine(machine, &wanted);
	ret = run_checks(&chosen, machine, options->output.format, &report, err);
	if (machine_stop(machine, ret, err))
		return -1;
	if (options->output.format == OUTPUT_JSON &&
	    fields_print(check_report_fields, &report, err))
		return -1;
	return exit_status(&report, err);
}

const struct command check_command = {
	.name = "check",
	.summary = "test a kernel for known seg6 faults and regressions",
	.usage = "[CHECK...] [OPTION...]",
	.about = "Judges a kernel by exact counts and by packets' contents, never by time, and\n"
		 "exits 3 if any case fails. Without names it runs every check. A fault that\n"
		 "released kernels have too is labelled as known, and still fails its check.",
	.example = "srv6bench check --kernel ~/linux --patch fix.patch --tap",
	.options = rows,
	.options_size = sizeof(struct check_options),
	.run = check,
};
