// SPDX-License-Identifier: GPL-2.0-only
/*
 * Describes how a comparison was measured, briefly enough for a commit message. The text always
 * says what the figures are, and names the machine and the kernels. The scenarios' descriptions and
 * then the command line follow if they fit.
 */
#include "base/utf8.h"
#include "report/text.h"
#include "report/wrap.h"

#define MOST_LINES 6
#define LONGEST_CLAUSE 60 /* text from the user is cut after this many bytes */

static const char *shortened(const char *text)
{
	if (strlen(text) <= LONGEST_CLAUSE)
		return text;
	return pool_printf("%.*s...", (int)utf8_boundary(text, LONGEST_CLAUSE), text);
}

static const char *figures_sentence(const struct comparison *comparison)
{
	const struct environment *environment = &comparison->before->environment;
	const struct change *first = &comparison->changes.items[0];
	const struct unit *unit = result_set_first(comparison->before)->unit;
	const char *text = figures_in_words(comparison), *machine = machine_in_words(environment);

	list_for_each(change, &comparison->changes)
		if ((change->figure == FIGURE_TYPICAL) != (first->figure == FIGURE_TYPICAL))
			text = pool_printf("Typical or mean %s an operation", unit->name);
	if (first->method == METHOD_PAIRED || first->method == METHOD_UNPAIRED)
		text = pool_printf("%s in %s %s a side", text, boots_text(comparison),
				   first->method == METHOD_PAIRED ? "boots" : "unpaired runs");
	text = pool_printf("%s, by srv6bench on %.*s", text, (int)strcspn(machine, ","), machine);
	if (unit->is_tsc && environment->cpu_model)
		text = pool_printf("%s, %s", text, environment->cpu_model);
	if (unit->is_tsc)
		return pool_printf("%s. %s.", text, clock_sentence(environment));
	return pool_printf("%s%s.", text, unit->is_real ? "" : "; these are not times");
}

static const char *patches_clause(const struct environment *environment)
{
	const struct texts *patches = &environment->patches;

	if (patches->count > 1)
		return pool_printf("%zu patches", patches->count);
	return patches->count ? shortened(patches->items[0]) : "";
}

/*
 * Extracts a name such as "gcc 12.2.0" from the kernel's version string for its compiler, which
 * also names the packager and the linker.
 */
static const char *compiler_clause(const struct environment *environment)
{
	const char *words = environment->compiler ?: "";
	const char *remark = words + strcspn(words, "(,");
	const char *rest = *remark == '(' ? strstr(remark, ") ") : NULL;

	rest = rest ? rest + strlen(") ") : "";
	return pool_printf("%.*s%.*s", (int)(remark - words), words, (int)strcspn(rest, ","), rest);
}

static const char *build_clause(const struct environment *environment)
{
	const char *config = "the kernel's own configuration";

	if (environment->config && streq(environment->config, "small"))
		config = "small configuration";
	else if (environment->config)
		config = shortened(environment->config);
	config = pool_join(config, " with ",
			   shortened(texts_join(&environment->config_additions, ", ")));
	if (environment->init_on_alloc != SWITCH_UNKNOWN)
		config = pool_printf("%s, init_on_alloc=%d", config,
				     environment->init_on_alloc == SWITCH_ON);
	return pool_join(compiler_clause(environment), ", ", config);
}

/*
 * Describes one property of the set-up. The value is given once if both sides have the same one,
 * and otherwise for each side. Returns "" if neither side has a value.
 */
static const char *property(const char *name, const char *before, const char *after)
{
	before = before ?: "";
	after = after ?: "";
	if (streq(before, after))
		return *before ? pool_printf("%s %s", name, before) : "";
	return pool_printf("%s %s before, and %s after", name, *before ? before : "none",
			   *after ? after : "none");
}

static const char *kernels_sentence(const struct environment *a, const struct environment *b)
{
	const char *const clauses[] = {
		property("Linux", a->kernel, b->kernel),
		a->patches.count || !b->patches.count ?
			property("patches:", patches_clause(a), patches_clause(b)) :
			pool_printf("after: with %s", patches_clause(b)),
		property("compiler and configuration:", build_clause(a), build_clause(b)),
		property("emulated CPU:", a->emulated_cpu, b->emulated_cpu),
		property("booted with", shortened(a->append ?: ""), shortened(b->append ?: "")),
		property("set up by:", shortened(a->setup ?: ""), shortened(b->setup ?: "")),
	};
	const char *text = "";

	for (size_t i = 0; i < ARRAY_SIZE(clauses); i++)
		text = pool_join(text, "; ", clauses[i]);
	return pool_printf("%s.", text);
}

/* Sorts the largest changes first, since there may be no room to describe every scenario. */
static int by_size(const void *first, const void *second)
{
	const struct change *a = first, *b = second;

	return (fabs(a->percent) < fabs(b->percent)) - (fabs(a->percent) > fabs(b->percent));
}

static const char *add_scenarios(const char *text, const struct comparison *comparison)
{
	struct changes changes = {};

	list_for_each(change, &comparison->changes)
		*list_append(&changes) = *change;
	if (changes.count)
		qsort(changes.items, changes.count, sizeof(*changes.items), by_size);
	list_for_each(change, &changes) {
		const struct result *result = result_set_find(comparison->before, change->name);
		const char *longer;

		if (!result || !result->kind->explain)
			continue;
		longer = pool_printf("%s %s: %s.", text, result->scenario,
				     result->kind->explain(result));
		if (count_wrapped_lines(longer) > MOST_LINES)
			break;
		text = longer;
	}
	return text;
}

/* Returns the lines of the command that measured both sides, or of both commands if they differ. */
static struct texts commands_of(const struct environment *before, const struct environment *after)
{
	struct texts lines = {}, second = {};

	if (before->command.count)
		lines = command_lines(&before->command);
	if (after->command.count &&
	    !streq(texts_join(&before->command, "\n"), texts_join(&after->command, "\n")))
		second = command_lines(&after->command);
	list_for_each(line, &second)
		*list_append(&lines) = *line;
	return lines;
}

const char *short_method(const struct comparison *comparison)
{
	return pool_join(figures_sentence(comparison), " ",
			 kernels_sentence(&comparison->before->environment,
					  &comparison->after->environment));
}

void print_short_method(const struct comparison *comparison)
{
	const struct environment *before = &comparison->before->environment;
	const struct environment *after = &comparison->after->environment;
	const char *text = add_scenarios(short_method(comparison), comparison);
	const struct texts commands = commands_of(before, after);

	print_wrapped("", text);
	if (count_wrapped_lines(text) + commands.count <= MOST_LINES)
		list_for_each(line, &commands)
			puts(*line);
}
