// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/sweep.h"
#include "base/progress.h"
#include "cmd/command.h"
#include "result/fields.h"
#include "result/result.h"

/* Of --append-for NAME=TEXT, the text; NULL if it is another's. */
static const char *own_append(const char *value, const char *name)
{
	const size_t len = strlen(name);

	return !strncmp(value, name, len) && value[len] == '=' ? value + len + 1 : NULL;
}

static int check_own_appends(const struct options *options, const struct option_list *names,
			     struct srv6_error *err)
{
	for (size_t i = 0; i < options->own_appends.count; i++) {
		size_t name = 0;

		while (name < names->count &&
		       !own_append(options->own_appends.values[i], names->values[name]))
			name++;
		if (name == names->count)
			return srv6_bad_input(
				err,
				"--append-for %s does not start with one of the kernels and '='",
				options->own_appends.values[i]);
	}
	return 0;
}

static void add_words(char *text, size_t size, const char *words)
{
	if (words && *words)
		srv6_append(text, size, "%s%s", *text ? " " : "", words);
}

static int make_point(struct options *options, const struct option_list *names, size_t kernel,
		      const char *append, struct sweep_point *point, struct srv6_error *err)
{
	const char *name = names->values[kernel];
	struct options own = *options;

	own.appends.count = 0;
	if (options_side(&own, kernel, names->count ?: 1, &point->machine, err))
		return -1;

	add_words(point->append, sizeof(point->append), append);
	for (size_t i = 0; name && i < options->own_appends.count; i++)
		add_words(point->append, sizeof(point->append),
			  own_append(options->own_appends.values[i], name));
	if (strlen(point->append) > MAX_APPEND)
		return srv6_bad_input(err, "the boot parameters are longer than %d bytes",
				      MAX_APPEND);
	point->machine.append = point->append;
	add_words(point->label, sizeof(point->label), name);
	add_words(point->label, sizeof(point->label),
		  *point->label || *point->append ? point->append : "default");
	return duel_check(&point->machine, &options->plan, err);
}

static int make_points(struct options *options, const struct option_list *names,
		       struct sweep_point *points, size_t count, struct srv6_error *err)
{
	const size_t appends = options->appends.count ?: 1;

	if (options->patches.count)
		return srv6_bad_input(
			err, "a sweep has no before and after; --base-patch patches every kernel");
	if (check_own_appends(options, names, err))
		return -1;
	for (size_t i = 0; i < count; i++) {
		if (make_point(options, names, i / appends, options->appends.values[i % appends],
			       &points[i], err))
			return -1;
		for (size_t earlier = 0; earlier < i; earlier++)
			if (streq(points[earlier].label, points[i].label))
				return srv6_bad_input(err, "'%s' is in the sweep twice",
						      points[i].label);
	}
	return 0;
}

static int report(const struct options *options, const json_t *document, struct srv6_error *err)
{
	const json_t *points = json_object_get(document, "points"), *point;
	size_t failed = 0, i;

	if (!options->json)
		sweep_print(document);
	else if (result_save(document, NULL, err))
		return -1;
	json_array_foreach(points, i, point)
		failed += !!json_object_get(point, "error");
	return failed ? srv6_refused(err, 0, "%zu of %zu could not be measured", failed,
				     json_array_size(points)) :
			0;
}

static int measure_and_report(const struct options *options, const struct plan *plan,
			      struct sweep_point *points, size_t count, struct srv6_error *err)
{
	struct srv6_error later;
	json_t *document;
	int ret;

	if (measure_check(plan, &points->machine, err))
		return -1;
	if (!options->output)
		note("without -o FILE, an interrupted sweep cannot be resumed");
	ret = sweep_run(plan, points, count, options->output, &document, err);
	/* Printed whatever became of the file, so that a full disk does not lose the figures. */
	if (document && report(options, document, ret ? &later : err))
		ret = -1;
	json_decref(document);
	return ret;
}

static int sweep(struct options *options, struct srv6_error *err)
{
	const struct option_list *names = options->revs.count ? &options->revs : &options->kernels;
	const size_t count = (names->count ?: 1) * (options->appends.count ?: 1);
	struct sweep_point *points = calloc(count, sizeof(*points));
	struct plan *plan = NULL;
	int ret;

	if (!points)
		return srv6_no_memory(err);
	if (!make_points(options, names, points, count, err))
		plan = plan_make(options->operands, &options->plan, err);
	ret = plan ? measure_and_report(options, plan, points, count, err) : -1;

	plan_free(plan);
	for (size_t i = 0; i < count; i++)
		free(points[i].machine.kernel);
	free(points);
	return ret;
}

const struct command sweep_command = {
	.name = "sweep",
	.summary = "run scenarios over many kernels and boot parameters",
	.usage = "SCENARIO... [OPTION...]",
	.about = "Measures every --kernel, or every --rev of one, with every --append. A kernel\n"
		 "that fails is reported, and the rest go on. With -o FILE it saves after each,\n"
		 "and the same command resumes from there.",
	.example =
		"srv6bench sweep fib6 --kernel 6.1 --kernel 6.12 --append '' --append mitigations=off -o sweep.json",
	.groups = TAKES_JSON | TAKES_MACHINE | TAKES_PLAN | TAKES_OUTPUT | TAKES_SIDES |
		  TAKES_SWEEP,
	.run = sweep,
};
