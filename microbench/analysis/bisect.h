/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding the commit behind a step in one scenario's cost. docs/formats.md describes the outcome. */
#ifndef ANALYSIS_BISECT_H
#define ANALYSIS_BISECT_H

#include "lab/options.h"
#include "measure/suite.h"
#include "result/comparison.h"

struct commit {
	const char *hash, *subject;
	/* Of one that was tried: good, bad or skip, with its change from --good or else an error. */
	const char *mark;
	double change;
	const char *error;
};

struct commits {
	struct commit *items;
	size_t count;
};

struct bisection {
	const char *culprit; /* its hash; NULL if commits that were skipped hide it */
	struct commits candidates;
	double step; /* from --good to --bad, in percent */
	struct commits tried;
	const struct comparison *comparison; /* of the culprit with its parent; may be NULL */
};

extern const struct field bisection_fields[];

/* `good` names the repository and the good revision. A step no larger than the threshold is refused. */
int bisect(const struct suite *suite, struct machine_options *good, const char *bad,
	   double threshold, struct bisection *bisection, struct srv6_error *err);

#endif
