/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Generates a random sequence of steps, which builds a router and then exercises it. The same seed
 * and number give the same sequence. The code is in generate/.
 */
#ifndef DIFFERENTIAL_GENERATE_H
#define DIFFERENTIAL_GENERATE_H

#include "differential/sequence.h"

#define ALL_MODES UINT32_MAX

struct generation {
	uint32_t modes; /* a bit for each row of srv6_modes that generated routes may use */
	/*
	 * If true, generate only packets and valid configuration changes. There are then no damaged
	 * requests, no queries, no reads of counters, and no parameters that an older kernel would
	 * ignore.
	 */
	bool has_only_packets;
	/*
	 * True if both kernels have the sysctl fib_multipath_hash_seed. Only then do both choose
	 * the same path for a flow, so only then may routes have several paths.
	 */
	bool has_hash_seed;
	bool enables_hooks;
};

struct sequence *generate(const struct generation *generation, uint32_t seed, uint32_t number);

#endif
