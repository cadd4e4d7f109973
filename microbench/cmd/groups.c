// SPDX-License-Identifier: GPL-2.0-only
/*
 * Defines the options that subcommands share, and turns a struct machine_choice into the machine
 * options of each side.
 */
#include <srv6/words.h>

#include "cmd/groups.h"

#define MAX_CONFIG_ADDITION 4000
#define LEAST_SECONDS 0.1
#define MOST_SECONDS 600

static int parse_machine(const struct option_row *row, const char *word, void *member,
			 struct srv6_error *err)
{
	const struct machine_kind **kind = member;

	*kind = machine_kind_find(word, err);
	return *kind ? 0 : -1;
}

#define MACHINE_AT(member) offsetof(struct machine_choice, member)

static int parse_patch(const struct option_row *row, const char *word, void *member,
		       struct srv6_error *err)
{
	if (!*word)
		return srv6_bad_input(err, "--%s is empty", row->name);
	return patch_words_add(member, word, err);
}

/*
 * Parses --rev. A value that contains ".." is a range of commits, since no revision name has two
 * dots in a row. A range is treated as a patch series, and so defines both sides.
 */
static int parse_revision(const struct option_row *row, const char *word, void *member,
			  struct srv6_error *err)
{
	struct machine_choice *choice = (void *)((char *)member - MACHINE_AT(revs));
	struct texts series = {};

	if (!*word)
		return srv6_bad_input(err,
				      "--rev is empty; '.' is the tree with its uncommitted edits");
	if (!strstr(word, ".."))
		return parse_texts(row, word, member, err);
	/* Put the range first, so that any --patch is applied on top of it. */
	*list_append(&series) = word;
	list_for_each(patch, &choice->patches)
		*list_append(&series) = *patch;
	choice->patches = series;
	return 0;
}

const struct option_row machine_group[] = {
	{ "on", "MACHINE", parse_machine, MACHINE_AT(kind),
	  "where to run: host, kvm, count, uml or emulated" },
	{ "kernel", "KERNEL", parse_texts, MACHINE_AT(kernels),
	  "a Debian series (6.1, 6.12), a release or a directory" },
	{ "rev", "REVISION", parse_revision, MACHINE_AT(revs),
	  "git revision to build; . includes uncommitted edits", .is_list = true },
	{ "patch", "SERIES", parse_patch, MACHINE_AT(patches),
	  "patch files, a directory, an mbox, a git range or -", .is_list = true,
	  .takes_next = word_names_a_patch },
	{ "config", "FILE", parse_texts, MACHINE_AT(configs),
	  "build with this configuration, or with 'small'" },
	{ "config-add", "OPTION=VALUE", parse_texts, MACHINE_AT(config_additions),
	  "add kernel config options, separated by commas", .max = MAX_CONFIG_ADDITION },
	{ "cc", "COMPILER", parse_texts, MACHINE_AT(compilers), "build with this compiler (gcc)" },
	{ "append", "TEXT", parse_texts, MACHINE_AT(appends), "more boot parameters",
	  .max = MAX_APPEND },
	{ "cpu", "N", parse_number, MACHINE_AT(cpu), "the host CPU to run on",
	  .max = CPU_SETSIZE - 1 },
	{ "cpu-model", "MODEL", parse_texts, MACHINE_AT(cpu_models),
	  "emulate this CPU, so that its mitigations apply" },
	{ "timeout", "SECONDS", parse_number, MACHINE_AT(timeout),
	  "give up on a guest that stays silent this long (120)", .min = 1, .max = 86400 },
	{ "attach", "SOCKET", parse_text, MACHINE_AT(attach), "use the guest of 'lab --serve'" },
	{},
};

const struct option_row base_patch_group[] = {
	{ "base-patch", "FILE", parse_patch, MACHINE_AT(base_patches),
	  "patches for every side, applied first", .is_list = true,
	  .takes_next = word_names_a_patch },
	{ "commit", "N", parse_number, MACHINE_AT(commit),
	  "compare only commit N of the series with its parent", .min = 1, .max = UINT16_MAX },
	{},
};

#define SUITE_AT(member) offsetof(struct suite_options, member)

const struct option_row table_group[] = {
	{ "table", "FILE", parse_text, SUITE_AT(table),
	  "load the routing table from this file; - is stdin" },
	{ "seed", "N", parse_number, SUITE_AT(seed),
	  "random seed for generated tables and addresses", "1", .max = UINT32_MAX },
	{},
};

const struct option_row sample_group[] = {
	{ "addresses", "FILE", parse_text, SUITE_AT(addresses),
	  "look up the addresses in this file, in its order" },
	{ "samples", "N", parse_number, SUITE_AT(samples),
	  "number of samples per scenario in each run", .min = 1, .max = SRV6BENCH_MAX_SAMPLES },
	{},
};

const struct option_row runs_group[] = {
	{ "runs", "N", parse_number, SUITE_AT(runs),
	  "number of independent repeats of the measurement", .min = 1, .max = RESULT_MAX_SERIES },
	{},
};

const struct option_row setup_group[] = {
	{ "setup", "COMMAND", parse_text, SUITE_AT(setup),
	  "a shell command to run in each scenario's namespace" },
	{},
};

const struct option_row shell_group[] = {
	{ "allow-shell", NULL, parse_flag, SUITE_AT(allows_shell),
	  "let scenario files run commands with --on host" },
	{},
};

const struct option_row differs_group[] = {
	{ "output-differs", NULL, parse_flag, SUITE_AT(output_differs),
	  "accept that the two sides treat packets differently" },
	{},
};

static int parse_seconds(const struct option_row *row, const char *word, void *member,
			 struct srv6_error *err)
{
	char *end;
	const double value = strtod(word, &end);
	const bool is_in_range = value >= LEAST_SECONDS && value <= MOST_SECONDS;

	if (*end || !is_in_range)
		return srv6_bad_input(err, "--%s must be from %g to %d seconds, not '%s'",
				      row->name, LEAST_SECONDS, MOST_SECONDS, word);
	/*
	 * Round to a multiple of 4 ms, so that a short trial, which is a quarter as long, lasts a
	 * whole number of milliseconds.
	 */
	*(double *)member = round(value * 250) / 250;
	return 0;
}

#define TRAFFIC_AT(member) offsetof(struct traffic_options, member)

const struct option_row traffic_group[] = {
	{ "gen", "GENERATOR", parse_text, TRAFFIC_AT(generator.name),
	  "local, pktgen or trex://HOST[:PORT]", "local" },
	{ "ports", "TX,RX", parse_text, TRAFFIC_AT(generator.ports),
	  "T-Rex's ports to send and to receive on (0,1)" },
	{ "force", NULL, parse_flag, TRAFFIC_AT(generator.force),
	  "take T-Rex's ports even if another user owns them" },
	{ "duration", "SECONDS", parse_seconds, TRAFFIC_AT(seconds),
	  "length of a full trial, or of flame's recording" },
	{},
};

const struct option_row threshold_group[] = {
	{ "threshold", "PERCENT", parse_percent, 0, "the largest slowdown that is not a regression",
	  TEXT_OF(DEFAULT_THRESHOLD) },
	{},
};

static int choose_format(enum output_format *format, enum output_format chosen,
			 struct srv6_error *err)
{
	if (*format != OUTPUT_UNCHOSEN && *format != chosen)
		return srv6_bad_input(err, "give one option at most for the format of the output");
	*format = chosen;
	return 0;
}

static int parse_json(const struct option_row *row, const char *word, void *member,
		      struct srv6_error *err)
{
	return choose_format(member, OUTPUT_JSON, err);
}

static int parse_csv(const struct option_row *row, const char *word, void *member,
		     struct srv6_error *err)
{
	return choose_format(member, OUTPUT_CSV, err);
}

static int parse_tap(const struct option_row *row, const char *word, void *member,
		     struct srv6_error *err)
{
	return choose_format(member, OUTPUT_TAP, err);
}

static int parse_format(const struct option_row *row, const char *word, void *member,
			struct srv6_error *err)
{
	static const struct {
		const char *name;
		enum output_format format;
	} formats[] = { { "text", OUTPUT_TEXT },
			{ "commit", OUTPUT_COMMIT },
			{ "json", OUTPUT_JSON } };
	const int index = srv6_choose(word, "format", formats, err);

	if (index < 0)
		return -1;
	return choose_format(member, formats[index].format, err);
}

#define OUTPUT_AT(member) offsetof(struct output_options, member)

const struct option_row json_group[] = {
	{ "json", NULL, parse_json, OUTPUT_AT(format), "print JSON", .letter = 'j' },
	{},
};

const struct option_row format_group[] = {
	{ "format", "FORMAT", parse_format, OUTPUT_AT(format),
	  "text, json, or commit (text for a commit message)" },
	{},
};

const struct option_row tap_group[] = {
	{ "tap", NULL, parse_tap, OUTPUT_AT(format), "print TAP (KTAP for a review)" },
	{},
};

const struct option_row export_group[] = {
	{ "svg", "FILE", parse_output_path, OUTPUT_AT(svg), "draw the result in this SVG file" },
	{ "csv", NULL, parse_csv, OUTPUT_AT(format), "print CSV" },
	{},
};

const struct option_row save_group[] = {
	{ "output", "FILE", parse_output_path, OUTPUT_AT(path), "also save the result, as JSON",
	  .letter = 'o' },
	{},
};

/*
 * Picks one side's value of an option that is given once for all sides, or once for each side.
 * Leaves *value unchanged if the option was not given.
 */
static int pick(const struct texts *list, const char *name, size_t side, size_t nsides,
		const char **value, struct srv6_error *err)
{
	if (list->count == 1)
		*value = list->items[0];
	else if (list->count == nsides)
		*value = list->items[side];
	else if (list->count)
		return srv6_bad_input(err, "--%s is given %zu times%s", name, list->count,
				      nsides > 1 ? "; give it once, or once for each side" : "");
	return 0;
}

int setup_of_side(const struct texts *setups, size_t side, size_t nsides, const char **setup,
		  struct srv6_error *err)
{
	if (pick(setups, "setup", side, nsides, setup, err))
		return -1;
	if (setups->count == 1 && !**setup)
		return srv6_bad_input(err, "--setup is empty");
	if (*setup && !**setup)
		*setup = NULL;
	return 0;
}

bool machine_choice_has_sides(const struct machine_choice *choice)
{
	const struct texts *const lists[] = { &choice->kernels,	  &choice->revs,
					      &choice->configs,	  &choice->config_additions,
					      &choice->compilers, &choice->appends,
					      &choice->cpu_models };

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		if (lists[i]->count > 1)
			return true;
	return choice->patches.count;
}

static int pick_source(const struct machine_choice *choice, bool is_last_side,
		       struct kernel_request *request, struct srv6_error *err)
{
	const bool has_one_base = choice->kernels.count <= 1 && choice->revs.count <= 1;

	if ((choice->commit || choice->without.count) && (!choice->patches.count || !has_one_base))
		return srv6_bad_input(
			err, "--commit and --without need a series, and one kernel as its base");
	request->patches.base = choice->base_patches;
	/*
	 * A patch series can name its own base commit, so the unpatched side needs the series too,
	 * to find that base.
	 */
	if (is_last_side || has_one_base)
		request->patches.series = choice->patches;
	request->patches.commit = choice->commit;
	if (request->patches.series.count)
		request->patches.without = choice->without;
	request->patches.is_before = !is_last_side;
	if (choice->revs.count && !request->name)
		request->name = ".";
	if (request->rev && streq(request->rev, "."))
		request->rev = NULL;
	/*
	 * If one side is built from source, build every side. A packaged kernel has another
	 * configuration and compiler, so the sides would differ in far more than their source code.
	 */
	if ((choice->patches.count || choice->revs.count) && !request->config)
		request->config = "small";
	return 0;
}

/*
 * Applies --config-add. With one side, all its values are combined. With several sides, it is given
 * once for all, or once for each.
 */
static int pick_config_additions(const struct machine_choice *choice, size_t side, size_t nsides,
				 struct kernel_request *request, struct srv6_error *err)
{
	const struct texts *given = &choice->config_additions;
	const char *list = texts_join(given, ",");

	if (nsides > 1 && pick(given, "config-add", side, nsides, &list, err))
		return srv6_hint(err, "commas join several options");
	/* Build from source even for a side whose own --config-add is empty. */
	if (given->count && !request->config)
		request->config = "small";
	return kernel_request_add_config(request, list, err);
}

int machine_of_side(const struct machine_choice *choice, const struct arguments *arguments,
		    size_t side, size_t nsides, struct machine_options *machine,
		    struct srv6_error *err)
{
	struct kernel_request *request = &machine->request;

	*machine = (struct machine_options){
		.kind = choice->kind,
		.append = "",
		.attach = choice->attach,
		.cpu = option_is_given(arguments, "cpu") ? (int)choice->cpu : NO_CPU,
		.timeout = choice->timeout,
	};
	if (pick(&choice->kernels, "kernel", side, nsides, &request->name, err) ||
	    pick(&choice->revs, "rev", side, nsides, &request->rev, err) ||
	    pick(&choice->appends, "append", side, nsides, &machine->append, err) ||
	    pick(&choice->cpu_models, "cpu-model", side, nsides, &machine->cpu_model, err) ||
	    pick(&choice->configs, "config", side, nsides, &request->config, err) ||
	    pick(&choice->compilers, "cc", side, nsides, &request->cc, err))
		return -1;
	if (pick_config_additions(choice, side, nsides, request, err))
		return -1;
	return pick_source(choice, side + 1 == nsides, request, err);
}
