// SPDX-License-Identifier: GPL-2.0-only
/*
 * The differential check that `ab` runs only sends packets and changes the configuration. It does
 * not compare counters or netlink replies, since those differ between any two kernel releases.
 */
#include <srv6/seg6.h>

#include "analysis/ab_pass.h"

#define ROUTERS 24
#define SECONDS 5
#define MOST_DIFFERENCES 3

static bool has_word(const char *text, const char *word)
{
	const size_t len = strlen(word);

	for (const char *at = text; text && (at = strstr(at, word)); at++)
		if (at > text && strchr(" \t", at[-1]) && strchr(" \t\r\n", at[len]))
			return true;
	return false;
}

/*
 * Returns a bit mask of the modes and behaviours that the configuration lines use. `encap` is the
 * name of a mode, but is also a keyword of every seg6local route, so it counts only together with
 * `seg6`.
 */
static uint32_t modes_in(const char *lines)
{
	uint32_t modes = 0;

	for (const struct srv6_mode *mode = srv6_modes; mode < srv6_modes + srv6_nmodes; mode++)
		if (has_word(lines, mode->name) &&
		    (!streq(mode->name, "encap") || has_word(lines, "seg6")))
			modes |= SRV6_BIT(mode - srv6_modes);
	return modes;
}

static uint32_t modes_of(const struct suite *suite)
{
	uint32_t modes = modes_in(suite->options.setup);

	for (const struct job *job = suite->jobs; job < suite->jobs + suite->count; job++) {
		const struct scenario *scenario = &job->scenario;

		modes |= modes_in(scenario->routes) | modes_in(scenario->table_route);
		if (scenario->file)
			list_for_each(step, &scenario->file->steps)
				modes |= modes_in(step->text);
	}
	return modes;
}

int ab_pass_run(const struct suite *suite, const struct machine_options sides[2],
		struct differential_report *report, struct srv6_error *err)
{
	const struct differential_options options = {
		.seed = suite->options.seed,
		.generation = { modes_of(suite) | modes_of(suite_of_side(suite, 1)),
				.has_only_packets = true },
		.routers = ROUTERS,
		.seconds = SECONDS,
		.accepts_changes = suite->options.output_differs,
		.effort = EFFORT_FIRST,
	};

	if (differential_run(sides, &options, report, err))
		return -1;
	return !report->has_failure;
}

struct texts ab_pass_differences(const struct suite *suite,
				 const struct differential_report *report)
{
	struct texts differences = {};
	size_t changes = 0;

	for (const struct job *job = suite->jobs; job < suite->jobs + suite->count; job++)
		if (job->differences && job->differences->count)
			texts_add(&differences, "%s: %s", job_title(job),
				  job->differences->items[0]);
	list_for_each(finding, &report->findings)
		if (finding->type == DIFFERENCE_CHANGE && changes++ < MOST_DIFFERENCES)
			texts_add(&differences, "on a generated router, %s", finding->summary);
	if (changes > MOST_DIFFERENCES)
		texts_add(&differences, "generated routers show %zu more kinds of difference",
			  changes - MOST_DIFFERENCES);
	return differences;
}
