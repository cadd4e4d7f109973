// SPDX-License-Identifier: GPL-2.0-only
/* srv6bench sweep: measures every combination of the given kernels and boot parameters. */
#include "analysis/ab.h"
#include "analysis/sweep.h"
#include "base/errors.h"
#include "base/progress.h"
#include "cmd/command.h"
#include "cmd/output.h"
#include "measure/measure.h"

struct sweep_options {
	struct machine_choice machine;
	struct texts own_appends;
	struct suite_options suite;
	bool traces;
	struct output_options output;
};

#define AT(member) offsetof(struct sweep_options, member)

static const struct option_row rows[] = {
	OPTION_GROUP(machine_group, AT(machine)),
	OPTION_GROUP(base_patch_group, AT(machine)),
	{ "append-for", "KERNEL=TEXT", parse_texts, AT(own_appends),
	  "more boot parameters for one kernel or revision" },
	SUITE_GROUPS(AT(suite)),
	OPTION_GROUP(setup_group, AT(suite)),
	{ "causes", NULL, parse_flag, AT(traces),
	  "list the functions that changed between kernels" },
	OPTION_GROUP(differs_group, AT(suite)),
	OPTION_GROUP(save_group, AT(output)),
	OPTION_GROUP(json_group, AT(output)),
	{},
};

struct targets {
	struct sweep_target *items;
	size_t count;
};

/*
 * Returns the names that the sweep goes over: the --rev values if there are any, or else the
 * --kernel values. The list may be empty.
 */
static const struct texts *kernel_names(const struct sweep_options *options)
{
	return options->machine.revs.count ? &options->machine.revs : &options->machine.kernels;
}

/* Given a value NAME=TEXT of --append-for, returns TEXT if NAME equals `name`, or else NULL. */
static const char *own_append(const char *value, const char *name)
{
	const char *prefix = pool_printf("%s=", name);

	return starts_with(value, prefix) ? value + strlen(prefix) : NULL;
}

static int check_own_appends(const struct sweep_options *options, struct srv6_error *err)
{
	list_for_each(value, &options->own_appends) {
		bool is_used = false;

		list_for_each(name, kernel_names(options))
			is_used |= own_append(*value, *name) != NULL;
		if (!is_used)
			return srv6_bad_input(
				err,
				"--append-for %s does not start with one of the kernels and '='",
				*value);
	}
	return 0;
}

/*
 * Returns `append` plus any --append-for text for the kernel `name`, which is empty for the default
 * kernel.
 */
static const char *all_boot_parameters(const struct sweep_options *options, const char *name,
				       const char *append)
{
	list_for_each(value, &options->own_appends)
		append = pool_join(append, " ", own_append(*value, name) ?: "");
	return append;
}

/* One kernel of the sweep, before it is combined with each set of boot parameters. */
struct stop {
	const char *name; /* empty for the default kernel */
	struct machine_options machine;
};

struct stops {
	struct stop *items;
	size_t count;
};

static void add_source(struct stops *stops, const struct machine_options *machine, const char *name,
		       const struct source_tree *source)
{
	struct stop *stop = list_append(stops);

	*stop = (struct stop){ name, *machine };
	stop->machine.request.source = source;
}

/*
 * Adds the kernels for a sweep over a patch series: first its base, and then each of its commits.
 */
static int find_commits(const struct machine_choice *choice, const struct arguments *arguments,
			struct stops *stops, struct srv6_error *err)
{
	const struct patch_series *series;
	struct machine_options machine;

	if (choice->kernels.count > 1 || choice->revs.count > 1)
		return srv6_bad_input(
			err,
			"a sweep goes over the commits of a series or over kernels, not both; --base-patch patches every kernel");
	if (machine_of_choice(choice, arguments, &machine, err))
		return -1;
	series = kernel_request_read_series(&machine.request, false, err);
	if (!series)
		return -1;
	for (size_t number = 1; number <= series->commits.count; number++) {
		const struct patch *patch = &series->commits.items[number - 1];

		if (choice->commit && choice->commit != number)
			continue;
		if (!stops->count)
			add_source(stops, &machine, "base", &patch->before);
		add_source(stops, &machine, pool_printf("%zu: %s", number, patch->subject),
			   &patch->after);
	}
	return 0;
}

static int find_stops(const struct sweep_options *options, const struct arguments *arguments,
		      struct stops *stops, struct srv6_error *err)
{
	const struct texts *names = kernel_names(options);
	struct machine_choice choice = options->machine;

	/*
	 * Hide --append from machine_of_side(), which would give one value to each kernel. A sweep
	 * combines every kernel with every value.
	 */
	choice.appends.count = 0;
	if (choice.patches.count)
		return find_commits(&choice, arguments, stops, err);
	for (size_t kernel = 0; kernel < (names->count ?: 1); kernel++) {
		struct stop *stop = list_append(stops);

		stop->name = names->count ? names->items[kernel] : "";
		if (machine_of_side(&choice, arguments, kernel, names->count ?: 1, &stop->machine,
				    err))
			return -1;
	}
	return 0;
}

static int add_target(struct sweep_options *options, const struct stop *stop, const char *append,
		      struct targets *targets, struct srv6_error *err)
{
	struct sweep_target target = { .machine = stop->machine };

	target.machine.append = all_boot_parameters(options, stop->name, append);
	if (strlen(target.machine.append) > MAX_APPEND)
		return srv6_bad_input(err, "the boot parameters are longer than %d bytes",
				      MAX_APPEND);
	target.label = pool_join(stop->name, " ", target.machine.append);
	if (!*target.label)
		target.label = "default";
	list_for_each(earlier, targets)
		if (streq(earlier->label, target.label))
			return srv6_bad_input(err, "'%s' is in the sweep twice", target.label);
	if (ab_check(&target.machine, &options->suite, err))
		return -1;
	*list_append(targets) = target;
	return 0;
}

static int make_targets(struct sweep_options *options, const struct arguments *arguments,
			struct targets *targets, struct srv6_error *err)
{
	struct texts appends = options->machine.appends;
	struct stops stops = {};

	if (check_own_appends(options, err) || find_stops(options, arguments, &stops, err))
		return -1;
	if (!appends.count)
		*list_append(&appends) = "";
	list_for_each(stop, &stops)
		list_for_each(append, &appends)
			if (add_target(options, stop, *append, targets, err))
				return -1;
	return 0;
}

static int report(const struct sweep *sweep, enum output_format format, struct srv6_error *err)
{
	const struct document document = { .sweep = sweep };
	/* Pass no output path, since sweep_run() has already saved the file. */
	const struct output_options output = { format };
	size_t failed = 0;

	if (output_document(&document, &output, err))
		return -1;
	list_for_each(point, &sweep->points)
		if (point->error)
			failed++;
	if (failed)
		return srv6_refused(err, 0, "%zu of %zu could not be measured", failed,
				    sweep->points.count);
	return SRV6_DONE;
}

static int run_sweep(void *own, const struct arguments *arguments, struct srv6_error *err)
{
	struct sweep_options *options = own;
	struct targets targets = {};
	const struct suite *suite;
	const struct sweep *sweep;
	int ret;

	if (make_targets(options, arguments, &targets, err))
		return -1;
	options->suite.outputs = arguments->outputs;
	suite = suite_make(arguments->operands, &options->suite, err);
	if (!suite || measure_check(suite, &targets.items[0].machine, err))
		return -1;
	if (!options->output.path)
		note("without -o FILE, an interrupted sweep cannot be resumed");

	ret = sweep_run(suite, targets.items, targets.count, options->traces, options->output.path,
			&sweep, err);
	/* Print the figures even if saving them failed, so that a full disk does not lose them. */
	if (sweep)
		ret |= report(sweep, options->output.format, first_error(ret, err));
	return ret;
}

const struct command sweep_command = {
	.name = "sweep",
	.summary = "run scenarios over many kernels and boot parameters",
	.usage = "SCENARIO... [OPTION...]",
	.about = "Measures every --kernel, every --rev of one tree, or every commit of a --patch,\n"
		 "each with every --append. A kernel that fails is reported, and the sweep goes\n"
		 "on. With -o FILE it saves after each kernel, and repeating the command resumes\n"
		 "an interrupted sweep.",
	.example =
		"srv6bench sweep fib6 --kernel 6.1 --kernel 6.12 --append '' --append mitigations=off -o sweep.json",
	.options = rows,
	.options_size = sizeof(struct sweep_options),
	.run = run_sweep,
};
