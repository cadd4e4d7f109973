// SPDX-License-Identifier: GPL-2.0-only
/*
 * Compares the instruction traces of two kernels. A patch changes line numbers, so source lines are
 * matched by their function and their text, and not by their number.
 */
#include "analysis/causes.h"

/* The most scenarios to trace. Each trace takes a few seconds under QEMU. */
#define MOST_EXPLAINED 3
#define MOST_LINES 20
/* A sum of means that is closer to 0 than this is a rounding error, and counts as 0. */
#define ROUNDING 1e-6

static bool is_same_line(const struct source_line *a, const struct source_line *b)
{
	if (!streq(a->function, b->function))
		return false;
	if (a->text && b->text)
		return streq(a->text, b->text);
	return a->line == b->line && streq(basename(a->file), basename(b->file));
}

/*
 * Returns true if exactly one of these two copies of a source line was inlined into another
 * function.
 */
static bool is_inlined_once(const struct source_line *a, const struct source_line *b)
{
	return streq(a->within, a->function) != streq(b->within, b->function);
}

/*
 * Finds the entry of the "after" profile that matches `line` and is not yet paired, or returns
 * NULL. If `across` is false, the two lines must be compiled into the same function. If it is true,
 * the line must be inlined in exactly one of the two profiles.
 */
static struct line_change *partner_of(struct line_changes *changes, const struct source_line *line,
				      bool across)
{
	for (size_t i = 0; i < changes->count; i++) {
		struct line_change *change = &changes->items[i];

		if (!change->before && is_same_line(change->line, line) &&
		    (across ? is_inlined_once(change->line, line) :
			      streq(change->line->within, line->within)))
			return change;
	}
	return NULL;
}

static void add_before(struct line_change *change, const struct source_line *line)
{
	change->line = change->line ?: line;
	change->before = line->total;
	change->own_change -= line->self;
}

/*
 * Pairs each line of the "before" profile with a line of the "after" profile in `all`, or appends
 * it if it has no match. Lines that are compiled into the same function are paired first, and then
 * lines whose function is inlined on only one side. The totals of several copies of an inlined line
 * are never added up, because one copy may call another.
 */
static void pair_lines(struct line_changes *all, const struct profile *before)
{
	LIST_OF(size_t) unpaired = {};

	list_for_each(line, &before->lines) {
		struct line_change *partner = partner_of(all, line, false);

		if (partner)
			add_before(partner, line);
		else
			*list_append(&unpaired) = line - before->lines.items;
	}
	list_for_each(place, &unpaired) {
		const struct source_line *line = &before->lines.items[*place];

		add_before(partner_of(all, line, true) ?: list_append(all), line);
	}
}

static bool is_cause(const struct line_change *change)
{
	return !change->before || !change->after || fabs(change->own_change) > ROUNDING;
}

/*
 * Judges all inlined copies of a line together. Returns false if the line's instructions have only
 * moved between copies, as happens when the compiler inlines its function somewhere else.
 */
static bool is_cause_over_all_copies(const struct line_changes *all, const struct source_line *line)
{
	struct line_change copies = {};

	list_for_each(change, all) {
		if (!is_same_line(change->line, line))
			continue;
		copies.before = fmax(copies.before, change->before);
		copies.after = fmax(copies.after, change->after);
		copies.own_change += change->own_change;
	}
	return is_cause(&copies);
}

static int by_change(const void *first, const void *second)
{
	const struct line_change *a = first, *b = second;
	const double size_a = fabs(a->after - a->before), size_b = fabs(b->after - b->before);

	if (size_a != size_b)
		return size_a > size_b ? -1 : 1;
	return strcmp(a->line->file, b->line->file) ?: (int)(a->line->line - b->line->line);
}

struct line_changes causes_by_line(const struct profile *first, const struct profile *second)
{
	const struct profiles sides = profiles_comparable(first, second);
	const struct profile *before = &sides.items[0], *after = &sides.items[1];
	struct line_changes all = {}, changes = {};

	list_for_each(line, &after->lines)
		*list_append(&all) = (struct line_change){ .line = line,
							   .after = line->total,
							   .own_change = line->self };
	pair_lines(&all, before);
	list_for_each(change, &all)
		if (change->before != change->after && is_cause(change) &&
		    is_cause_over_all_copies(&all, change->line))
			*list_append(&changes) = *change;
	if (changes.count)
		qsort(changes.items, changes.count, sizeof(*changes.items), by_change);
	return changes;
}

struct cause causes_explain(const struct profile *before, const struct profile *after)
{
	const struct machine_kind *kind = machine_kind_named(after->environment->machine);
	struct cause cause = profile_difference(before, after);
	struct line_changes changes = {};

	if (before->lines.count && after->lines.count)
		changes = causes_by_line(before, after);
	list_for_each(change, &changes) {
		const struct source_line *line = change->line;

		if (cause.lines.count < MOST_LINES && !machine_kind_owns(kind, line->within))
			*list_append(&cause.lines) =
				(struct line_cause){ line->function,
						     line->file,
						     line->line,
						     line->text,
						     change->before,
						     change->after,
						     change->after - change->before };
	}
	return cause;
}

/*
 * Returns true if the scenario is worth tracing. If an exact count is unchanged, a trace would show
 * nothing new.
 */
static bool needs_cause(const struct change *change)
{
	return change->method != METHOD_EXACT || change->verdict != VERDICT_SAME;
}

struct candidate {
	size_t place; /* index in the suite's jobs */
	const struct change *change;
};

static int by_size(const void *first, const void *second)
{
	const struct candidate *a = first, *b = second;
	const double size_a = fabs(a->change->percent), size_b = fabs(b->change->percent);

	return (size_a < size_b) - (size_a > size_b) ?: (int)a->place - (int)b->place;
}

/*
 * Chooses the scenarios to trace: those that changed most, among those that can be traced. For the
 * other candidates, it adds the reason to comparison->untraced.
 */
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

/*
 * A KVM guest cannot be single-stepped, but the same kernel boots on QEMU's emulated CPU, which
 * can.
 */
struct machine_options causes_machine(const struct machine_options *machine)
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
	static const struct profiler_options options = { .shared_if_crowded = true,
							 .max_steps = DEFAULT_MAX_STEPS };
	struct machine_options sides[] = { causes_machine(before), causes_machine(after) };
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
