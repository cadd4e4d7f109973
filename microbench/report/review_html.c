// SPDX-License-Identifier: GPL-2.0-only
/*
 * Writes a review as one HTML page. The page has no scripts and loads nothing, and its pictures are
 * inline SVG.
 */
#include "base/io.h"
#include "report/check_text.h"
#include "report/plot.h"
#include "report/profile.h"
#include "report/review.h"
#include "report/svg.h"
#include "report/text.h"
#include "result/select.h"

#define FUNCTION_ROWS 12

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
	"<title>srv6bench review</title>\n<style>\n"
	"body { font: 15px/1.45 sans-serif; color: #222; background: white; max-width: 62em; margin: 2em auto; padding: 0 1em }\n"
	"h2 { margin-top: 2em; border-top: 1px solid #ccc; padding-top: 1em; overflow-wrap: anywhere }\n"
	"table { border-collapse: collapse; margin: 1em 0; display: block; overflow-x: auto }\n"
	"th, td { padding: .15em .7em; text-align: left; vertical-align: top }\n"
	"thead th { border-bottom: 1px solid #222 }\n"
	"tr.commit > * { border-top: 1px solid #ccc; padding-top: .5em }\n"
	".number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }\n"
	".ok, .faster { color: #00704f } .slower { color: #b34700 } .broken { color: #c00000 }\n"
	"pre { background: #f5f5f5; padding: .6em; overflow-x: auto }\n"
	"summary { cursor: pointer; font-weight: bold; margin: .4em 0 }\n"
	"svg { max-width: 100%; height: auto; display: block }\n"
	"</style>\n</head>\n<body>\n<h1>srv6bench review</h1>\n";

/*
 * Writes the markup, and replaces each %s in it with the next of `texts`, escaped for HTML. `texts`
 * ends with NULL.
 */
static void put_markup(FILE *page, const char *markup, const char *const *texts)
{
	for (const char *place; *texts && (place = strstr(markup, "%s")); markup = place + 2) {
		fwrite(markup, place - markup, 1, page);
		put_escaped(page, *texts++);
	}
	fputs(markup, page);
}

#define put(page, markup, ...) put_markup(page, markup, (const char *const[]){ __VA_ARGS__, NULL })

static void put_preformatted(FILE *page, const char *title, const char *text)
{
	if (!text || !*text)
		return;
	put(page, "<p>%s</p>\n<pre>", title);
	for (char *rest = pool_printf("%s", text); rest;)
		put(page, "%s\n", strsep(&rest, "\n"));
	fputs("</pre>\n", page);
}

static void put_table_rows(FILE *page, const struct review *review,
			   const struct reviewed_commit *commit)
{
	const char *status = commit_status_names[commit->status];

	put(page,
	    "<tr class=\"commit\"><td>%s</td><th class=\"%s\">%s</th><th colspan=\"7\"><a href=\"#commit-%s\">%s</a></th></tr>\n",
	    commit_label(review, commit), status, status, pool_printf("%u", commit->number),
	    commit->subject);
	if (!commit->changes.count)
		put(page, "<tr><td colspan=\"2\"></td><td colspan=\"7\">%s</td></tr>\n",
		    commit_remark(commit));
	list_for_each(change, &commit->changes)
		put(page,
		    "<tr><td colspan=\"2\"></td><td>%s</td><td class=\"number\">%s</td><td class=\"number\">%s</td>"
		    "<td class=\"number\">%s</td><td class=\"number\">%s</td><td class=\"number\">%s</td><td class=\"%s\">%s</td></tr>\n",
		    change->name, instructions_text(commit, change),
		    figure_text(change->before.estimate), figure_text(change->after.estimate),
		    percent_text(change), interval_text(change), verdict_names[change->verdict],
		    verdict_names[change->verdict]);
}

static void put_table(FILE *page, const struct review *review)
{
	const struct commit_list parts = review_parts(review);

	put(page, "<p>The base is %s.</p>\n", review->base);
	fputs("<table>\n<thead><tr><th></th><th>status</th><th>scenario</th><th class=\"number\">instructions</th>"
	      "<th class=\"number\">before</th><th class=\"number\">after</th><th class=\"number\">change</th>"
	      "<th class=\"number\">95% interval</th><th>verdict</th></tr></thead>\n",
	      page);
	list_for_each(part, &parts)
		put_table_rows(page, review, part);
	put(page, "</table>\n<p>%s</p>\n", review_method(review) ?: "Nothing was timed.");
}

static void start_changes(FILE *page, const char *title)
{
	put(page,
	    "<table>\n<thead><tr><th class=\"number\">change</th><th class=\"number\">before</th>"
	    "<th class=\"number\">after</th><th colspan=\"2\">%s</th></tr></thead>\n",
	    title);
}

static void put_change(FILE *page, double before, double after, const char *place, const char *code)
{
	put(page,
	    "<tr><td class=\"number %s\">%s</td><td class=\"number\">%s</td><td class=\"number\">%s</td>"
	    "<td>%s</td><td><code>%s</code></td></tr>\n",
	    after > before ? "slower" : "faster", signed_count_text(after - before),
	    count_text(before), count_text(after), place, code);
}

static void put_cause(FILE *page, const struct cause *cause)
{
	double before = 0, after = 0;
	size_t row = 0;

	start_changes(page, "function's own instructions");
	list_for_each(function, &cause->functions) {
		if (row++ < FUNCTION_ROWS) {
			put_change(page, function->before, function->after, function->function, "");
			continue;
		}
		before += function->before;
		after += function->after;
	}
	if (row > FUNCTION_ROWS)
		put_change(page, before, after,
			   pool_printf("%zu other functions", row - FUNCTION_ROWS), "");
	fputs("</table>\n", page);
	start_changes(page, "line, with all that it calls");
	list_for_each(line, &cause->lines)
		put_change(page, line->before, line->after,
			   pool_printf("%s:%u, in %s()", line->file, line->line, line->function),
			   line->text ?: "");
	fputs("</table>\n", page);
}

static int put_picture(FILE *page, const struct document *document, struct srv6_error *err)
{
	const char *svg = document_svg(document, err);

	if (!svg)
		return -1;
	fputs(svg, page);
	return 0;
}

static const struct instruction_count *find_changed(const struct reviewed_commit *commit,
						    const char *scenario)
{
	list_for_each(count, &commit->counts)
		if (count->profiles.count && streq(count->scenario, scenario))
			return count;
	return NULL;
}

static int put_scenario(FILE *page, const struct reviewed_commit *commit, const char *scenario,
			struct srv6_error *err)
{
	const struct instruction_count *count = find_changed(commit, scenario);
	char *const names[] = { pool_printf("%s", scenario), NULL };
	const bool was_repeated = commit->repeated &&
				  result_set_find(commit->repeated->before, scenario);
	struct document times = { .comparison = was_repeated ? commit->repeated :
							       commit->comparison };
	/* Only the scenario with the largest change starts with its details expanded. */
	const bool is_open = commit->causes.count &&
			     streq(commit->causes.items[0].scenario, scenario);

	put(page, "<details%s>\n<summary>%s</summary>\n", is_open ? " open" : "", scenario);
	if (document_select(&times, names, err) || put_picture(page, &times, err))
		return -1;
	if (count && put_picture(page, &(struct document){ .profiles = &count->profiles }, err))
		return -1;
	list_for_each(cause, &commit->causes)
		if (streq(cause->scenario, scenario))
			put_cause(page, cause);
	fputs("</details>\n", page);
	return 0;
}

static int put_commit(FILE *page, const struct review *review, const struct reviewed_commit *commit,
		      struct srv6_error *err)
{
	put(page, "<h2 id=\"commit-%s\">%s</h2>\n<table>\n", pool_printf("%u", commit->number),
	    commit_heading(review, commit));
	for (enum review_stage stage = 0; stage < NSTAGES; stage++)
		if (commit->stages[stage].summary)
			put(page, "<tr><th>%s</th><td class=\"%s\">%s</td></tr>\n",
			    review_stage_names[stage],
			    commit->stages[stage].has_failed ? commit_status_names[commit->status] :
							       "",
			    commit->stages[stage].summary);
	fputs("</table>\n", page);
	list_for_each(sentence, &commit->notes)
		put(page, "<p>%s.</p>\n", *sentence);
	put_preformatted(page, "New warnings:", texts_join(&commit->warnings, "\n"));
	put_preformatted(page, "Failures:", commit->log ?: texts_join(&commit->failures, "\n"));
	list_for_each(outcome, &commit->checks)
		list_for_each(finding, &outcome->findings)
			if (finding->type != DIFFERENCE_SHARED_FAULT)
				put_preformatted(page, finding->summary,
						 finding_details(finding, ""));
	put_preformatted(page, "Changed lines that never ran:",
			 texts_join(&commit->untested_lines, "\n"));
	if (!commit->comparison)
		return 0;
	list_for_each(warning, &commit->comparison->warnings)
		put(page, "<p>Warning: %s.</p>\n", *warning);
	list_for_each(result, &commit->comparison->before->results)
		if (put_scenario(page, commit, result->scenario, err))
			return -1;
	return 0;
}

int save_review_as_html(const struct review *review, const char *path, struct srv6_error *err)
{
	const struct commit_list parts = review_parts(review);
	char *text = NULL;
	size_t len;
	FILE *page = open_memstream(&text, &len);
	int ret = 0;

	if (!page)
		return srv6_no_memory(err);
	fputs(head, page);
	put_table(page, review);
	list_for_each(part, &parts)
		ret = ret ?: put_commit(page, review, part, err);
	fputs("</body>\n</html>\n", page);
	ret = srv6_memstream_close(page, ret, err) ?: file_replace(path, text, err);
	free(text);
	return ret;
}
