/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of the look-up measurement (lookup.c) that the checks and the tests use. */
#ifndef MEASURE_LOOKUP_H
#define MEASURE_LOOKUP_H

#include "measure/instance.h"
#include "result/result.h"

/* The `details` of a look-up result. docs/formats.md explains the members. */
struct lookup_details {
	uint64_t routes, addresses, hits, misses;
	const char *table;
	/* The remaining members may be absent (NULL or NAN). */
	const char *table_hash, *addresses_hash;
	double matched;
	double load_seconds, table_bytes;
};

#endif
