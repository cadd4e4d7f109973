/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes a router and its steps from a number. The folder generate/ has the parts. */
#ifndef DIFFERENTIAL_GENERATE_H
#define DIFFERENTIAL_GENERATE_H

#include "differential/sequence.h"

#define ALL_MODES UINT32_MAX

struct generation {
	uint32_t modes; /* a bit for each row of srv6_modes that routes may have */
	/* No requests but valid changes, no counters, and no parameter that an older kernel ignores. */
	bool has_only_packets;
	bool has_hash_seed; /* both kernels have, so routes may have several paths */
	bool enables_hooks;
};

struct sequence *generate(const struct generation *generation, uint32_t seed, uint32_t number);

#endif
