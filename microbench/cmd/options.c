// SPDX-License-Identifier: GPL-2.0-only
/* One table of options gives both the parser and the help. */
#include <getopt.h>
#include <math.h>
#include <sched.h>

#include <srv6/words.h>
#include <srv6bench/abi.h>

#include "base/io.h"
#include "cmd/command.h"

#define FIRST_ROW 256 /* getopt's value for row 0: above every letter */

struct row {
	const char *name;
	const char *value; /* its placeholder; NULL for a flag */
	unsigned int group; /* 0: every subcommand */
	int (*parse)(const struct row *row, const char *word, void *field, struct srv6_error *err);
	size_t offset;
	const char *help;
	uint32_t min, max;
	char letter;
};

static int parse_flag(const struct row *row, const char *word, void *field, struct srv6_error *err)
{
	*(bool *)field = true;
	return 0;
}

static int parse_text(const struct row *row, const char *word, void *field, struct srv6_error *err)
{
	if (!*word)
		return srv6_bad_input(err, "--%s is empty", row->name);
	*(const char **)field = word;
	return 0;
}

/* A value may be empty only if it has a maximum length. */
static int parse_list(const struct row *row, const char *word, void *field, struct srv6_error *err)
{
	struct option_list *list = field;

	if (list->count == MAX_REPEATS)
		return srv6_bad_input(err, "--%s is given more than %d times", row->name,
				      MAX_REPEATS);
	if (!row->max)
		return parse_text(row, word, &list->values[list->count++], err);
	if (strlen(word) > row->max)
		return srv6_bad_input(err, "--%s is longer than %u bytes", row->name, row->max);
	list->values[list->count++] = word;
	return 0;
}

static int parse_output(const struct row *row, const char *word, void *field,
			struct srv6_error *err)
{
	return parse_text(row, word, field, err) ?: file_check_writable(word, err);
}

static int parse_percent(const struct row *row, const char *word, void *field,
			 struct srv6_error *err)
{
	char *end;
	const double value = strtod(word, &end);

	if (end == word || (*end && !streq(end, "%")) ||
	    !(value >= 0 && value <= (row->max ?: 1e6)))
		return srv6_bad_input(err, "--%s must be a percentage, such as 2.5, not '%s'",
				      row->name, word);
	*(double *)field = value;
	return 0;
}

static int parse_seconds(const struct row *row, const char *word, void *field,
			 struct srv6_error *err)
{
	char *end;
	const double value = strtod(word, &end);

	if (*end || !(value >= 0.1 && value <= 600))
		return srv6_bad_input(err, "--%s must be from 0.1 to 600 seconds, not '%s'",
				      row->name, word);
	/* So that a quarter of it is still whole milliseconds. */
	*(double *)field = round(value * 250) / 250;
	return 0;
}

static int parse_method(const struct row *row, const char *word, void *field,
			struct srv6_error *err)
{
	static const char *const names[] = { [SEARCH_MLR] = "mlr", [SEARCH_SRPERF] = "srperf" };
	const int method = srv6_choose(word, "method", names, err);

	*(enum search_method *)field = method;
	return method < 0 ? -1 : 0;
}

static int parse_format(const struct row *row, const char *word, void *field,
			struct srv6_error *err)
{
	static const char *const names[] = {
		[COMPARE_TEXT] = "text", [COMPARE_COMMIT] = "commit", [COMPARE_JSON] = "json"
	};
	const int format = srv6_choose(word, "format", names, err);

	*(enum compare_format *)field = format;
	return format < 0 ? -1 : 0;
}

static int parse_number(const struct row *row, const char *word, void *field,
			struct srv6_error *err)
{
	char name[32];

	snprintf(name, sizeof(name), "--%s", row->name);
	return srv6_parse_u32(word, name, row->min, row->max, field, err);
}

static int parse_kind(const struct row *row, const char *word, void *field, struct srv6_error *err)
{
	const struct machine_kind **kind = field;

	*kind = machine_kind_find(word, err);
	return *kind ? 0 : -1;
}

#define AT(member) offsetof(struct options, member)

static const struct row rows[] = {
	{ "on", "MACHINE", TAKES_MACHINE, parse_kind, AT(machine.kind),
	  "host, kvm, count, uml or emulated" },
	{ "kernel", "KERNEL", TAKES_MACHINE, parse_list, AT(kernels),
	  "a Debian series (6.1, 6.12), a release or a directory" },
	{ "rev", "REVISION", TAKES_MACHINE, parse_list, AT(revs),
	  "build this git revision of that directory" },
	{ "patch", "FILE", TAKES_MACHINE, parse_list, AT(patches),
	  "build with this patch; may be repeated" },
	{ "base-patch", "FILE", TAKES_SIDES, parse_list, AT(base_patches),
	  "a patch for every side, applied first" },
	{ "config", "FILE", TAKES_MACHINE, parse_list, AT(configs),
	  "build with this configuration, or with 'small'" },
	{ "cc", "COMPILER", TAKES_MACHINE, parse_list, AT(compilers),
	  "build with this compiler (gcc)" },
	{ "append", "TEXT", TAKES_MACHINE, parse_list, AT(appends), "more boot parameters",
	  .max = MAX_APPEND },
	{ "cpu", "N", TAKES_MACHINE, parse_number, AT(machine.cpu), "the real CPU to run on", 0,
	  CPU_SETSIZE - 1 },
	{ "timeout", "SECONDS", TAKES_MACHINE, parse_number, AT(machine.timeout),
	  "a guest silent for so long hangs (120)", 1, 86400 },
	{ "attach", "SOCKET", TAKES_MACHINE, parse_text, AT(machine.attach),
	  "use the guest of 'lab --serve'" },
	{ "serve", "SOCKET", TAKES_LAB, parse_text, AT(serve),
	  "keep the guest running, for --attach" },
	{ "nics", "N", TAKES_LAB, parse_number, AT(machine.nics),
	  "emulated e1000e devices, cabled to nothing", 1, MAX_NICS },
	{ "prepare", NULL, TAKES_LAB, parse_flag, AT(prepare),
	  "only make the kernel ready, and print its files" },
	{ "table", "FILE", TAKES_SAMPLES, parse_text, AT(plan.table),
	  "prefixes for fib4 and fib6; - is stdin" },
	{ "addresses", "FILE", TAKES_SAMPLES, parse_text, AT(plan.addresses),
	  "look these up, in this order" },
	{ "samples", "N", TAKES_SAMPLES, parse_number, AT(plan.samples),
	  "of each scenario in each run", 1, SRV6BENCH_MAX_SAMPLES },
	{ "runs", "N", TAKES_RUNS, parse_number, AT(plan.runs), "independent repeats", 1, 1000 },
	{ "seed", "N", TAKES_SAMPLES, parse_number, AT(plan.seed),
	  "for generated tables and addresses (1)", 0, UINT32_MAX },
	{ "setup", "COMMAND", TAKES_SETUP, parse_text, AT(plan.setup),
	  "a shell command to run in each scenario's namespace" },
	{ "threshold", "PERCENT", TAKES_COMPARE, parse_percent, AT(compare.threshold),
	  "exit 3 if anything is slower by more (1)" },
	{ "format", "FORMAT", TAKES_COMPARE, parse_format, AT(compare.format),
	  "text, json, or commit for a commit message" },
	{ "append-for", "KERNEL=TEXT", TAKES_SWEEP, parse_list, AT(own_appends),
	  "more boot parameters for one kernel or revision" },
	{ "good", "REVISION", TAKES_BISECT, parse_text, AT(good), "from before the step" },
	{ "bad", "REVISION", TAKES_BISECT, parse_text, AT(bad), "from after it" },
	{ "svg", "FILE", TAKES_EXPORT, parse_output, AT(svg), "draw a picture there" },
	{ "csv", NULL, TAKES_EXPORT, parse_flag, AT(csv), "print CSV" },
	{ "list", NULL, TAKES_LIST, parse_flag, AT(list), "print the prefixes" },
	{ "gen", "GENERATOR", TAKES_TRAFFIC, parse_text, AT(generator.name),
	  "local, pktgen or trex://HOST[:PORT]" },
	{ "ports", "TX,RX", TAKES_TRAFFIC, parse_text, AT(generator.ports), "T-Rex's (0,1)" },
	{ "force", NULL, TAKES_TRAFFIC, parse_flag, AT(generator.force),
	  "take those from their owner" },
	{ "duration", "SECONDS", TAKES_TRAFFIC, parse_seconds, AT(rates.seconds),
	  "of a full trial, or of the recording" },
	{ "method", "METHOD", TAKES_SEARCH, parse_method, AT(rates.method),
	  "mlr, or srperf for the published bisection" },
	{ "loss", "PERCENT", TAKES_SEARCH, parse_percent, AT(rates.loss),
	  "that the PDR allows (0.5)", .max = 50 },
	{ "rate", "PPS", TAKES_FLAME, parse_number, AT(rate), "the load; by default the line rate",
	  1, 20000000 },
	{ "output", "NAME", TAKES_FLAME, parse_text, AT(output),
	  "of the two files; by default the scenario's", .letter = 'o' },
	{ "tap", NULL, TAKES_TAP, parse_flag, AT(tap), "print TAP" },
	{ "output", "FILE", TAKES_OUTPUT, parse_output, AT(output), "also save the result, as JSON",
	  .letter = 'o' },
	{ "json", NULL, TAKES_JSON, parse_flag, AT(json), "print JSON", .letter = 'j' },
	{ "help", NULL, 0, parse_flag, AT(help), "print this text", .letter = 'h' },
};

static bool takes(const struct command *command, const struct row *row)
{
	return !row->group || (command->groups & row->group);
}

static bool is_given(const struct options *options, const struct row *row)
{
	return options->given & 1ULL << (row - rows);
}

static bool is_name_given(const struct options *options, const char *name)
{
	for (const struct row *row = rows; row < rows + ARRAY_SIZE(rows); row++)
		if (is_given(options, row) && streq(row->name, name))
			return true;
	return false;
}

int options_refuse(const struct options *options, const char *const *names, const char *use,
		   struct srv6_error *err)
{
	for (; *names; names++)
		if (is_name_given(options, *names))
			return srv6_bad_input(err, "--%s means nothing %s", *names, use);
	return 0;
}

int options_allow_only(const struct options *options, const char *name, const char *use,
		       struct srv6_error *err)
{
	for (const struct row *row = rows; row < rows + ARRAY_SIZE(rows); row++)
		if (is_given(options, row) && !streq(row->name, name))
			return srv6_bad_input(err, "--%s means nothing %s", row->name, use);
	return 0;
}

static const struct row *find_row(const struct command *command, int value)
{
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		if (takes(command, &rows[i]) &&
		    (value == FIRST_ROW + (int)i || value == rows[i].letter))
			return &rows[i];
	return NULL;
}

static int pick(const struct option_list *list, const char *name, size_t side, size_t nsides,
		const char **value, struct srv6_error *err)
{
	if (list->count > 1 && list->count != nsides)
		return srv6_bad_input(err, "--%s is given %zu times%s", name, list->count,
				      nsides > 1 ? "; give it once, or once for each side" : "");
	if (list->count)
		*value = list->values[list->count > 1 ? side : 0];
	return 0;
}

int options_side(const struct options *options, size_t side, size_t nsides,
		 struct machine_options *machine, struct srv6_error *err)
{
	struct kernel_request *request = &machine->request;
	const char **patch = request->patches;

	*machine = options->machine;
	if (pick(&options->kernels, "kernel", side, nsides, &request->name, err) ||
	    pick(&options->revs, "rev", side, nsides, &request->rev, err) ||
	    pick(&options->appends, "append", side, nsides, &machine->append, err) ||
	    pick(&options->configs, "config", side, nsides, &request->config, err) ||
	    pick(&options->compilers, "cc", side, nsides, &request->cc, err))
		return -1;

	for (size_t i = 0; i < options->base_patches.count; i++)
		*patch++ = options->base_patches.values[i];
	for (size_t i = 0; side + 1 == nsides && i < options->patches.count; i++)
		*patch++ = options->patches.values[i];
	/* The side without the patch must be built too, or the two would differ in far more. */
	if (options->patches.count && !request->config)
		request->config = "small";
	return 0;
}

static int conclude(const struct command *command, struct options *options, struct srv6_error *err)
{
	const bool other_format = is_name_given(options, "format") &&
				  options->compare.format != COMPARE_JSON;

	options->json |= options->compare.format == COMPARE_JSON;
	if (options->json + options->csv + options->tap + other_format > 1)
		return srv6_bad_input(err, "give one of --json, --csv, --tap and --format at most");
	if (options->patches.count + options->base_patches.count > MAX_PATCHES)
		return srv6_bad_input(err, "more than %d patches; one file can hold a series",
				      MAX_PATCHES);
	return command->groups & TAKES_SIDES ? 0 :
					       options_side(options, 0, 1, &options->machine, err);
}

int options_parse(const struct command *command, int argc, char **argv, struct options *options,
		  struct srv6_error *err)
{
	struct option longs[ARRAY_SIZE(rows) + 1] = {}, *next = longs;
	char letters[32] = "";
	int value;

	/* The options of lab's command are that command's own. */
	srv6_append(letters, sizeof(letters), "%s:", command->groups & TAKES_LAB ? "+" : "");
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		if (!takes(command, &rows[i]))
			continue;
		*next++ = (struct option){ rows[i].name,
					   rows[i].value ? required_argument : no_argument, NULL,
					   FIRST_ROW + (int)i };
		if (rows[i].letter)
			srv6_append(letters, sizeof(letters), "%c%s", rows[i].letter,
				    rows[i].value ? ":" : "");
	}

	*options = (struct options){ .machine = { .append = "", .cpu = NO_CPU },
				     .plan.seed = 1,
				     .compare.threshold = 1,
				     .generator.name = "local",
				     .rates.loss = 0.5 };
	while ((value = getopt_long(argc, argv, letters, longs, NULL)) != -1) {
		const struct row *row = find_row(command, value);

		if (value == ':')
			return srv6_bad_input(err, "'%s' needs a value", argv[optind - 1]);
		if (!row && optopt && optopt < FIRST_ROW)
			return srv6_bad_input(err,
					      "%s has no option '-%c'; see srv6bench %s --help",
					      command->name, optopt, command->name);
		if (!row)
			return srv6_bad_input(err, "%s has no option '%s'; see srv6bench %s --help",
					      command->name, argv[optind - 1], command->name);
		if (row->value && row->parse != parse_list && is_given(options, row))
			return srv6_bad_input(err, "--%s is given twice", row->name);
		options->given |= 1ULL << (row - rows);
		if (row->parse(row, optarg, (char *)options + row->offset, err))
			return -1;
	}
	options->operands = argv + optind;
	return conclude(command, options, err);
}

void options_print_help(const struct command *command)
{
	printf("Usage: srv6bench %s %s\n\n%s\n\nOptions:\n", command->name, command->usage,
	       command->about);
	for (const struct row *row = rows; row < rows + ARRAY_SIZE(rows); row++) {
		char label[48] = "";

		if (!takes(command, row))
			continue;
		if (row->letter)
			srv6_append(label, sizeof(label), "-%c, ", row->letter);
		srv6_append(label, sizeof(label), "--%s %s", row->name, row->value ?: "");
		printf("  %-24s %s\n", label, row->help);
	}
	printf("\nExample:\n  %s\n", command->example);
}

int options_expect(const struct options *options, size_t count, const char *what,
		   struct srv6_error *err)
{
	for (size_t i = 0; i < count; i++)
		if (!options->operands[i])
			return srv6_bad_input(err, "expected %s", what);
	return options->operands[count] ?
		       srv6_bad_input(err, "unexpected word '%s'", options->operands[count]) :
		       0;
}
