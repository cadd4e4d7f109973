// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/sweep.h"
#include "base/io.h"
#include "cmd/command.h"
#include "report/export.h"
#include "result/fields.h"
#include "result/result.h"

static int keep_only(json_t *document, char *const *names, struct srv6_error *err)
{
	json_t *kept = json_array();

	for (; *names; names++) {
		json_t *result = field_find(json_object_get(document, "results"), "scenario",
					    *names);

		if (json_array_append(kept, result)) {
			json_decref(kept);
			return srv6_bad_input(err, "the file has no result for '%s'", *names);
		}
	}
	return json_object_set_new(document, "results", kept) ? srv6_no_memory(err) : 0;
}

static int export(const json_t *points, bool across, const struct options *options,
		  struct srv6_error *err)
{
	if (options->csv)
		export_csv(points);
	return options->svg ? export_svg(points, across, options->svg, err) : 0;
}

/* A picture alone prints nothing. */
static bool prints_text(const struct options *options)
{
	return !options->json && !options->csv && !options->svg;
}

static int show_result(json_t *document, const struct options *options, struct srv6_error *err)
{
	json_t *points;
	int ret;

	if (result_check(document, err))
		return srv6_context(err, "%s", options->operands[0]);
	if (options->operands[1] && keep_only(document, options->operands + 1, err))
		return -1;
	if ((options->json || prints_text(options)) && result_show(document, options->json, err))
		return -1;
	points = json_pack("[{sO}]", "result", document);
	ret = export(points, false, options, err);
	json_decref(points);
	return ret;
}

static int show_sweep(const json_t *document, const struct options *options, struct srv6_error *err)
{
	if (options_expect(options, 1, "", err))
		return -1;
	if (sweep_check(document, err))
		return srv6_context(err, "%s", options->operands[0]);
	if (prints_text(options))
		sweep_print(document);
	if (options->json && result_save(document, NULL, err))
		return -1;
	return export(json_object_get(document, "points"), true, options, err);
}

static int show(struct options *options, struct srv6_error *err)
{
	char *const *operands = options->operands;
	json_t *document;
	int ret;

	if (!operands[0])
		return srv6_bad_input(err, "expected a result file");
	/* Unlike compare, show passes no judgement by its exit status. */
	if (operands[1] && file_is_regular(operands[1]))
		return compare_command.run(options, err) < 0 ? -1 : 0;

	document = result_load_json(operands[0], err);
	if (!document)
		return -1;
	if (json_object_get(document, "points"))
		ret = show_sweep(document, options, err);
	else if (json_object_get(document, "comparisons"))
		ret = options_expect(options, 1, "", err) ?:
			      compare_saved(document, operands[0], options, err);
	else
		ret = show_result(document, options, err);
	json_decref(document);
	return ret < 0 ? -1 : 0;
}

const struct command show_command = {
	.name = "show",
	.summary = "print or draw what run, ab or sweep saved",
	.usage = "FILE [SCENARIO...|AFTER] [OPTION...]",
	.about = "Prints a saved file again, or only the scenarios named. FILE may be -. --svg\n"
		 "draws histograms, a key's range as a curve, or a sweep; a comparison, or two\n"
		 "results, are laid over each other.",
	.example = "srv6bench show result.json --svg result.svg",
	.groups = TAKES_JSON | TAKES_EXPORT,
	.run = show,
};
