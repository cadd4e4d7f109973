// SPDX-License-Identifier: GPL-2.0-only
#include "base/progress.h"
#include "cmd/command.h"
#include "report/export.h"
#include "result/fields.h"
#include "result/result.h"

static int find_status(const json_t *comparison)
{
	const json_t *row;
	int status = SRV6_DONE;
	size_t i;

	json_array_foreach(json_object_get(comparison, "comparisons"), i, row) {
		if (!json_is_true(json_object_get(row, "regression")))
			continue;
		note("regression: %s is %.2f%% slower, beyond the threshold of %g%%",
		     field_text(row, "scenario"), field_number(row, "change"),
		     field_number(comparison, "threshold"));
		status = SRV6_FOUND;
	}
	json_array_foreach(json_object_get(json_object_get(comparison, "after"), "skipped"), i,
			   row) {
		if (!field_find(json_object_get(json_object_get(comparison, "before"), "results"),
				"scenario", field_text(row, "scenario")))
			continue;
		note("regression: %s no longer runs: %s", field_text(row, "scenario"),
		     field_text(row, "reason"));
		status = SRV6_FOUND;
	}
	return status;
}

static int draw(const json_t *comparison, const char *path, struct srv6_error *err)
{
	json_t *points = json_pack("[{ss sO} {ss sO}]", "label", "before", "result",
				   json_object_get(comparison, "before"), "label", "after",
				   "result", json_object_get(comparison, "after"));
	const int ret = export_svg(points, false, path, err);

	json_decref(points);
	return ret;
}

int compare_report(json_t *comparison, const struct options *options, struct srv6_error *err)
{
	const json_t *warning;
	int ret = 0;
	size_t i;

	if (!comparison)
		return -1;
	json_array_foreach(json_object_get(comparison, "warnings"), i, warning)
		note("warning: %s", json_string_value(warning));

	if (options->json)
		ret = result_save(comparison, NULL, err);
	else if (options->csv)
		export_comparison_csv(comparison);
	else if (options->compare.format == COMPARE_COMMIT)
		compare_print_commit(comparison);
	else
		compare_print_text(comparison);
	if ((options->output && result_save(comparison, options->output, err)) ||
	    (options->svg && draw(comparison, options->svg, err)))
		ret = -1;

	ret = ret ?: find_status(comparison);
	json_decref(comparison);
	return ret;
}

int compare_saved(const json_t *saved, const char *path, const struct options *options,
		  struct srv6_error *err)
{
	json_t *before = json_object_get(saved, "before"), *after = json_object_get(saved, "after");

	if (!before || !after)
		return srv6_bad_input(err,
				      "%s is not a file of 'ab -o', so a second result is needed",
				      path);
	if (result_check(before, err) || result_check(after, err))
		return srv6_context(err, "%s", path);
	return compare_report(compare_results(before, after, options->compare.threshold, false,
					      err),
			      options, err);
}

static int compare(struct options *options, struct srv6_error *err)
{
	char *const *paths = options->operands;
	json_t *first, *second = NULL;
	int ret = -1;

	if (options_expect(options, paths[0] && !paths[1] ? 1 : 2,
			   "two result files, or one of 'ab -o'", err))
		return -1;
	first = paths[1] ? result_load(paths[0], err) : result_load_json(paths[0], err);
	if (first && paths[1])
		second = result_load(paths[1], err);

	if (second)
		ret = compare_report(compare_results(first, second, options->compare.threshold,
						     false, err),
				     options, err);
	else if (first && !paths[1])
		ret = compare_saved(first, paths[0], options, err);
	json_decref(first);
	json_decref(second);
	return ret;
}

const struct command compare_command = {
	.name = "compare",
	.summary = "judge the change between two saved results",
	.usage = "BEFORE AFTER [OPTION...]",
	.about = "Gives each scenario's change, its 95% interval and a verdict, and exits 3 on a\n"
		 "regression. In place of two results it takes one file that 'ab -o' saved.",
	.example = "srv6bench compare before.json after.json --format commit",
	.groups = TAKES_JSON | TAKES_COMPARE | TAKES_EXPORT,
	.run = compare,
};
