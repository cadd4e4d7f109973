// SPDX-License-Identifier: GPL-2.0-only
/*
 * scripts/lab/bisect.sh runs git bisect, and this file judges each commit that git proposes, by an
 * A/B run against the good revision. A commit is bad if it shows more than half of the change
 * between the good and the bad revision.
 */
#include "analysis/ab.h"
#include "analysis/bisect.h"
#include "base/progress.h"
#include "lab/embedded.h"

static const struct field commit_fields[] = {
	{ "commit", &field_text, offsetof(struct commit, hash) },
	{ "subject", &field_text, offsetof(struct commit, subject) },
	{ "change", &field_signed_real, offsetof(struct commit, change), OPTIONAL },
	{ "error", &field_text, offsetof(struct commit, error), OPTIONAL },
	{ "mark", &field_text, offsetof(struct commit, mark), OPTIONAL },
	{},
};

#define AT(member) offsetof(struct bisection, member)

const struct field bisection_fields[] = {
	{ "commit", &field_text, AT(culprit), REQUIRED_OR_NULL },
	{ "candidates", &field_list, AT(candidates),
	  LIST_OF_STRUCTS(struct commit, commit_fields) },
	{ "step", &field_signed_real, AT(step) },
	{ "tried", &field_list, AT(tried), LIST_OF_STRUCTS(struct commit, commit_fields) },
	{ "comparison", &field_comparison, AT(comparison), REQUIRED_OR_NULL },
	{},
};

struct bisector {
	const struct suite *suite;
	struct machine_options *good;
	/* The name of the metric to bisect on, which is the one that changed most. */
	const char *followed;
	struct bisection *bisection;
};

static struct machine_options at_revision(const struct machine_options *machine, const char *rev)
{
	struct machine_options other = *machine;

	other.kernel = NULL;
	other.request.source = NULL;
	other.request.rev = rev;
	return other;
}

static const struct comparison *compare_with(const struct suite *suite,
					     struct machine_options *before, const char *rev,
					     struct srv6_error *err)
{
	struct machine_options after = at_revision(before, rev);

	return ab_run(suite, before, &after, 0, err);
}

static double size_of_step(const struct change *change)
{
	const bool is_shown = change->verdict == VERDICT_FASTER ||
			      change->verdict == VERDICT_SLOWER;

	return is_shown ? fabs(change->percent) : 0;
}

/*
 * Measures the change from the good revision to the bad one, and fails if it is within the
 * threshold. A scenario may have several metrics, such as hits and misses, so this picks the metric
 * that changed most.
 */
static int find_step(struct bisector *bisector, const char *bad, double threshold,
		     struct srv6_error *err)
{
	const struct comparison *comparison = compare_with(bisector->suite, bisector->good, bad,
							   err);
	const struct change *largest;

	if (!comparison)
		return srv6_context(err, "cannot measure --good and --bad");
	largest = &comparison->changes.items[0];
	list_for_each(change, &comparison->changes)
		if (size_of_step(change) > size_of_step(largest))
			largest = change;
	if (size_of_step(largest) <= threshold)
		return srv6_refused(
			err, 0,
			"there is no step to look for: from --good to --bad is %+.2f%% (%s), and --threshold is %g%%",
			largest->percent, verdict_names[largest->verdict], threshold);

	note("the step in %s is %+.2f%%", largest->name, largest->percent);
	bisector->followed = largest->name;
	bisector->bisection->step = largest->percent;
	return 0;
}

static int measure_commit(const struct bisector *bisector, struct commit *commit,
			  struct srv6_error *err)
{
	const struct comparison *comparison = compare_with(bisector->suite, bisector->good,
							   commit->hash, err);
	const struct change *change;

	if (!comparison)
		return -1;
	change = changes_find(&comparison->changes, bisector->followed);
	if (!change)
		return srv6_refused(err, 0, "it has no figure for %s", bisector->followed);
	commit->change = change->percent;
	return 0;
}

static void judge(const struct bisector *bisector, struct commit *commit)
{
	struct srv6_error why;

	if (measure_commit(bisector, commit, &why)) {
		commit->mark = "skip";
		commit->error = storable_text(why.text);
		note("%.12s is skipped: %.*s", commit->hash, (int)strcspn(why.text, ":\n"),
		     why.text);
		return;
	}
	commit->mark = commit->change / bisector->bisection->step > 0.5 ? "bad" : "good";
	note("%.12s is %s: %+.2f%%", commit->hash, commit->mark, commit->change);
}

/* Parses the next line, which has the form "HASH SUBJECT", and advances *lines past it. */
static struct commit take_commit(char **lines)
{
	char *subject = strsep(lines, "\n");
	const char *hash = strsep(&subject, " ");

	return (struct commit){ hash, storable_text(subject ?: ""), .change = NAN };
}

static char *tell_git(const char *word, struct srv6_error *err)
{
	const char *const args[] = { word, NULL };

	return embedded_run("bisect.sh", args, -1, err);
}

/*
 * Judges commits until the bisection ends. `answer` is the output of bisect.sh. Its first line is
 * "try" if the next line has a commit to judge. Any other word ends the search, and is followed by
 * the commits that may be the first bad one.
 */
static int search(const struct bisector *bisector, char *answer, struct srv6_error *err)
{
	struct bisection *bisection = bisector->bisection;

	for (;;) {
		const char *word = strsep(&answer, "\n");
		struct commit commit;

		if (!streq(word, "try"))
			break;
		commit = take_commit(&answer);
		judge(bisector, &commit);
		*list_append(&bisection->tried) = commit;
		answer = tell_git(commit.mark, err);
		if (!answer)
			return -1;
	}
	while (answer)
		*list_append(&bisection->candidates) = take_commit(&answer);
	return 0;
}

/* Compares the culprit with its parent commit, to show how much of the whole change it explains. */
static void confirm(const struct bisector *bisector)
{
	struct bisection *bisection = bisector->bisection;
	struct machine_options parent = at_revision(bisector->good,
						    pool_printf("%s^", bisection->culprit));
	struct srv6_error why;

	bisection->comparison = compare_with(bisector->suite, &parent, bisection->culprit, &why);
	if (!bisection->comparison)
		note("cannot compare it with its parent: %s", why.text);
}

int bisect(const struct suite *suite, struct machine_options *good, const char *bad,
	   double threshold, struct bisection *bisection, struct srv6_error *err)
{
	const char *const start[] = { "start", good->request.name, good->request.rev, bad, NULL };
	struct bisector bisector = { suite, good, .bisection = bisection };
	char *answer = embedded_run("bisect.sh", start, -1, err);
	struct srv6_error ignored;
	int ret;

	*bisection = (struct bisection){};
	if (!answer)
		return -1;
	ret = find_step(&bisector, bad, threshold, err);
	if (!ret)
		ret = search(&bisector, answer, err);
	tell_git("end", &ignored);
	if (ret)
		return -1;

	if (bisection->candidates.count == 1) {
		bisection->culprit = bisection->candidates.items[0].hash;
		confirm(&bisector);
	}
	return 0;
}
