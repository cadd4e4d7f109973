// SPDX-License-Identifier: GPL-2.0-only
/*
 * Derives figures from a profile's list of calls: the cost of each function, and the difference
 * between two profiles.
 */
#include "result/profile.h"

uint64_t profile_call_total(const struct profile *profile, const struct call *call)
{
	const struct call *end = profile->calls.items + profile->calls.count;
	uint64_t total = call->self;

	for (const struct call *inner = call + 1; inner < end && inner->depth > call->depth;
	     inner++)
		total += inner->self;
	return total;
}

/*
 * Returns true if the call is nested in another call of the same function. A packet passes through
 * some functions twice, before and after a tunnel, and such a function's total must not count the
 * inner call twice.
 */
static bool is_within_itself(const struct profile *profile, const struct call *call)
{
	uint32_t depth = call->depth;

	for (const struct call *outer = call; depth && outer > profile->calls.items;) {
		outer--;
		if (outer->depth >= depth)
			continue;
		if (streq(outer->function, call->function))
			return true;
		depth = outer->depth;
	}
	return false;
}

static struct function_cost *find_function(const struct profile *profile, const char *function)
{
	for (size_t i = 0; i < profile->functions.count; i++)
		if (streq(profile->functions.items[i].function, function))
			return &profile->functions.items[i];
	return NULL;
}

static int by_self(const void *first, const void *second)
{
	const struct function_cost *a = first, *b = second;

	if (a->self == b->self)
		return strcmp(a->function, b->function);
	return a->self > b->self ? -1 : 1;
}

void profile_add_functions(struct profile *profile)
{
	list_for_each(call, &profile->calls) {
		struct function_cost *cost = find_function(profile, call->function) ?:
						     list_append(&profile->functions);

		cost->function = call->function;
		cost->self += call->self;
		cost->calls++;
		if (!is_within_itself(profile, call))
			cost->total += (double)profile_call_total(profile, call);
	}
	for (size_t i = 0; i < profile->functions.count; i++) {
		profile->functions.items[i].self /= profile->operations;
		profile->functions.items[i].total /= profile->operations;
		profile->functions.items[i].calls /= profile->operations;
	}
	if (profile->functions.count)
		qsort(profile->functions.items, profile->functions.count,
		      sizeof(*profile->functions.items), by_self);
}

static void add_line(struct profile *whole, const struct source_line *line)
{
	for (size_t i = 0; i < whole->lines.count; i++) {
		struct source_line *known = &whole->lines.items[i];

		if (known->line == line->line && streq(known->function, line->function) &&
		    streq(known->within, line->within) && streq(known->file, line->file)) {
			known->self += line->self;
			known->total += line->total;
			return;
		}
	}
	*list_append(&whole->lines) = *line;
}

static void add_calls(struct profile *whole, const struct profile *part, uint32_t operation,
		      uint32_t depth)
{
	list_for_each(call, &part->calls)
		if (call->operation == operation)
			*list_append(&whole->calls) = (struct call){ operation, call->depth + depth,
								     call->function, call->self };
}

struct profile profile_whole(const struct profile *profile)
{
	const struct profile *deferred = profile->deferred;
	struct profile whole = *profile;

	if (!deferred)
		return whole;
	whole.deferred = NULL;
	whole.calls = (typeof(whole.calls)){};
	whole.functions = (typeof(whole.functions)){};
	whole.lines = (typeof(whole.lines)){};
	whole.counts.instructions += deferred->counts.instructions;
	for (uint32_t operation = 0; operation < profile->operations; operation++) {
		add_calls(&whole, profile, operation, 0);
		add_calls(&whole, deferred, operation, 1);
	}
	profile_add_functions(&whole);
	list_for_each(line, &profile->lines)
		*list_append(&whole.lines) = *line;
	list_for_each(line, &deferred->lines)
		add_line(&whole, line);
	return whole;
}

static bool both_count_deferred(const struct profile *before, const struct profile *after)
{
	return is_known(before->deferred_instructions) && is_known(after->deferred_instructions);
}

struct profiles profiles_comparable(const struct profile *before, const struct profile *after)
{
	const bool adds_deferred = both_count_deferred(before, after);
	struct profiles sides = {};

	*list_append(&sides) = adds_deferred ? profile_whole(before) : *before;
	*list_append(&sides) = adds_deferred ? profile_whole(after) : *after;
	return sides;
}

const char *shared_line_text(const struct shared_line *line)
{
	return pool_printf("%s, written by %s%s", line->symbol ?: "a line with no symbol",
			   line->function, line->is_atomic ? ", with an atomic operation" : "");
}

static struct texts newly_shared(const struct profile *before, const struct profile *after)
{
	struct texts texts = {};

	list_for_each(line, &after->shared_lines) {
		bool is_new = true;

		list_for_each(old, &before->shared_lines)
			is_new &= !streq(shared_line_text(old), shared_line_text(line));
		if (is_new)
			*list_append(&texts) = shared_line_text(line);
	}
	return texts;
}

static int by_change(const void *first, const void *second)
{
	const struct function_change *a = first, *b = second;

	if (fabs(a->change) == fabs(b->change))
		return strcmp(a->function, b->function);
	return fabs(a->change) > fabs(b->change) ? -1 : 1;
}

static void add_change(struct cause *cause, const char *function, double before, double after)
{
	if (before != after)
		*list_append(&cause->functions) = (struct function_change){ function, before, after,
									    after - before };
}

struct cause profile_difference(const struct profile *first, const struct profile *second)
{
	const struct profiles sides = profiles_comparable(first, second);
	const struct profile *before = &sides.items[0], *after = &sides.items[1];
	const bool defers = both_count_deferred(first, second) &&
			    (first->deferred || second->deferred);
	struct cause cause = {
		.deferred_before = defers ? first->deferred_instructions : NAN,
		.deferred_after = defers ? second->deferred_instructions : NAN,
		.shared = newly_shared(first, second),
		.scenario = after->scenario,
		.operations = after->operations,
		.before = before->counts.instructions,
		.after = after->counts.instructions,
		.change = after->counts.instructions - before->counts.instructions,
	};

	/* Allocate the items, so that a list with no entries counts as empty and not as absent. */
	cause.functions.items = pool_alloc(1, sizeof(*cause.functions.items));
	list_for_each(old, &before->functions) {
		const struct function_cost *new = find_function(after, old->function);

		add_change(&cause, old->function, old->self, new ? new->self : 0);
	}
	list_for_each(new, &after->functions)
		if (!find_function(before, new->function))
			add_change(&cause, new->function, 0, new->self);
	qsort(cause.functions.items, cause.functions.count, sizeof(*cause.functions.items),
	      by_change);
	return cause;
}
