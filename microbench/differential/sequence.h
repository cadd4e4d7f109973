/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A sequence is the life of one router: the steps that build it, and the packets, changes and requests
 * that follow. A run goes through thousands of sequences, so they are not in the pool.
 */
#ifndef DIFFERENTIAL_SEQUENCE_H
#define DIFFERENTIAL_SEQUENCE_H

#include <srv6/error.h>

#include "protocol/steps.h"

#define SEQUENCE_MAX_STEPS 2048

struct step {
	struct packed_step head;
	uint8_t *data;
	char *text; /* what it does, in words */
	bool is_left_out; /* by the shrinking */
};

struct sequence {
	struct step steps[SEQUENCE_MAX_STEPS];
	size_t count;
	bool enables_hooks; /* it runs with nf_hooks_lwtunnel=1 */
};

struct sequence *sequence_new(void);
void sequence_free(struct sequence *sequence);

/* Copies head->len bytes of data, and the text. A full sequence takes no more. */
void sequence_add(struct sequence *sequence, const struct packed_step *head, const void *data,
		  const char *text);
/* Returns a new buffer with the steps that are not left out, for the agent. */
void *sequence_pack(const struct sequence *sequence, size_t *len);

#endif
