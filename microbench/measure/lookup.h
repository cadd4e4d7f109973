/* SPDX-License-Identifier: GPL-2.0-only */
/* What the checks and the tests use of the look-up kind. */
#ifndef MEASURE_LOOKUP_H
#define MEASURE_LOOKUP_H

#include "measure/instance.h"
#include "result/result.h"

/* docs/formats.md explains these. */
struct lookup_details {
	uint64_t routes, addresses, hits, misses;
	const char *table;
	/* The rest may be absent. */
	const char *table_hash, *addresses_hash;
	double matched;
	double load_seconds, table_bytes;
};

#endif
