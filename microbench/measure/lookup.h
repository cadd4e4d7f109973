/* SPDX-License-Identifier: GPL-2.0-only */
/* The details of a look-up's result. docs/formats.md explains them. */
#ifndef MEASURE_LOOKUP_H
#define MEASURE_LOOKUP_H

#include "result/result.h"

struct lookup_details {
	uint64_t routes, addresses, hits, misses;
	const char *table;
	/* The rest may be absent. */
	const char *table_hash, *addresses_hash;
	double matched;
	double load_seconds, table_bytes;
};

#endif
