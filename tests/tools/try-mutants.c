// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds out which mutants (the faults that plant-mutants adds) `srv6bench check` catches. It runs
 * every check, at its default settings, on each mutant against the same kernel with no fault
 * enabled. It is a separate program only for speed: it builds the kernel once, starts with the
 * differential check, stops at a mutant's first failure, and does not minimise failing cases.
 *
 * Usage: try-mutants KERNEL PATCH [NUMBER...]
 * Prints "NUMBER\tcaught\tCHECK: FAILURE" or "NUMBER\tsurvived" for each mutant.
 * Without a number it prints "FILE\tLINE\tFUNCTION\t0|1" for each line of code, where 1 means that
 * the differential check ran the line.
 */
#include "analysis/check.h"
#include "cmd/command.h"

/* A mutant that hangs the kernel delays the run by twice this timeout. */
#define TIMEOUT_SECONDS 15

static const char *const files[] = { "net/ipv6/seg6.c", "net/ipv6/seg6_hmac.c",
				     "net/ipv6/seg6_iptunnel.c", "net/ipv6/seg6_local.c" };

static int print_coverage(const struct check_subjects *subjects, struct srv6_error *err)
{
	struct differential_report report = {};

	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		coverage_choose_file(&report.coverage, files[i]);
	if (differential_run(subjects->sides, &subjects->differential, &report, err))
		return -1;
	if (report.has_failure || !report.has_coverage)
		return srv6_refused(err, 0,
				    "the kernel without a mutant fails, or has no coverage");
	list_for_each(file, &report.coverage.files)
		list_for_each(line, &file->lines)
			if (line->function)
				printf("%s\t%td\t%s\t%d\n", file->path, line - file->lines.items,
				       line->function, line->has_run);
	return 0;
}

static int try_mutant(struct check_subjects subjects, const char *number, struct srv6_error *err)
{
	struct check_outcome outcome = {};
	int ret = 0;

	subjects.sides[1].append = pool_printf("ipv6.mutant=%s", number);
	/* Go through the checks backwards, since the differential check is last in the table. */
	for (size_t i = nchecks; !ret && i-- && outcome.status != CHECK_FAIL;)
		ret = check_run(&checks[i], &subjects, &outcome, err);
	if (check_subjects_stop(&subjects, ret, err))
		return -1;
	if (outcome.status == CHECK_FAIL)
		printf("%s\tcaught\t%s: %.200s\n", number, outcome.name, outcome.failures.items[0]);
	else
		printf("%s\tsurvived\n", number);
	return fflush(stdout);
}

static int run(char **argv, struct srv6_error *err)
{
	struct check_subjects subjects = {
		.sides[0] = { &uml_machine,
			      { argv[1], .patches.base = { (const char **)&argv[2], 1 } },
			      .append = "",
			      .cpu = NO_CPU,
			      .cpus_needed = 1,
			      .timeout = TIMEOUT_SECONDS },
		.count = 2,
		.differential = { .seed = 1,
				  .generation = { ALL_MODES },
				  .uses_sanitizers = true,
				  .effort = EFFORT_LEAST },
	};

	differential_set_usual_length(&subjects.differential, &uml_machine);
	if (machine_prepare(&subjects.sides[0], err))
		return -1;
	subjects.sides[1] = subjects.sides[0];
	machine_options_spread(&subjects.sides[0], &subjects.sides[1]);
	if (!argv[3])
		return print_coverage(&subjects, err);
	for (argv += 3; *argv; argv++)
		if (try_mutant(subjects, *argv, err))
			return -1;
	return 0;
}

int main(int argc, char **argv)
{
	struct srv6_error err = { .text = "usage: try-mutants KERNEL PATCH [NUMBER...]" };
	int ret = -1;

	/* A guest runs the program that booted it as its agent, so we must handle `agent` too. */
	if (argc > 2)
		ret = streq(argv[1], "agent") ? commands_run(argv + 1, &err) : run(argv, &err);
	if (ret)
		fprintf(stderr, "try-mutants: %s\n", err.text);
	pool_release();
	return ret ? SRV6_REFUSED : SRV6_DONE;
}
