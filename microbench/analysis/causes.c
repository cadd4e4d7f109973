// SPDX-License-Identifier: GPL-2.0-only
/* A patch moves lines, so a line is known by its function and its text, and not by its number. */
#include "analysis/causes.h"

/* Each costs a few seconds under QEMU. */
#define MOST_EXPLAINED 3

static bool is_same_line(const struct source_line *a, const struct source_line *b)
{
	if (!streq(a->function, b->function))
		return false;
	if (a->text && b->text)
		return streq(a->text, b->text);
	return a->line == b->line && streq(basename(a->file), basename(b->file));
}

static struct line_change *change_of(struct line_changes *changes, const struct source_line *line)
{
	struct line_change *change;

	for (size_t i = 0; i < changes->count; i++)
		if (is_same_line(changes->items[i].line, line))
			return &changes->items[i];
	change = list_append(changes);
	change->line = line;
	return change;
}

static int by_change(const void *first, const void *second)
{
	const struct line_change *a = first, *b = second;
	const double size_a = fabs(a->after - a->before), size_b = fabs(b->after - b->before);

	if (size_a != size_b)
		return size_a > size_b ? -1 : 1;
	return strcmp(a->line->file, b->line->file) ?: (int)(a->line->line - b->line->line);
}

struct line_changes causes_by_line(const struct profile *before, const struct profile *after)
{
	struct line_changes all = {}, changes = {};

	list_for_each(line, &after->lines) {
		struct line_change *change = change_of(&all, line);

		change->after += line->total;
		change->own_change += line->self;
	}
	list_for_each(line, &before->lines) {
		struct line_change *change = change_of(&all, line);

		change->before += line->total;
		change->own_change -= line->self;
	}
	list_for_each(change, &all) {
		const bool is_on_both = change->before > 0 && change->after > 0;

		if (change->before != change->after && (!is_on_both || change->own_change != 0))
			*list_append(&changes) = *change;
	}
	if (changes.count)
		qsort(changes.items, changes.count, sizeof(*changes.items), by_change);
	return changes;
}

static bool is_chosen(const struct job_list *jobs, size_t place)
{
	list_for_each(chosen, jobs)
		if (*chosen == place)
			return true;
	return false;
}

/* Of those not yet chosen that can be traced; NULL if there is none. */
static const struct job *most_changed(const struct comparison *comparison,
				      const struct suite *suite,
				      const struct machine_options *machine,
				      const struct job_list *chosen)
{
	static const struct profiler_options plain = {};
	const struct job *most = NULL;
	struct srv6_error ignored;
	double largest = -1;

	for (const struct job *job = suite->jobs; job < suite->jobs + suite->named; job++) {
		const struct change *change = changes_find(&comparison->changes, job_title(job));

		if (!change || fabs(change->percent) <= largest ||
		    is_chosen(chosen, job - suite->jobs))
			continue;
		/* An exact count that has not moved has said all that a trace would. */
		if (change->method == METHOD_EXACT && change->percent == 0)
			continue;
		if (profiler_check(job, machine, &plain, &ignored))
			continue;
		most = job;
		largest = fabs(change->percent);
	}
	return most;
}

void causes_add(struct comparison *comparison, const struct suite *suite,
		struct machine_options *before, struct machine_options *after)
{
	static const struct profiler_options options = { .max_steps = DEFAULT_MAX_STEPS };
	struct profiles first = {}, second = {};
	struct job_list jobs = {};
	struct srv6_error err;

	while (jobs.count < MOST_EXPLAINED) {
		const struct job *job = most_changed(comparison, suite, after, &jobs);

		if (!job)
			break;
		*list_append(&jobs) = job - suite->jobs;
	}
	if (!jobs.count)
		return;
	if (profiler_run(suite, &jobs, before, &options, &first, &err) ||
	    profiler_run(suite_of_side(suite, 1), &jobs, after, &options, &second, &err)) {
		texts_add(&comparison->warnings, "the cause could not be traced: %s",
			  storable_text(err.text));
		return;
	}
	for (size_t i = 0; i < jobs.count; i++)
		*list_append(&comparison->causes) = profile_difference(&first.items[i],
								       &second.items[i]);
}
