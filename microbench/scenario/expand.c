// SPDX-License-Identifier: GPL-2.0-only
/*
 * Expands the lists and ranges in a scenario's keys, as in `encap:segs=1,2,8,headroom=32..256+16`,
 * to one spec for each combination of values.
 */
#include <srv6/words.h>

#include "scenario/spec.h"

struct expansion {
	catalogue_table *catalogues;
	spec_visitor *visit;
	void *arg;
	struct srv6_error *err;
};

struct range {
	uint32_t first, last, step, factor;
};

/* Parses the +STEP or xFACTOR at the end of the text, if there is one, and cuts it off. */
static int parse_stride(char *text, struct range *range, struct srv6_error *err)
{
	char *mark = strpbrk(text, "+x");
	bool multiplies;

	*range = (struct range){ .step = 1, .factor = 1 };
	if (!mark)
		return 0;
	multiplies = *mark == 'x';
	*mark = '\0';
	if (!multiplies)
		return srv6_parse_u32(mark + 1, "a range's step", 1, UINT32_MAX, &range->step, err);
	range->step = 0;
	return srv6_parse_u32(mark + 1, "a range's factor", 2, UINT16_MAX, &range->factor, err);
}

/* Parses FIRST..LAST, which may be followed by +STEP or xFACTOR. */
static int parse_range(char *text, struct range *range, struct srv6_error *err)
{
	char *dots = strstr(text, "..");
	uint32_t least;

	*dots = '\0';
	if (parse_stride(dots + 2, range, err))
		return -1;
	/* A range with a factor cannot start at 0, since multiplying would never advance it. */
	least = range->step ? 0 : 1;
	if (srv6_parse_u32(text, "a range's start", least, UINT32_MAX, &range->first, err))
		return -1;
	return srv6_parse_u32(dots + 2, "a range's end", range->first, UINT32_MAX, &range->last,
			      err);
}

/*
 * Returns the end of a key's list of values: the comma before the next key, or else the end of the
 * text.
 */
static const char *end_of_values(const char *values)
{
	const char *next_equals = strchr(values, '=');
	const char *comma = next_equals ? memrchr(values, ',', next_equals - values) : NULL;

	return comma ?: values + strlen(values);
}

static int expand(const struct expansion *expansion, const char *done, const char *rest);

/* NOLINTBEGIN(misc-no-recursion): one level for each key, and the text's length is bounded */
static int expand_value(const struct expansion *expansion, const char *head, char *value,
			const char *rest)
{
	char done[2 * SPEC_TEXT];
	struct range range;

	if (!strstr(value, "..")) {
		snprintf(done, sizeof(done), "%s%s", head, value);
		return expand(expansion, done, rest);
	}
	if (parse_range(value, &range, expansion->err))
		return -1;
	for (uint64_t at = range.first; at <= range.last; at = at * range.factor + range.step) {
		snprintf(done, sizeof(done), "%s%u", head, (uint32_t)at);
		if (expand(expansion, done, rest))
			return -1;
	}
	return 0;
}

/*
 * Expands the next key in `rest`, or visits the finished spec if no key is left. `done` is the text
 * so far, with a single value for each key. `rest` is the remaining text, which may still have
 * lists and ranges.
 */
static int expand(const struct expansion *expansion, const char *done, const char *rest)
{
	char head[SPEC_TEXT + 8] = "", list[SPEC_TEXT], *next = list;
	const char *equals = strchr(rest, '=');
	const char *values, *end;
	struct spec spec;

	if (!equals) {
		srv6_append(head, sizeof(head), "%s%s", done, rest);
		if (spec_parse(head, expansion->catalogues, &spec, expansion->err))
			return -1;
		return expansion->visit(&spec, expansion->arg, expansion->err);
	}

	values = equals + 1;
	end = end_of_values(values);
	srv6_append(head, sizeof(head), "%s%.*s", done, (int)(values - rest), rest);
	snprintf(list, sizeof(list), "%.*s", (int)(end - values), values);
	while (next) {
		char *value = strsep(&next, ",");

		if (expand_value(expansion, head, value, end))
			return -1;
	}
	return 0;
}
/* NOLINTEND(misc-no-recursion) */

int spec_expand(const char *text, catalogue_table *catalogues, spec_visitor *visit, void *arg,
		struct srv6_error *err)
{
	const struct expansion expansion = { catalogues, visit, arg, err };
	const size_t name_len = spec_name_length(text);
	char name[SPEC_TEXT];
	struct spec spec;

	/*
	 * A text this long would be truncated in our buffers. Pass it to spec_parse(), which
	 * reports that it is too long.
	 */
	if (strlen(text) >= SPEC_TEXT)
		return spec_parse(text, catalogues, &spec, err);
	snprintf(name, sizeof(name), "%.*s", (int)name_len, text);
	return expand(&expansion, name, text + name_len);
}
