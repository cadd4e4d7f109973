// SPDX-License-Identifier: GPL-2.0-only
/*
 * Counts cache lines and finds shared ones. A cache line is identified by its virtual address, and
 * a set of lines is a sorted array.
 */
#include "measure/trace/cachelines.h"
#include "measure/trace/symbols.h"

struct line_set {
	uint64_t *items;
	size_t count;
};

typedef bool access_filter(const struct access *access);

static bool is_any(const struct access *access)
{
	return true;
}

static bool is_write(const struct access *access)
{
	return access->is_write;
}

static bool is_modules_write(const struct access *access)
{
	return access->is_write && streq(access->site->symbol.module ?: "", SRV6BENCH_NAME);
}

static int compare(const void *a, const void *b)
{
	const uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;

	return (first > second) - (first < second);
}

static void add_range(struct line_set *set, uint64_t start, uint64_t size)
{
	for (uint64_t line = start / CACHE_LINE; line * CACHE_LINE < start + size; line++)
		*list_append(set) = line;
}

static struct line_set sorted(struct line_set all)
{
	struct line_set set = {};

	if (all.count)
		qsort(all.items, all.count, sizeof(*all.items), compare);
	for (size_t i = 0; i < all.count; i++)
		if (i == 0 || all.items[i] != all.items[i - 1])
			*list_append(&set) = all.items[i];
	return set;
}

static bool has_line(const struct line_set *set, uint64_t line)
{
	return set->count && bsearch(&line, set->items, set->count, sizeof(line), compare);
}

static struct line_set code_lines(const struct trace *trace)
{
	struct line_set all = {};

	list_for_each(step, &trace->steps)
		add_range(&all, step->site->address, step->site->length);
	return sorted(all);
}

static struct line_set data_lines(const struct trace *trace, access_filter *wanted)
{
	struct line_set all = {};

	list_for_each(access, &trace->accesses)
		if (wanted(access))
			add_range(&all, access->address, access->size);
	return sorted(all);
}

void cachelines_count(const struct traces *traces, struct profile *profile)
{
	const double operations = (double)traces->count;
	struct profile_counts *counts = &profile->counts;

	list_for_each(trace, traces) {
		counts->code_cachelines += (double)code_lines(trace).count / operations;
		counts->data_cachelines += (double)data_lines(trace, is_any).count / operations;
		counts->written_cachelines += (double)data_lines(trace, is_write).count /
					      operations;
	}
}

/*
 * Returns the cache lines that belong to the measurement: those that the module writes, and the
 * measuring task's task_struct and stack. They only seem to be shared because one task runs both
 * traced operations, where a real router would have a task on each CPU.
 */
static struct line_set own_lines(const struct trace *trace)
{
	const struct line_set written = data_lines(trace, is_modules_write);
	struct line_set own = {};

	list_for_each(line, &written)
		*list_append(&own) = *line;
	add_range(&own, trace->task.start, trace->task.size);
	add_range(&own, trace->stack.start, trace->stack.size);
	return sorted(own);
}

static void add_once(struct texts *names, const char *name)
{
	list_for_each(known, names)
		if (streq(*known, name))
			return;
	*list_append(names) = name;
}

/*
 * Records in `shared` the functions of this trace that access the cache line. If the trace has the
 * first write to the line, returns the address of that write. Otherwise returns `written`.
 */
static uint64_t note_users(const struct trace *trace, uint64_t line, uint64_t written,
			   struct shared_line *shared)
{
	list_for_each(access, &trace->accesses) {
		const char *function = access->site->symbol.function;

		if (access->address / CACHE_LINE > line ||
		    (access->address + access->size - 1) / CACHE_LINE < line)
			continue;
		add_once(&shared->functions, function);
		if (access->is_write && !shared->function) {
			shared->function = function;
			written = access->address;
		}
		shared->is_atomic |= access->site->is_atomic;
	}
	return written;
}

static int add_shared(const struct tracer *tracer, const struct trace *first,
		      const struct trace *second, uint64_t line, struct profile *profile,
		      struct srv6_error *err)
{
	struct shared_line *shared = list_append(&profile->shared_lines);
	uint64_t written = 0;

	written = note_users(first, line, written, shared);
	written = note_users(second, line, written, shared);
	return symbols_name_variable(tracer, written, &shared->symbol, err);
}

int cachelines_find_shared(const struct tracer *tracer, const struct trace *first,
			   const struct trace *second, struct profile *profile,
			   struct srv6_error *err)
{
	const struct line_set touched[] = { data_lines(first, is_any), data_lines(second, is_any) };
	const struct line_set written[] = { data_lines(first, is_write),
					    data_lines(second, is_write) };
	const struct line_set own[] = { own_lines(first), own_lines(second) };

	/* Allocate the items, so that a list with no entries counts as empty and not as absent. */
	profile->shared_lines.items = pool_alloc(1, sizeof(*profile->shared_lines.items));
	list_for_each(line, &touched[0]) {
		const bool is_written = has_line(&written[0], *line) ||
					has_line(&written[1], *line);
		const bool is_own = has_line(&own[0], *line) || has_line(&own[1], *line);

		if (!has_line(&touched[1], *line) || !is_written || is_own)
			continue;
		if (add_shared(tracer, first, second, *line, profile, err))
			return -1;
	}
	return 0;
}
