/* SPDX-License-Identifier: GPL-2.0-only */
/* A quicker order for a long stretch of steps that add IPv4 routes, with the outcome of the file's. */
#ifndef LIB_TRANSACTION_REORDER_H
#define LIB_TRANSACTION_REORDER_H

#include "steps.h"

struct stretch {
	size_t count; /* of consecutive steps; at least 1 */
	struct step *last; /* of them, in the file's order */
	uint32_t *
		tags; /* in the order to send them in, for the caller to free; NULL to keep the file's */
};

/* The stretch that starts with a step. `features` are those that the kernel is known to keep. */
struct stretch stretch_plan(const struct steps *steps, struct step *first, unsigned int features);

#endif
