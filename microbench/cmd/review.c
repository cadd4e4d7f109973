// SPDX-License-Identifier: GPL-2.0-only
/*
 * srv6bench review: sorts its operands into the patch series and the scenarios, runs the review,
 * and prints each stage as it finishes.
 */
#include "analysis/ab.h"
#include "base/errors.h"
#include "base/progress.h"
#include "cmd/command.h"
#include "cmd/replay.h"
#include "measure/kind.h"
#include "report/review.h"

struct options {
	struct machine_choice machine;
	struct suite_options suite;
	double threshold;
	bool skips_sanitizers, starts_afresh, only_lists;
	const char *html;
	struct output_options output;
};

#define AT(member) offsetof(struct options, member)

static const struct option_row rows[] = {
	OPTION_GROUP(machine_group, AT(machine)),
	OPTION_GROUP(base_patch_group, AT(machine)),
	OPTION_GROUP(differs_group, AT(suite)),
	{ "no-sanitizers", NULL, parse_flag, AT(skips_sanitizers),
	  "skip the sanitizer build and the untested-line list" },
	{ "seed", "N", parse_number, AT(suite.seed), "random seed for generated routers and tables",
	  "1", .max = UINT32_MAX },
	OPTION_GROUP(runs_group, AT(suite)),
	OPTION_GROUP(threshold_group, AT(threshold)),
	{ "again", NULL, parse_flag, AT(starts_afresh),
	  "do not reuse results from an earlier review" },
	{ "dry-run", NULL, parse_flag, AT(only_lists), "only list the base and the commits" },
	OPTION_GROUP(format_group, AT(output)),
	OPTION_GROUP(tap_group, AT(output)),
	{ "html", "FILE", parse_output_path, AT(html),
	  "also write the whole review as one HTML page" },
	OPTION_GROUP(save_group, AT(output)),
	OPTION_GROUP(json_group, AT(output)),
	{},
};

static bool names_a_scenario(const char *word)
{
	const size_t len = spec_name_length(word), suffix = strlen(SCENARIO_SUFFIX);

	for (size_t i = 0; all_catalogues(i); i++)
		for (size_t entry = 0; entry < all_catalogues(i)->count; entry++)
			if (streq(all_catalogues(i)->entries[entry].name,
				  pool_printf("%.*s", (int)len, word)))
				return true;
	return len > suffix && strncmp(word + len - suffix, SCENARIO_SUFFIX, suffix) == 0;
}

static bool is_plainly_a_series(const char *word)
{
	const bool is_range = strstr(word, "..") && !strchr(word, '=') && access(word, F_OK);
	const bool is_directory = access(pool_printf("%s/.", word), F_OK) == 0;

	return streq(word, "-") || word_names_a_patch(word) ||
	       ((is_range || is_directory) && !names_a_scenario(word));
}

/*
 * Sorts the operands into patches and scenarios. The first operand is taken as the series unless it
 * names a scenario, or an option has already given a series.
 */
static int sort_operands(char *const *operands, struct machine_choice *choice,
			 struct texts *scenarios, struct srv6_error *err)
{
	for (char *const *word = operands; *word; word++) {
		const bool is_first = word == operands && !choice->patches.count;

		if (!**word)
			return srv6_bad_input(err, "an argument is empty");
		if (is_plainly_a_series(*word) || (is_first && !names_a_scenario(*word))) {
			if (patch_words_add(&choice->patches, *word, err))
				return -1;
		} else {
			*list_append(scenarios) = *word;
		}
	}
	*list_append(scenarios) = NULL;
	return 0;
}

/*
 * Returns the machine to use without --on, or NULL for the general default. UML is the fastest to
 * build, boot and trace, and only under UML can each boot get a new code layout, which makes a
 * verdict more reliable. But UML runs only our "small" configuration, and has no --cpu-model.
 */
static const struct machine_kind *default_machine(const struct machine_options *machine)
{
	return machine->cpu_model || !streq(machine->request.config, "small") ? NULL : &uml_machine;
}

static int choose_machine(struct options *options, const struct arguments *arguments,
			  struct machine_options *machine, struct srv6_error *err)
{
	struct machine_choice choice = options->machine;

	/*
	 * Hide --commit from machine_of_choice(), which rejects it without a series. Here the
	 * series may come from the git tree itself, so --commit is checked after that has been
	 * read.
	 */
	choice.commit = 0;
	if (machine_of_choice(&choice, arguments, machine, err))
		return -1;
	machine->request.patches.commit = options->machine.commit;
	machine->request.config = machine->request.config ?: "small";
	machine->kind = machine->kind ?: default_machine(machine);
	return ab_check(machine, &options->suite, err);
}

/*
 * Adds a replay command to each of the commit's findings. If the command line named no series, the
 * replay command spells out what the review used: the commits since the upstream branch, or the
 * uncommitted edits.
 */
static void add_replays(const struct options *options, const struct review *review,
			const struct machine_options *machine, struct reviewed_commit *commit)
{
	struct machine_choice choice = options->machine;

	if (!choice.kernels.count && machine->request.name)
		*list_append(&choice.kernels) = machine->request.name;
	if (!choice.patches.count && commit->hash) {
		*list_append(&choice.patches) = "@{upstream}..HEAD";
	} else if (!choice.patches.count) {
		*list_append(&choice.revs) = "HEAD";
		*list_append(&choice.revs) = ".";
	}
	choice.without = commit->without;
	choice.commit = review->length > 1 ? commit->number : 0;
	for (size_t i = 0; i < commit->checks.count; i++)
		replay_add_commands(&commit->checks.items[i].findings, &choice, machine);
}

struct printing {
	const struct options *options;
	const struct machine_options *machine;
};

static void report_stage(const struct review *review, struct reviewed_commit *commit,
			 enum review_stage stage, void *arg)
{
	const struct printing *printing = arg;
	const enum output_format format = printing->options->output.format;

	if (stage == STAGE_CHECK)
		add_replays(printing->options, review, printing->machine, commit);
	if (format == OUTPUT_UNCHOSEN || format == OUTPUT_TEXT)
		print_review_stage(review, commit, stage);
	else if (stage == NSTAGES)
		note("%s", commit_heading(review, commit));
	else
		note("  %s: %s", review_stage_names[stage], commit->stages[stage].summary);
	fflush(stdout);
}

static int output_review(const struct review *review, const struct options *options,
			 struct srv6_error *err)
{
	const enum output_format format = options->output.format;
	int ret = 0;

	if (format == OUTPUT_JSON)
		ret = review_save(review, NULL, err);
	else if (format == OUTPUT_TAP)
		print_review_as_ktap(review);
	else if (format == OUTPUT_COMMIT)
		print_review_for_commits(review);
	else
		print_review_table(review);
	if (options->output.path)
		ret |= review_save(review, options->output.path, first_error(ret, err));
	if (options->html)
		ret |= save_review_as_html(review, options->html, first_error(ret, err));
	return ret;
}

static const struct field patch_fields[] = {
	{ "commit", &field_text, offsetof(struct patch, hash), REQUIRED_OR_NULL },
	{ "subject", &field_text, offsetof(struct patch, subject) },
	{ "tree", &field_text, offsetof(struct patch, after.tree) },
	{},
};

static const struct field series_fields[] = {
	{ "base", &field_text, offsetof(struct patch_series, base.origin) },
	{ "commits", &field_list, offsetof(struct patch_series, commits),
	  LIST_OF_STRUCTS(struct patch, patch_fields) },
	{},
};

static int list_series(const struct options *options, const struct arguments *arguments,
		       struct review_options *wanted, struct srv6_error *err)
{
	static const char *const of_results[] = { "tap", "format", "html", "output", NULL };
	const struct patch_series *series;
	size_t number = 0;

	if (options_refuse(arguments, of_results, "with --dry-run", err))
		return -1;
	series = review_read(wanted, NULL, err);
	if (!series)
		return -1;
	if (options->output.format == OUTPUT_JSON)
		return fields_print(series_fields, series, err);
	printf("base: %s\n", source_tree_text(&series->base));
	list_for_each(patch, &series->commits)
		if (++number == options->machine.commit || !options->machine.commit)
			printf("[%zu/%zu] %s\n", number, series->commits.count, patch->subject);
	return SRV6_DONE;
}

/* Refuses to overwrite a patch, which a typing mistake such as `-o *.patch` would otherwise do. */
static int check_outputs(const struct arguments *arguments, struct srv6_error *err)
{
	list_for_each(path, &arguments->outputs)
		if (file_is_regular(*path) && word_names_a_patch(*path))
			return srv6_bad_input(
				err, "this would overwrite the patch %s; save under another name",
				*path);
	return 0;
}

static int review(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	struct options *options = own;
	struct review_options wanted = {
		.threshold = options->threshold,
		.uses_sanitizers = !options->skips_sanitizers,
		.starts_afresh = options->starts_afresh,
		.report = report_stage,
	};
	struct printing printing = { options, &wanted.machine };
	struct texts scenarios = {};
	struct review found;

	if (check_outputs(arguments, err) ||
	    sort_operands(arguments->operands, &options->machine, &scenarios, err) ||
	    choose_machine(options, arguments, &wanted.machine, err))
		return -1;
	wanted.suite = options->suite;
	wanted.suite.is_bare = true;
	wanted.suite.outputs = arguments->outputs;
	wanted.scenarios = (char *const *)scenarios.items;
	wanted.arg = &printing;
	if (options->only_lists)
		return list_series(options, arguments, &wanted, err);
	if (review_run(&wanted, &found, err) || output_review(&found, options, err))
		return -1;
	list_for_each(commit, &found.commits)
		if (commit->status != COMMIT_OK)
			return SRV6_FOUND;
	list_for_each(commit, &found.commits)
		if (commit->is_unjudged)
			return srv6_refused(
				err, 0,
				"these measurements cannot rule out a regression in commit %u",
				commit->number);
	return SRV6_DONE;
}

const struct command review_command = {
	.name = "review",
	.summary = "build, check and measure each commit of a patch series",
	.usage = "[SERIES] [SCENARIO...] [OPTION...]",
	.about = "SERIES is a revision range, a directory from git format-patch, an mbox, patch\n"
		 "files, or - for stdin. The default, in a kernel tree, is the uncommitted edits,\n"
		 "or else the commits since the upstream branch. Each commit is built and checked\n"
		 "against its parent, and its instructions are counted in every scenario. The\n"
		 "scenarios whose counts change are then timed and explained. The tree is only\n"
		 "read, and repeating the command resumes an interrupted review. The default\n"
		 "machine is --on uml. Exits 3 if a commit is slower or broken.",
	.example = "srv6bench review net-next..HEAD",
	.options = rows,
	.options_size = sizeof(struct options),
	.run = review,
};
