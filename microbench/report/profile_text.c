// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints exact profiles as tables. A table that is cut short has a row for the remainder, so that
 * it still adds up. Functions that no real machine runs, such as UML's signal handling, are left
 * out of the rows and summed up in one last row.
 */
#include <inttypes.h>

#include "analysis/causes.h"
#include "lab/kind.h"
#include "report/profile.h"
#include "report/text.h"
#include "report/wrap.h"

#define CAUSE_ROWS 5
#define CAUSE_NAME_COLUMNS 34

static const struct {
	const char *name;
	size_t offset;
} counts[] = {
	{ "instructions", offsetof(struct profile_counts, instructions) },
	{ "returns", offsetof(struct profile_counts, returns) },
	{ "indirect calls", offsetof(struct profile_counts, indirect_calls) },
	{ "atomic operations", offsetof(struct profile_counts, atomics) },
	{ "cache lines of code", offsetof(struct profile_counts, code_cachelines) },
	{ "cache lines of data", offsetof(struct profile_counts, data_cachelines) },
	{ "cache lines written", offsetof(struct profile_counts, written_cachelines) },
};

static double count_of(const struct profile *profile, size_t row)
{
	return *(const double *)((const char *)&profile->counts + counts[row].offset);
}

const char *count_text(double count)
{
	return pool_printf("%.*f", count == round(count) ? 0 : 1, count);
}

const char *signed_count_text(double change)
{
	return pool_printf("%s%s", change > 0 ? "+" : "", count_text(change));
}

const char *profile_label(const struct profiles *profiles, size_t index)
{
	if (profiles->count > 1 && streq(profiles->items[0].scenario, profiles->items[1].scenario))
		return index ? "after" : "before";
	return profiles->items[index].scenario;
}

static size_t rows_shown(size_t count, uint32_t most)
{
	/*
	 * Never replace just one row with a row for the remainder, since that would save no space.
	 */
	return most && count > most + 1 ? most : count;
}

static void print_own_code(const struct machine_kind *kind, const char *figure)
{
	if (!streq(figure, "0"))
		printf("%8s  %s\n", figure, kind->own_functions_in_words);
}

static void print_functions(const struct profile *profile, const struct machine_kind *kind,
			    uint32_t most)
{
	LIST_OF(struct function_cost) costs = {};
	double rest = profile->counts.instructions, own = 0;
	size_t shown;

	list_for_each(cost, &profile->functions)
		if (machine_kind_owns(kind, cost->function))
			own += cost->self;
		else if (!streq(cost->function, DEFERRED_ROOT))
			*list_append(&costs) = *cost;
	shown = rows_shown(costs.count, most);
	printf("%8s %8s %6s  %s\n", "self", "total", "calls", "function");
	for (size_t i = 0; i < shown; i++) {
		const struct function_cost *cost = &costs.items[i];

		printf("%8s %8s %6s  %s\n", count_text(cost->self), count_text(cost->total),
		       count_text(cost->calls), cost->function);
		rest -= cost->self;
	}
	if (shown < costs.count)
		printf("%8s %8s %6s  %zu other functions\n", count_text(rest - own), "", "",
		       costs.count - shown);
	print_own_code(kind, count_text(own));
}

static void print_change_row(const char *name, double before, double after)
{
	printf("%8s %8s %8s  %s\n", signed_count_text(after - before), count_text(before),
	       count_text(after), name);
}

static const char *fate_of(const struct function_change *change)
{
	if (change->before == 0)
		return " (new)";
	return change->after == 0 ? " (gone)" : "";
}

static void print_function_changes(const struct cause *cause, const struct machine_kind *kind,
				   uint32_t most, int name_columns)
{
	LIST_OF(struct function_change) changes = {};
	double rest = cause->change, own = 0;
	size_t shown;

	list_for_each(change, &cause->functions)
		if (machine_kind_owns(kind, change->function))
			own += change->change;
		else
			*list_append(&changes) = *change;
	shown = rows_shown(changes.count, most);
	for (size_t i = 0; i < shown; i++) {
		const struct function_change *change = &changes.items[i];

		print_change_row(pool_printf("%.*s%s", name_columns, change->function,
					     fate_of(change)),
				 change->before, change->after);
		rest -= change->change;
	}
	if (shown < changes.count)
		printf("%8s %8s %8s  %zu other functions\n", signed_count_text(rest - own), "", "",
		       changes.count - shown);
	print_own_code(kind, signed_count_text(own));
}

static void print_place(const struct source_line *line)
{
	printf("%s:%u, in %s()", line->file, line->line, line->function);
	if (!streq(line->within, line->function))
		printf(", inlined into %s()", line->within);
	putchar('\n');
	if (line->text)
		printf("%30s%s\n", "", line->text);
}

static int by_self(const void *first, const void *second)
{
	const struct source_line *a = first, *b = second;

	if (a->self != b->self)
		return a->self > b->self ? -1 : 1;
	return strcmp(a->file, b->file) ?: (int)(a->line - b->line);
}

static void print_lines(const struct profile *profile, uint32_t most)
{
	const struct machine_kind *kind = machine_kind_named(profile->environment->machine);
	struct source_line *lines = pool_alloc(profile->lines.count, sizeof(*lines));
	double rest = profile->counts.instructions, own = 0;
	size_t count = 0, shown;

	list_for_each(line, &profile->lines)
		if (machine_kind_owns(kind, line->within))
			own += line->self;
		else
			lines[count++] = *line;
	shown = rows_shown(count, most);
	qsort(lines, count, sizeof(*lines), by_self);
	printf("\n%8s %8s %8s  %s\n", "self", "total", "", "line");
	for (size_t i = 0; i < shown; i++) {
		printf("%8s %8s %8s  ", count_text(lines[i].self), count_text(lines[i].total), "");
		print_place(&lines[i]);
		rest -= lines[i].self;
	}
	printf("%8s %8s %8s  %zu other lines, and code that has none\n", count_text(rest - own), "",
	       "", count - shown);
	print_own_code(kind, count_text(own));
}

static void print_line_changes(const struct profile *before, const struct profile *after,
			       uint32_t most)
{
	const struct line_changes all = causes_by_line(before, after);
	struct line_changes changes = {};
	size_t shown;

	list_for_each(change, &all)
		if (!machine_kind_owns(machine_kind_named(after->environment->machine),
				       change->line->within))
			*list_append(&changes) = *change;
	shown = rows_shown(changes.count, most);
	printf("\n%8s %8s %8s  %s\n", "change", "before", "after", "line, with all that it calls");
	for (size_t i = 0; i < shown; i++) {
		const struct line_change *change = &changes.items[i];

		printf("%8s %8s %8s  ", signed_count_text(change->after - change->before),
		       count_text(change->before), count_text(change->after));
		print_place(change->line);
	}
	if (shown < changes.count)
		printf("%28s%zu other lines\n", "", changes.count - shown);
}

static void print_tree(const struct profile *profile, const char *label)
{
	printf("\n%8s %8s  calls of %s, in order%s\n", "self", "total", label,
	       profile->operations > 1 ? ", in the first operation" : "");
	list_for_each(call, &profile->calls)
		if (call->operation == 0)
			printf("%8u %8" PRIu64 "  %*s%s\n", call->self,
			       profile_call_total(profile, call), (int)call->depth, "",
			       call->function);
}

static void print_shared(const struct profile *profile, const char *label)
{
	if (!profile->shared_lines.count) {
		printf("\n%s: no cache line is written on one CPU and touched on the other.\n",
		       label);
		return;
	}
	printf("\n%s: cache lines that one CPU writes and the other touches:\n", label);
	list_for_each(line, &profile->shared_lines) {
		const char *users = "";

		list_for_each(function, &line->functions)
			users = pool_join(users, ", ", *function);
		printf("  %s\n", shared_line_text(line));
		print_wrapped("    ", pool_printf("touched by %s", users));
	}
}

static void print_setting(const struct profiles *profiles, size_t index)
{
	const struct profile *profile = &profiles->items[index];
	const struct environment *environment = profile->environment;
	const char *traced = "one operation";

	if (profile->operations > 1)
		traced = pool_printf("the mean of %u operations", profile->operations);
	if (is_known(profile->burst))
		traced = pool_printf("%s, which is a whole burst of %.0f packets", traced,
				     profile->burst);
	print_wrapped("",
		      pool_printf("%s: %s, traced on %s (--on %s).", profile_label(profiles, index),
				  traced, kernel_text(environment), environment->machine));
	if (profiles->count == 1 || environment->emulated_cpu)
		print_mitigations(profile);
}

static void print_one(const struct profile *profile, const struct profile_view *view)
{
	const struct machine_kind *kind = machine_kind_named(profile->environment->machine);
	const struct profile whole = profile_whole(profile);

	print_functions(profile, kind, view->rows);
	putchar('\n');
	for (size_t row = 0; row < ARRAY_SIZE(counts); row++)
		printf("%8s  %s\n", count_text(count_of(profile, row)), counts[row].name);
	if (profile->deferred) {
		printf("\n%8s  more instructions are deferred, in these functions:\n",
		       count_text(profile->deferred_instructions));
		print_functions(profile->deferred, kind, view->rows);
	}
	if (view->lines)
		print_lines(&whole, view->rows);
}

static void print_two(const struct profiles *profiles, const struct profile_view *view)
{
	const struct profile *before = &profiles->items[0], *after = &profiles->items[1];
	const struct cause cause = profile_difference(before, after);

	if (!streq(before->scenario, after->scenario))
		printf("From %s to %s:\n", before->scenario, after->scenario);
	printf("%8s %8s %8s  %s\n", "change", "before", "after", "function's own instructions");
	print_function_changes(&cause, machine_kind_named(after->environment->machine), view->rows,
			       INT_MAX);
	if (!cause.functions.count)
		printf("%28sno function has changed\n", "");
	putchar('\n');
	for (size_t row = 0; row < ARRAY_SIZE(counts); row++)
		print_change_row(counts[row].name, count_of(before, row), count_of(after, row));
	if (is_known(cause.deferred_before)) {
		print_change_row("deferred instructions", cause.deferred_before,
				 cause.deferred_after);
		print_change_row("instructions in all, which the functions add up to", cause.before,
				 cause.after);
	}
	if (view->lines)
		print_line_changes(before, after, view->rows);
}

void print_profiles(const struct profiles *profiles, const struct profile_view *view)
{
	if (profiles->count == 1)
		print_one(&profiles->items[0], view);
	else
		print_two(profiles, view);
	for (size_t i = 0; i < profiles->count; i++) {
		if (view->tree) {
			const struct profile whole = profile_whole(&profiles->items[i]);

			print_tree(&whole, profile_label(profiles, i));
		}
		if (profiles->items[i].shared_lines.items)
			print_shared(&profiles->items[i], profile_label(profiles, i));
	}
	putchar('\n');
	for (size_t i = 0; i < profiles->count; i++)
		print_setting(profiles, i);
}

void print_cause_rows(const struct cause *cause, const char *machine, size_t most_lines)
{
	if (cause->functions.count)
		printf("%8s %8s %8s\n", "change", "before", "after");
	print_function_changes(cause, machine_kind_named(machine), CAUSE_ROWS, CAUSE_NAME_COLUMNS);
	if (is_known(cause->deferred_before))
		print_change_row("of all, deferred", cause->deferred_before, cause->deferred_after);
	for (size_t i = 0; i < cause->lines.count && i < most_lines; i++) {
		const struct line_cause *line = &cause->lines.items[i];

		if (!i)
			printf("%28s%s\n", "", "and these lines, with all that they call:");
		print_change_row(pool_printf("%s:%u, in %s()", line->file, line->line,
					     line->function),
				 line->before, line->after);
		if (line->text)
			printf("%30s%s\n", "", line->text);
	}
	if (cause->shared.count)
		puts("The CPUs now also contend for these cache lines:");
	list_for_each(line, &cause->shared)
		print_wrapped("  ", *line);
}

void print_cause(const struct cause *cause, const char *machine)
{
	const char *where = machine_kind_named(machine)->debugger ? "" : " on an emulated CPU";
	const char *traced = "";

	if (cause->operations > 1)
		traced = pool_printf(" (the mean of %u)", cause->operations);
	putchar('\n');
	if (!cause->functions.count) {
		print_wrapped(
			"",
			pool_printf("A trace of %s%s has the same %s instructions%s on both sides.",
				    cause->scenario, where, count_text(cause->after), traced));
		return;
	}
	print_wrapped(
		"",
		pool_printf("Traced%s, %s goes from %s to %s instructions%s, in these functions:",
			    where, cause->scenario, count_text(cause->before),
			    count_text(cause->after), traced));
	print_cause_rows(cause, machine, 0);
}

void print_causes(const struct comparison *comparison)
{
	list_for_each(cause, &comparison->causes)
		if (changes_find(&comparison->changes, cause->scenario))
			print_cause(cause, comparison->after->environment.machine);
}
