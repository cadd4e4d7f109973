// SPDX-License-Identifier: GPL-2.0-only
/*
 * Writes a profile in the format of Valgrind's "Callgrind Format Specification". That format has
 * only integer costs, so the file has the sums over all traced operations, and not their means.
 */
#include <ctype.h>
#include <inttypes.h>

#include "base/io.h"
#include "report/profile.h"

#define NO_FILE "???"

/*
 * Writes a line with a key and a name. Control characters are replaced, since a newline would end
 * the name. A leading '(' gets a prefix, since the format reads "(1)" as a reference to an earlier
 * name.
 */
static void put_name(FILE *file, const char *key, const char *name)
{
	fprintf(file, "%s%s", key, *name == '(' ? "_" : "");
	for (; *name; name++)
		fputc(iscntrl((unsigned char)*name) ? '?' : *name, file);
	fputc('\n', file);
}

static const char *file_of(const struct profile *profile, const char *function)
{
	list_for_each(line, &profile->lines)
		if (streq(line->function, function) && streq(line->within, function))
			return line->file;
	return NO_FILE;
}

static void put_own_costs(FILE *file, const struct profile *profile,
			  const struct function_cost *cost)
{
	long long rest = llround(cost->self * profile->operations);

	list_for_each(line, &profile->lines) {
		const long long self = llround(line->self * profile->operations);

		if (!self || !streq(line->within, cost->function))
			continue;
		put_name(file, "fi=", line->file);
		fprintf(file, "%u %lld\n", line->line, self);
		rest -= self;
	}
	put_name(file, "fe=", file_of(profile, cost->function));
	if (rest > 0)
		fprintf(file, "0 %lld\n", rest);
}

static void put_calls_from(FILE *file, const struct profile *profile, const struct call *caller)
{
	const struct call *end = profile->calls.items + profile->calls.count;

	for (const struct call *call = caller + 1; call < end && call->depth > caller->depth;
	     call++) {
		if (call->depth != caller->depth + 1)
			continue;
		put_name(file, "cfi=", file_of(profile, call->function));
		put_name(file, "cfn=", call->function);
		fprintf(file, "calls=1 0\n0 %" PRIu64 "\n", profile_call_total(profile, call));
	}
}

static void put_profile(FILE *file, const struct profile *profile)
{
	fputs("# callgrind format\nversion: 1\ncreator: srv6bench\n", file);
	put_name(file, "cmd: srv6bench explain ", profile->scenario);
	fprintf(file, "desc: Operations: %u\npositions: line\nevents: Ir\nsummary: %lld\n",
		profile->operations, llround(profile->counts.instructions * profile->operations));
	list_for_each(cost, &profile->functions) {
		fputc('\n', file);
		put_name(file, "fl=", file_of(profile, cost->function));
		put_name(file, "fn=", cost->function);
		put_own_costs(file, profile, cost);
		list_for_each(call, &profile->calls)
			if (streq(call->function, cost->function))
				put_calls_from(file, profile, call);
	}
}

int save_callgrind(const struct profile *profile, const char *path, struct srv6_error *err)
{
	char *text = NULL;
	size_t len;
	const struct profile whole = profile_whole(profile);
	FILE *file = open_memstream(&text, &len);
	int ret;

	if (!file)
		return srv6_no_memory(err);
	put_profile(file, &whole);
	ret = srv6_memstream_close(file, 0, err) ?: file_replace(path, text, err);
	free(text);
	return ret;
}
