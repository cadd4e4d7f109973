// SPDX-License-Identifier: GPL-2.0-only
/* A commit is bad if it has more than half of the step between --good and --bad. */
#include <math.h>

#include "base/progress.h"
#include "cmd/command.h"
#include "lab/embedded.h"
#include "result/fields.h"
#include "result/result.h"

struct bisection {
	const struct plan *plan;
	struct machine_options good;
	double step; /* percent */
	size_t row; /* of the scenario's all, hits and misses, the one with the largest step */
	json_t *tried;
};

static const json_t *row_of(const json_t *comparison, size_t row)
{
	return json_array_get(json_object_get(comparison, "comparisons"), row);
}

static double size_of_step(const json_t *row)
{
	const char *verdict = field_text(row, "verdict");

	return streq(verdict, "slower") || streq(verdict, "faster") ?
		       fabs(field_number(row, "change")) :
		       0;
}

static json_t *compare_with(const struct plan *plan, struct machine_options *before,
			    const char *rev, struct srv6_error *err)
{
	struct machine_options after = *before;
	json_t *comparison;

	after.kernel = NULL;
	after.request.rev = rev;
	comparison = duel(plan, before, &after, 0, err);
	free(after.kernel);
	return comparison;
}

static int find_step(struct bisection *bisection, const char *bad, double threshold,
		     struct srv6_error *err)
{
	json_t *comparison = compare_with(bisection->plan, &bisection->good, bad, err);
	const json_t *row;
	int ret = 0;

	if (!comparison)
		return srv6_context(err, "cannot measure --good and --bad");
	for (size_t i = 1; row_of(comparison, i); i++)
		if (size_of_step(row_of(comparison, i)) >
		    size_of_step(row_of(comparison, bisection->row)))
			bisection->row = i;
	row = row_of(comparison, bisection->row);
	bisection->step = field_number(row, "change");
	if (size_of_step(row) <= threshold)
		ret = srv6_refused(
			err, 0,
			"there is no step to look for: from --good to --bad is %+.2f%% (%s), and --threshold is %g%%",
			bisection->step, field_text(row, "verdict"), threshold);
	else
		note("the step in %s is %+.2f%%", field_text(row, "scenario"), bisection->step);
	json_decref(comparison);
	return ret;
}

/* Takes "HASH SUBJECT" from the lines. */
static json_t *next_commit(char **lines)
{
	char *subject = strsep(lines, "\n");
	const char *hash = strsep(&subject, " ");

	return json_pack("{ss so}", "commit", hash, "subject", srv6_json_text(subject ?: ""));
}

static const char *judge(struct bisection *bisection, json_t *commit)
{
	const char *hash = field_text(commit, "commit"), *mark = "skip";
	struct srv6_error why;
	json_t *comparison = compare_with(bisection->plan, &bisection->good, hash, &why);

	if (comparison) {
		const double change = field_number(row_of(comparison, bisection->row), "change");

		mark = change / bisection->step > 0.5 ? "bad" : "good";
		json_object_set_new(commit, "change", json_real(change));
		note("%.12s is %s: %+.2f%%", hash, mark, change);
	} else {
		json_object_set_new(commit, "error", srv6_json_text(why.text));
		note("%.12s is skipped: %.*s", hash, (int)strcspn(why.text, ":\n"), why.text);
	}
	json_object_set_new(commit, "mark", json_string(mark));
	json_array_append_new(bisection->tried, commit);
	json_decref(comparison);
	return mark;
}

/* Takes the script's answer, and returns the commits that are left in the end. */
static json_t *search(struct bisection *bisection, char *answer, struct srv6_error *err)
{
	while (answer) {
		char *lines = answer;
		const char *mark;
		json_t *left;

		if (streq(strsep(&lines, "\n"), "try")) {
			mark = judge(bisection, next_commit(&lines));
			free(answer);
			answer = embedded_run("bisect.sh", (const char *[]){ mark, NULL }, err);
			continue;
		}
		for (left = json_array(); lines;)
			json_array_append_new(left, next_commit(&lines));
		free(answer);
		return left;
	}
	return NULL;
}

/* Against its parent, which shows how much of the step it really explains. */
static json_t *confirm(const struct bisection *bisection, const char *hash, struct srv6_error *err)
{
	struct machine_options parent = bisection->good;
	json_t *comparison;
	char rev[80];

	snprintf(rev, sizeof(rev), "%s^", hash);
	parent.kernel = NULL;
	parent.request.rev = rev;
	comparison = compare_with(bisection->plan, &parent, hash, err);
	free(parent.kernel);
	return comparison;
}

static int report(const struct bisection *bisection, json_t *left, const struct options *options,
		  struct srv6_error *err)
{
	const json_t *commit = json_array_size(left) == 1 ? json_array_get(left, 0) : NULL;
	json_t *comparison = commit ? confirm(bisection, field_text(commit, "commit"), err) : NULL;
	json_t *document = json_pack("{ss? sO sf sO so?}", "commit",
				     commit ? field_text(commit, "commit") : NULL, "candidates",
				     left, "step", bisection->step, "tried", bisection->tried,
				     "comparison", comparison);
	const json_t *candidate;
	int ret = 0;
	size_t i;

	if (commit && !comparison)
		note("cannot compare it with its parent: %s", err->text);
	if (options->json) {
		ret = result_save(document, NULL, err);
	} else {
		printf("The step of %+.2f%% %s:\n", bisection->step,
		       commit ? "comes with" : "comes with one of");
		json_array_foreach(left, i, candidate)
			printf("  %.12s (\"%s\")\n", field_text(candidate, "commit"),
			       field_text(candidate, "subject"));
		if (comparison) {
			putchar('\n');
			(options->compare.format == COMPARE_COMMIT ?
				 compare_print_commit :
				 compare_print_text)(comparison);
		}
	}
	json_decref(document);
	return commit ? ret :
			srv6_refused(err, 0,
				     "commits that could not be measured hide which one it is");
}

static int run_bisection(struct bisection *bisection, const struct options *options,
			 struct srv6_error *err)
{
	char *answer = embedded_run("bisect.sh",
				    (const char *[]){ "start", bisection->good.request.name,
						      options->good, options->bad, NULL },
				    err);
	struct srv6_error ignored;
	json_t *left = NULL;
	int ret;

	if (!answer)
		return -1;
	if (find_step(bisection, options->bad, options->compare.threshold, err))
		free(answer);
	else
		left = search(bisection, answer, err);
	free(embedded_run("bisect.sh", (const char *[]){ "end", NULL }, &ignored));
	ret = left ? report(bisection, left, options, err) : -1;
	json_decref(left);
	return ret;
}

static int bisect(struct options *options, struct srv6_error *err)
{
	struct bisection bisection = { .good = options->machine };
	struct kernel_request *request = &bisection.good.request;
	struct plan *plan;
	int ret;

	if (!options->good || !options->bad || request->rev)
		return srv6_bad_input(err, "bisect takes --good and --bad, and no --rev");
	request->name = request->name ?: ".";
	request->rev = options->good;
	if (duel_check(&bisection.good, &options->plan, err))
		return -1;
	bisection.plan = plan = plan_make(options->operands, &options->plan, err);
	if (!plan)
		return -1;

	bisection.tried = json_array();
	ret = plan->count > 1 && plan->jobs[1].wanted ?
		      srv6_bad_input(err, "bisect follows one scenario") :
		      run_bisection(&bisection, options, err);
	json_decref(bisection.tried);
	free(bisection.good.kernel);
	plan_free(plan);
	return ret;
}

const struct command bisect_command = {
	.name = "bisect",
	.summary = "find the commit behind a step, slower or faster",
	.usage = "--good REVISION --bad REVISION SCENARIO [OPTION...]",
	.about = "Drives git bisect in a clone of its own, so the repository (--kernel, or the\n"
		 "current directory) is only read. A commit that cannot be measured is skipped.",
	.example = "srv6bench bisect --kernel ~/linux --good v6.11 --bad v6.12 fib6",
	.groups = TAKES_JSON | TAKES_MACHINE | TAKES_PLAN | TAKES_COMPARE | TAKES_BISECT,
	.run = bisect,
};
