// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds, loads and saves folded stacks. The lists of stacks and of shares are both made by
 * sorting, and then merging adjacent entries that are equal.
 */
#include <srv6/words.h>

#include "analysis/stacks.h"
#include "base/io.h"

#define MAX_DEPTH 256
#define MAX_STACK_BYTES 32768

static int sort_value(char letter)
{
	return letter == ';' ? 1 : (unsigned char)letter;
}

/*
 * Compares two stacks. ';' sorts before any letter, so that "a;b" comes next to "a" and not after
 * "a2".
 */
static int by_functions(const void *first, const void *second)
{
	const char *a = ((const struct stack *)first)->functions;
	const char *b = ((const struct stack *)second)->functions;

	while (*a && *a == *b) {
		a++;
		b++;
	}
	return sort_value(*a) - sort_value(*b);
}

struct stacks stacks_merge(struct stacks *all)
{
	struct stacks merged = {};
	struct stack *last = NULL;

	if (all->count)
		qsort(all->items, all->count, sizeof(*all->items), by_functions);
	list_for_each(stack, all) {
		if (!last || !streq(last->functions, stack->functions)) {
			last = list_append(&merged);
			last->functions = stack->functions;
		}
		last->samples += stack->samples;
	}
	return merged;
}

/*
 * Returns the function name from a line of `perf script` that has an address and a function, or
 * NULL for any other line.
 */
static const char *function_in(char *line)
{
	char *rest;

	if (!strtok_r(line, " \t", &rest))
		return NULL;
	return strtok_r(NULL, " \t", &rest);
}

/*
 * Parses the next sample into a string such as "outer;inner", or returns NULL if it has no
 * functions. perf lists a sample's functions from the innermost, and ends the sample with an empty
 * line.
 */
static const char *take_sample(char **script)
{
	const char *functions[MAX_DEPTH];
	char stack[MAX_STACK_BYTES] = "";
	size_t depth = 0;

	while (*script) {
		const char *function = function_in(strsep(script, "\n"));

		if (!function)
			break;
		if (depth < MAX_DEPTH)
			functions[depth++] = function;
	}
	if (!depth)
		return NULL;
	for (; depth; depth--)
		srv6_append(stack, sizeof(stack), "%s%s", functions[depth - 1],
			    depth > 1 ? ";" : "");
	return storable_text(stack);
}

struct stacks stacks_fold(char *script)
{
	struct stacks all = {};

	while (script) {
		const char *functions = take_sample(&script);

		if (functions)
			*list_append(&all) = (struct stack){ functions, 1 };
	}
	return stacks_merge(&all);
}

static int read_stack(char *line, struct stacks *stacks, struct srv6_error *err)
{
	size_t len = strlen(line);
	uint32_t samples;
	char *blank;

	while (len && strchr(" \t\r", line[len - 1]))
		len--;
	line[len] = '\0';
	if (!len)
		return 0;
	blank = strrchr(line, ' ');
	if (!blank || strchr(line, '\r') || len >= MAX_STACK_BYTES ||
	    srv6_parse_u32(blank + 1, "count", 0, UINT32_MAX, &samples, err))
		return srv6_bad_input(err, "expected folded stacks, such as 'outer;inner 12'");
	*blank = '\0';
	if (!text_is_utf8(line))
		return srv6_bad_input(err, "it is not UTF-8");
	*list_append(stacks) = (struct stack){ line, samples };
	return 0;
}

int stacks_load(const char *path, struct stacks *stacks, struct srv6_error *err)
{
	char *text = srv6_load_document(path, err);
	struct stacks all = {};

	if (!text)
		return srv6_context(err, "%s", path);
	pool_adopt(text, free);
	for (size_t number = 1; text; number++) {
		char *line = strsep(&text, "\n");

		if (read_stack(line, &all, err))
			return srv6_context(err, "%s: line %zu", path, number);
	}
	if (!stacks_total(&all))
		return srv6_bad_input(err, "%s: it holds no sample", path);
	*stacks = stacks_merge(&all);
	return 0;
}

int stacks_save(const struct stacks *stacks, const char *path, struct srv6_error *err)
{
	char *text = NULL;
	size_t len;
	FILE *file = open_memstream(&text, &len);
	int ret;

	if (!file)
		return srv6_no_memory(err);
	list_for_each(stack, stacks)
		fprintf(file, "%s %llu\n", stack->functions, (unsigned long long)stack->samples);
	if (fclose(file))
		ret = srv6_no_memory(err);
	else
		ret = file_replace(path, text, err);
	free(text);
	return ret;
}

uint64_t stacks_total(const struct stacks *stacks)
{
	uint64_t total = 0;

	list_for_each(stack, stacks)
		total += stack->samples;
	return total;
}

static int by_name(const void *first, const void *second)
{
	const struct share *a = first, *b = second;

	return strcmp(a->function, b->function);
}

static int by_change(const void *first, const void *second)
{
	const struct share *a = first, *b = second;
	const double change_a = fabs(a->after - a->before), change_b = fabs(b->after - b->before);

	if (change_a == change_b)
		return by_name(a, b);
	return change_a > change_b ? -1 : 1;
}

/*
 * Appends each function of one stack to `all`, with the given weight. A function can appear twice
 * in a stack, before and after a tunnel, but is counted only once.
 */
static void add_functions(const char *functions, struct share weight, struct shares *all)
{
	char *rest = pool_printf("%s", functions);
	struct shares own = {};

	do {
		weight.function = strsep(&rest, ";");
		*list_append(&own) = weight;
	} while (rest);
	qsort(own.items, own.count, sizeof(*own.items), by_name);
	for (size_t i = 0; i < own.count; i++)
		if (i == 0 || by_name(&own.items[i - 1], &own.items[i]) != 0)
			*list_append(all) = own.items[i];
}

static double percent_of(double samples, uint64_t total)
{
	return total ? 100 * samples / (double)total : 0;
}

struct shares stacks_shares(const struct stacks *before, const struct stacks *after)
{
	const uint64_t total_before = stacks_total(before), total_after = stacks_total(after);
	struct shares all = {}, shares = {};
	struct share *last = NULL;

	/*
	 * `before` and `after` hold numbers of samples here. They become percentages in the last
	 * loop.
	 */
	list_for_each(stack, before)
		add_functions(stack->functions, (struct share){ .before = (double)stack->samples },
			      &all);
	list_for_each(stack, after)
		add_functions(stack->functions, (struct share){ .after = (double)stack->samples },
			      &all);
	if (!all.count)
		return shares;
	qsort(all.items, all.count, sizeof(*all.items), by_name);
	list_for_each(part, &all) {
		if (!last || by_name(last, part) != 0) {
			last = list_append(&shares);
			last->function = part->function;
		}
		last->before += part->before;
		last->after += part->after;
	}

	for (size_t i = 0; i < shares.count; i++) {
		shares.items[i].before = percent_of(shares.items[i].before, total_before);
		shares.items[i].after = percent_of(shares.items[i].after, total_after);
	}
	if (shares.count)
		qsort(shares.items, shares.count, sizeof(*shares.items), by_change);
	return shares;
}
