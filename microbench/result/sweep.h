/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A sweep measures the same scenarios at many points. Each point is one kernel with one set of boot
 * parameters.
 */
#ifndef MICROBENCH_RESULT_SWEEP_H
#define MICROBENCH_RESULT_SWEEP_H

#include "result/comparison.h"

/*
 * The settings that must match for a saved sweep to be resumed. A string is "" if its option was
 * not given.
 */
struct sweep_request {
	struct texts scenarios;
	const char *machine;
	uint64_t samples, runs, seed;
	const char *table_hash, *addresses_hash;
	const char *setup;
	/* For each scenario file, a hash of its inputs. It is absent if no scenario is a file. */
	struct texts inputs_hashes;
};

/* One point of a sweep. Exactly one of `set` and `error` is not NULL. */
struct sweep_point {
	const char *label;
	const char *error;
	const char *id; /* changes if this point's kernel or the reference point's kernel changes */
	const struct result_set *set;
	const char *reference; /* the label of the point that this one was compared with, or NULL */
	struct changes changes;
	struct texts warnings;
	/*
	 * For each scenario, the change by function since the previous point. The first point's
	 * entries show no change. The list may be absent.
	 */
	struct causes steps;
	const struct json_t *stored;
};

struct sweep_points {
	struct sweep_point *items;
	size_t count;
};

struct sweep {
	struct sweep_request request;
	struct sweep_points points;
	const struct json_t *stored;
};

bool sweep_request_equal(const struct sweep_request *a, const struct sweep_request *b);
/* Returns the reference point, which is the first that was measured successfully, or NULL. */
const struct sweep_point *sweep_reference(const struct sweep *sweep);
/*
 * Returns the change in a scenario from the sweep's reference point to `point`, or NULL if there is
 * none.
 */
const struct change *sweep_change(const struct sweep *sweep, const struct sweep_point *point,
				  const char *scenario);

#endif
