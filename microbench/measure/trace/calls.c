// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reconstructs the function calls in a trace. It follows the stack pointer, and does not match
 * calls with returns. That handles tail calls correctly, and also CPU mitigations such as
 * retpolines, whose calls and returns do not match.
 */
#include "measure/trace/calls.h"

struct stack_frame {
	size_t call; /* the index of this call in profile->calls */
	const struct site *entry;
	/* The instruction that called or jumped here; NULL in the first frame. */
	const struct site *caller;
	/*
	 * The stack pointer when the function was entered. The call has ended once the stack
	 * pointer is above this value.
	 */
	uint64_t stack_pointer;
};

struct walk {
	struct profile *profile;
	uint32_t operation;
	struct stack_frame *frames;
	size_t depth;
	uint32_t first_depth; /* the depth that the outermost frame gets in profile->calls */
	size_t steps; /* the instructions counted so far, over all operations */
	/*
	 * For each source line, the last step that was added to its total, so that no step is added
	 * twice.
	 */
	size_t *line_counted_at;
};

static bool is_thunk(const struct site *site)
{
	return strstr(site->symbol.function, "_thunk");
}

/*
 * Returns true if this step enters a retpoline thunk. The kernel calls the thunk directly, but that
 * stands for an indirect call.
 */
static bool enters_retpoline(const struct site *site, const struct site *previous)
{
	return starts_with(site->symbol.function, "__x86_indirect") && previous &&
	       !is_thunk(previous);
}

static const struct stack_frame *top_of(const struct walk *walk)
{
	return &walk->frames[walk->depth - 1];
}

static void enter(struct walk *walk, const struct site *site, const struct site *caller,
		  uint64_t stack_pointer)
{
	struct profile *profile = walk->profile;

	walk->frames[walk->depth] = (struct stack_frame){ profile->calls.count, site, caller,
							  stack_pointer };
	*list_append(&profile->calls) = (struct call){ walk->operation,
						       walk->first_depth + (uint32_t)walk->depth,
						       site->symbol.function };
	walk->depth++;
}

static bool is_in_function_of(const struct site *site, const struct site *other)
{
	return streq(site->symbol.function, other->symbol.function);
}

/*
 * Returns true for a recursive call. A call of the function's own .part.0 or .cold part, or a call
 * within a thunk, does not count.
 */
static bool calls_itself(const struct site *caller, const struct site *site)
{
	return caller->is_call && site->symbol.name && site->symbol.offset == 0 &&
	       streq(site->symbol.name, caller->symbol.name ?: "");
}

static void follow(struct walk *walk, const struct step *step, const struct site *previous)
{
	const struct site *site = step->site;
	const struct site *caller = previous;

	if (is_in_function_of(site, previous) && !previous->is_return) {
		if (calls_itself(previous, site))
			enter(walk, site, caller, step->stack_pointer);
		return;
	}
	while (walk->depth > 1 && step->stack_pointer > top_of(walk)->stack_pointer)
		walk->depth--;
	/*
	 * When a thunk passes control to a function, treat that function as called by the thunk's
	 * caller.
	 */
	while (walk->depth > 1 && !previous->is_call && !is_thunk(site) &&
	       is_thunk(top_of(walk)->entry)) {
		caller = top_of(walk)->caller;
		walk->depth--;
	}
	if (previous->is_call || !is_in_function_of(site, top_of(walk)->entry) ||
	    site->symbol.offset == 0)
		enter(walk, site, caller, step->stack_pointer);
}

static void add_to_totals(struct walk *walk, const struct site *site)
{
	list_for_each(line, &site->lines) {
		if (walk->line_counted_at[*line] != walk->steps)
			walk->profile->lines.items[*line].total++;
		walk->line_counted_at[*line] = walk->steps;
	}
}

static void count_step(struct walk *walk, const struct site *site, const struct site *previous)
{
	struct profile *profile = walk->profile;

	walk->steps++;
	profile->calls.items[top_of(walk)->call].self++;
	profile->counts.instructions++;
	profile->counts.returns += site->is_return;
	profile->counts.atomics += site->is_atomic;
	if (enters_retpoline(site, previous) || (site->is_indirect && !is_thunk(site)))
		profile->counts.indirect_calls++;

	if (site->lines.count)
		profile->lines.items[site->lines.items[0]].self++;
	add_to_totals(walk, site);
	for (size_t i = 1; i < walk->depth; i++)
		add_to_totals(walk, walk->frames[i].caller);
}

static void walk_trace(struct walk *walk, const struct trace *trace)
{
	const struct site *previous = NULL;

	walk->frames = pool_alloc(trace->steps.count, sizeof(*walk->frames));
	walk->depth = 0;
	list_for_each(step, &trace->steps) {
		if (previous)
			follow(walk, step, previous);
		else
			enter(walk, step->site, NULL, step->stack_pointer);
		count_step(walk, step->site, previous);
		previous = step->site;
	}
}

static struct walk begin_walk(struct profile *profile, const struct traces *traces)
{
	profile->operations = (uint32_t)traces->count;
	return (struct walk){ profile,
			      .line_counted_at = pool_alloc(profile->lines.count, sizeof(size_t)) };
}

static void take_means(struct profile *profile)
{
	const double operations = profile->operations;

	profile->counts.instructions /= operations;
	profile->counts.returns /= operations;
	profile->counts.indirect_calls /= operations;
	profile->counts.atomics /= operations;
	for (size_t i = 0; i < profile->lines.count; i++) {
		profile->lines.items[i].self /= operations;
		profile->lines.items[i].total /= operations;
	}
	profile_add_functions(profile);
}

/*
 * Removes the source lines that never ran. The list starts with the lines of both the operation and
 * its deferred work, and a profile covers only one of the two.
 */
static void keep_used_lines(struct profile *profile)
{
	size_t kept = 0;

	list_for_each(line, &profile->lines)
		if (line->total > 0)
			profile->lines.items[kept++] = *line;
	profile->lines.count = kept;
}

void calls_summarise(const struct traces *traces, struct profile *profile)
{
	struct walk walk = begin_walk(profile, traces);

	list_for_each(trace, traces) {
		walk_trace(&walk, trace);
		walk.operation++;
	}
	take_means(profile);
	keep_used_lines(profile);
}

void calls_summarise_deferred(const struct traces *traces, struct profile *profile)
{
	struct profile *deferred = pool_alloc(1, sizeof(*deferred));
	struct walk walk;

	list_for_each(line, &profile->lines)
		*list_append(&deferred->lines) = *line;
	walk = begin_walk(deferred, traces);
	walk.first_depth = 1;
	list_for_each(trace, traces) {
		*list_append(&deferred->calls) = (struct call){ walk.operation, 0, DEFERRED_ROOT };
		list_for_each(window, &trace->deferred)
			walk_trace(&walk, window);
		walk.operation++;
	}
	take_means(deferred);
	keep_used_lines(deferred);
	profile->deferred_instructions = deferred->counts.instructions;
	profile->deferred = deferred->counts.instructions > 0 ? deferred : NULL;
}
