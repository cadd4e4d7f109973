// SPDX-License-Identifier: GPL-2.0-only
/* srv6bench flame: profiles one scenario under load with perf, or compares two such profiles. */
#include "analysis/profile.h"
#include "base/progress.h"
#include "cmd/command.h"
#include "report/shares.h"
#include "report/svg.h"

#define DEFAULT_SECONDS 10
#define MAX_RATE 20000000

struct flame_options {
	struct machine_choice machine;
	struct suite_options suite;
	struct traffic_options traffic;
	uint32_t rate;
	const char *name;
	struct output_options output;
};

#define AT(member) offsetof(struct flame_options, member)

static const struct option_row rows[] = {
	OPTION_GROUP(machine_group, AT(machine)),
	OPTION_GROUP(table_group, AT(suite)),
	OPTION_GROUP(setup_group, AT(suite)),
	OPTION_GROUP(shell_group, AT(suite)),
	OPTION_GROUP(traffic_group, AT(traffic)),
	{ "rate", "PPS", parse_number, AT(rate),
	  "packets a second to send; by default the line rate", .min = 1, .max = MAX_RATE },
	{ "output", "NAME", parse_text, AT(name),
	  "base name of the files; by default the scenario's", .letter = 'o' },
	OPTION_GROUP(json_group, AT(output)),
	{},
};

static int report(const struct stacks *before, const struct stacks *after,
		  const struct flame_options *options, struct srv6_error *err)
{
	if (options->output.format == OUTPUT_JSON)
		return print_shares_json(before, after, err);
	print_shares(before, after);
	return SRV6_DONE;
}

static int compare_profiles(const struct flame_options *options, const struct arguments *arguments,
			    struct srv6_error *err)
{
	struct stacks before, after;

	if (expect_operands(arguments, 2, "two files of folded stacks", err) ||
	    options_allow_only(arguments, "json", "when two recordings are compared", err))
		return -1;
	if (stacks_load(arguments->operands[0], &before, err) ||
	    stacks_load(arguments->operands[1], &after, err))
		return -1;
	return report(&before, &after, options, err);
}

/* Records the call stacks under load, and sets *title to a description of the recording. */
static int record(const struct flame_options *options, struct machine_options *machine,
		  const struct suite *suite, struct stacks *stacks, const char **title,
		  struct srv6_error *err)
{
	struct generator *generator = generator_open(&options->traffic.generator, machine, suite,
						     err);
	struct trial trial = {};
	int ret;

	if (!generator)
		return -1;
	trial.pps = options->rate ?: generator->streams[0].line_rate;
	trial.seconds = options->traffic.seconds > 0 ? options->traffic.seconds : DEFAULT_SECONDS;
	ret = profile_trial(generator, &trial, stacks, err);
	*title = pool_printf("%s on %s: %.1f kpps forwarded%s", suite->jobs[0].spec.name,
			     generator->environment.kernel,
			     (double)trial.received / trial.seconds / 1000,
			     generator->emulated ? ", in an emulator" : "");
	return generator_close(generator, ret, err);
}

/*
 * Returns the scenario's name without any directory, so that the output files go in the current
 * directory.
 */
static const char *default_name(const struct job *job)
{
	const char *slash = strrchr(job->spec.name, '/');

	return slash ? slash + 1 : job->spec.name;
}

static int profile_scenario(const struct flame_options *options, const struct arguments *arguments,
			    struct srv6_error *err)
{
	const struct suite *suite = suite_make(arguments->operands, &options->suite, err);
	const char *name, *folded, *svg, *title;
	const struct stacks none = {};
	struct machine_options machine;
	struct stacks stacks;

	if (!suite || machine_of_choice(&options->machine, arguments, &machine, err))
		return -1;
	if (suite->named > 1)
		return srv6_bad_input(
			err, "flame records one scenario, or compares two files of folded stacks");
	name = options->name ?: default_name(&suite->jobs[0]);
	folded = pool_printf("%s.folded", name);
	svg = pool_printf("%s.svg", name);
	if (file_check_writable(svg, err) || file_check_writable(folded, err))
		return -1;

	if (record(options, &machine, suite, &stacks, &title, err))
		return -1;
	if (stacks_save(&stacks, folded, err) || draw_flame_graph(&stacks, title, svg, err))
		return -1;
	note("%s; wrote %s and %s", title, folded, svg);
	return report(&none, &stacks, options, err);
}

static int flame(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	if (count_operands(arguments) > 1 && file_is_regular(arguments->operands[0]) &&
	    !strstr(arguments->operands[0], SCENARIO_SUFFIX))
		return compare_profiles(own, arguments, err);
	return profile_scenario(own, arguments, err);
}

const struct command flame_command = {
	.name = "flame",
	.summary = "profile the forwarding CPU under load, and draw a flame graph",
	.usage = "SCENARIO|BEFORE.folded AFTER.folded [OPTION...]",
	.about = "Records the forwarding CPU with perf, and writes NAME.folded and NAME.svg. It\n"
		 "prints the functions with the largest share of the time, including their\n"
		 "callees. Given two recordings, it prints which shares grew and which shrank.",
	.example = "srv6bench flame l2encap -o before",
	.options = rows,
	.options_size = sizeof(struct flame_options),
	.run = flame,
};
