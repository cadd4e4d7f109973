// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints the outcomes of checks. A long list is cut short, since the JSON output has all its
 * entries.
 */
#include "report/check_text.h"

#define SENTENCES_SHOWN 4
#define LINES_SHOWN 40
#define STEPS_SHOWN 20

static const char *indented(const char *indent, const char *text)
{
	char *rest = pool_printf("%s", text);
	const char *lines = "";

	while (rest && *rest)
		lines = pool_printf("%s%s%s\n", lines, indent, strsep(&rest, "\n"));
	return lines;
}

const char *finding_details(const struct finding *finding, const char *indent)
{
	const char *text = "";

	for (size_t i = 0; i < finding->steps.count && i < STEPS_SHOWN; i++)
		text = pool_printf("%s%zu. %s\n", text, i + 1, finding->steps.items[i]);
	if (finding->steps.count > STEPS_SHOWN)
		text = pool_printf("%sand %zu more steps\n", text,
				   finding->steps.count - STEPS_SHOWN);
	if (finding->report)
		text = pool_printf("%s%s", text, indented("", finding->report));
	if (finding->replay)
		text = pool_printf("%sreplay: %s\n", text, finding->replay);
	return indented(indent, text);
}

static const struct finding *finding_of(const struct check_outcome *outcome, const char *sentence)
{
	list_for_each(finding, &outcome->findings)
		if (streq(finding->summary, sentence))
			return finding;
	return NULL;
}

struct printer {
	const struct check_outcome *outcome;
	const char *indent;
};

/*
 * Prints up to `most` of the sentences. A sentence that has a finding is always printed, followed
 * by the finding's details, and does not count towards that limit.
 */
static void print_list(const struct printer *printer, const char *label,
		       const struct texts *sentences, size_t most)
{
	size_t shown = 0, hidden = 0;

	list_for_each(sentence, sentences) {
		const struct finding *finding = finding_of(printer->outcome, *sentence);

		if (!finding && shown++ >= most) {
			hidden++;
			continue;
		}
		printf("%s%s%s\n", printer->indent, label, *sentence);
		if (finding)
			fputs(finding_details(finding, pool_printf("%s  ", printer->indent)),
			      stdout);
	}
	if (hidden)
		printf("%sand %zu more, which --json lists\n", printer->indent, hidden);
}

/*
 * Prints the faults that both kernels have. They say nothing about the patch, so their details are
 * shown only if `check --duration` has reduced them to the steps that reproduce them.
 */
static void print_shared(const struct printer *printer)
{
	list_for_each(finding, &printer->outcome->findings) {
		if (finding->type != DIFFERENCE_SHARED_FAULT)
			continue;
		printf("%son both kernels: %s\n", printer->indent, finding->summary);
		if (finding->steps.count)
			fputs(finding_details(finding, pool_printf("%s  ", printer->indent)),
			      stdout);
	}
}

/*
 * Returns the failures, with the known ones labelled and moved to the end. New failures then still
 * show when the list is cut short.
 */
static struct texts label_failures(const struct check_outcome *outcome)
{
	const struct texts *known = &outcome->known_failures;
	struct texts labelled = {};
	size_t next_known = 0;

	list_for_each(failure, &outcome->failures)
		if (next_known < known->count && streq(*failure, known->items[next_known]))
			next_known++;
		else
			*list_append(&labelled) = *failure;
	list_for_each(failure, known)
		texts_add(&labelled, "known: %s", *failure);
	return labelled;
}

void print_check_evidence(const char *indent, const struct check_outcome *outcome)
{
	const struct texts failures = label_failures(outcome);
	const struct printer printer = { outcome, indent };

	printf("%s%s\n", indent, outcome->evidence);
	print_list(&printer, "", &failures, SENTENCES_SHOWN);
	print_list(&printer, "fixes: ", &outcome->fixes, SENTENCES_SHOWN);
	print_list(&printer, "differs: ", &outcome->differences, LINES_SHOWN);
	print_shared(&printer);
	print_list(&printer, "not run: ", &outcome->untested_lines, LINES_SHOWN);
	print_list(&printer, "", &outcome->skipped, SENTENCES_SHOWN);
	if (outcome->status == CHECK_FAIL && outcome->fixed_by)
		printf("%sfixed by %s\n", indent, outcome->fixed_by);
	fflush(stdout);
}

void print_check(const struct check_outcome *outcome)
{
	printf("%s  %s: %s\n", check_status_names[outcome->status], outcome->name,
	       outcome->summary);
	print_check_evidence("      ", outcome);
}

void print_check_as_tap(const struct check_outcome *outcome, size_t number)
{
	printf("%s %zu - %s%s\n", outcome->status == CHECK_FAIL ? "not ok" : "ok", number,
	       outcome->name,
	       outcome->status == CHECK_SKIP ? " # SKIP no case could be tried" : "");
	print_check_evidence("# ", outcome);
}
