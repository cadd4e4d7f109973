/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A sequence is the list of steps for one generated router: the steps that build the router, and
 * the packets, changes and requests that follow. A step is roughly one system call (see
 * protocol/steps.h). A run goes through thousands of sequences, so each is freed with
 * sequence_free() instead of staying in the pool.
 */
#ifndef DIFFERENTIAL_SEQUENCE_H
#define DIFFERENTIAL_SEQUENCE_H

#include <srv6/error.h>

#include "protocol/steps.h"

#define SEQUENCE_MAX_STEPS 2048

struct step {
	struct packed_step head;
	uint8_t *data;
	char *text; /* a description of the step, for the user */
	bool is_left_out; /* shrink() has removed the step, so it is not run */
};

struct sequence {
	struct step steps[SEQUENCE_MAX_STEPS];
	size_t count;
	bool enables_hooks; /* the sequence runs with the sysctl nf_hooks_lwtunnel=1 */
};

struct sequence *sequence_new(void);
void sequence_free(struct sequence *sequence);

/*
 * Appends a step, with copies of `text` and of head->len bytes of `data`. Does nothing if the
 * sequence is full.
 */
void sequence_add(struct sequence *sequence, const struct packed_step *head, const void *data,
		  const char *text);
/*
 * Encodes the steps that are not left out, for sending to the agent. The caller frees the result.
 */
void *sequence_pack(const struct sequence *sequence, size_t *len);

#endif
