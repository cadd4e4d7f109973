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

/* An exact count that has not moved has said all that a trace would. */
static bool needs_cause(const struct change *change)
{
	return change->method != METHOD_EXACT || change->verdict != VERDICT_SAME;
}

struct candidate {
	size_t place; /* among the suite's jobs */
	const struct change *change;
};

static int by_size(const void *first, const void *second)
{
	const struct candidate *a = first, *b = second;
	const double size_a = fabs(a->change->percent), size_b = fabs(b->change->percent);

	return (size_a < size_b) - (size_a > size_b) ?: (int)a->place - (int)b->place;
}

/* The scenarios that changed most, of those that can be traced. It records why each other is not. */
static struct job_list choose_jobs(struct comparison *comparison, const struct suite *suite,
				   const struct machine_options *machine)
{
	static const struct profiler_options plain = {};
	LIST_OF(struct candidate) candidates = {};
	struct job_list jobs = {};
	const char *others = "";

	for (size_t place = 0; place < suite->named; place++) {
		const struct change *change = changes_find(&comparison->changes,
							   job_title(&suite->jobs[place]));

		if (change && needs_cause(change))
			*list_append(&candidates) = (struct candidate){ place, change };
	}
	if (candidates.count)
		qsort(candidates.items, candidates.count, sizeof(*candidates.items), by_size);
	list_for_each(candidate, &candidates) {
		struct srv6_error why;

		if (profiler_check(&suite->jobs[candidate->place], machine, &plain, &why))
			texts_add(&comparison->untraced, "%s", storable_text(why.text));
		else if (jobs.count < MOST_EXPLAINED)
			*list_append(&jobs) = candidate->place;
		else
			others = pool_join(others, ", ", candidate->change->name);
	}
	if (*others)
		texts_add(&comparison->untraced,
			  "only the %d largest changes are traced; 'srv6bench explain' traces %s",
			  MOST_EXPLAINED, others);
	return jobs;
}

/* KVM's kernel boots on QEMU's emulated CPU too, and that can be stepped. */
static struct machine_options traceable(const struct machine_options *machine)
{
	struct machine_options other = *machine;

	if (!machine->kind->debugger) {
		other.kind = &count_machine;
		other.cpu = NO_CPU;
	}
	return other;
}

void causes_add(struct comparison *comparison, const struct suite *suite,
		const struct machine_options *before, const struct machine_options *after)
{
	static const struct profiler_options options = { .max_steps = DEFAULT_MAX_STEPS };
	struct machine_options sides[] = { traceable(before), traceable(after) };
	const struct job_list jobs = choose_jobs(comparison, suite, &sides[1]);
	struct profiles first = {}, second = {};
	struct srv6_error err;

	if (!jobs.count)
		return;
	if (profiler_run(suite, &jobs, &sides[0], &options, &first, &err) ||
	    profiler_run(suite_of_side(suite, 1), &jobs, &sides[1], &options, &second, &err)) {
		texts_add(&comparison->warnings, "the cause could not be traced: %s",
			  storable_text(err.text));
		return;
	}
	for (size_t i = 0; i < jobs.count; i++)
		*list_append(&comparison->causes) = profile_difference(&first.items[i],
								       &second.items[i]);
}

void causes_note_absence(struct comparison *comparison)
{
	list_for_each(change, &comparison->changes) {
		if (change->verdict != VERDICT_FASTER && change->verdict != VERDICT_SLOWER)
			continue;
		texts_add(
			&comparison->untraced,
			"a saved result holds no trace, and the host's own kernel cannot be traced; 'srv6bench explain SCENARIO --kernel BEFORE --kernel AFTER' traces two kernels in guests");
		return;
	}
}
