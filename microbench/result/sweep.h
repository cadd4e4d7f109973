/* SPDX-License-Identifier: GPL-2.0-only */
/* A sweep: the same scenarios at many points, each a kernel with its boot parameters. */
#ifndef MICROBENCH_RESULT_SWEEP_H
#define MICROBENCH_RESULT_SWEEP_H

#include "result/comparison.h"

/* All that must be the same for a saved sweep to be resumed. A text is "" if it was not given. */
struct sweep_request {
	struct texts scenarios;
	const char *machine;
	uint64_t samples, runs, seed;
	const char *table_hash, *addresses_hash;
	const char *setup;
	struct texts inputs_hashes; /* of its scenario files; absent if it has none */
};

/* It has either results or an error. */
struct sweep_point {
	const char *label;
	const char *error;
	const char *id; /* changes with its kernel, and with that of its reference */
	const struct result_set *set;
	const char *reference; /* the label of the point that it was compared with, or NULL */
	struct changes changes;
	struct texts warnings;
	/* By function, from the point before it; the first has no change. It may be absent. */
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
/* The first point that worked, or NULL. */
const struct sweep_point *sweep_reference(const struct sweep *sweep);
/* A point's change in a scenario from that first one, or NULL if it has none. */
const struct change *sweep_change(const struct sweep *sweep, const struct sweep_point *point,
				  const char *scenario);

#endif
