/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the commit that caused a step (a jump up or down) in the cost of one scenario.
 * docs/formats.md describes the result.
 */
#ifndef ANALYSIS_BISECT_H
#define ANALYSIS_BISECT_H

#include "lab/options.h"
#include "measure/suite.h"
#include "result/comparison.h"

struct commit {
	const char *hash, *subject;
	/*
	 * The next members are set for a commit that was tested. The mark is "good", "bad" or
	 * "skip". A good or bad commit has its change in percent from --good, and a skipped commit
	 * has an error.
	 */
	const char *mark;
	double change;
	const char *error;
};

struct commits {
	struct commit *items;
	size_t count;
};

struct bisection {
	const char *culprit; /* hash of the first bad commit; NULL if skipped commits hide it */
	struct commits candidates;
	double step; /* the change in cost from --good to --bad, in percent */
	struct commits tried;
	/* The culprit compared with its parent commit, or NULL if that is not available. */
	const struct comparison *comparison;
};

extern const struct field bisection_fields[];

/*
 * Bisects between two revisions. `good` names the repository and the good revision. Fails if the
 * change between the two revisions is no larger than `threshold` percent.
 */
int bisect(const struct suite *suite, struct machine_options *good, const char *bad,
	   double threshold, struct bisection *bisection, struct srv6_error *err);

#endif
