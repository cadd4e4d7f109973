/* SPDX-License-Identifier: GPL-2.0-only */
/* Two guests that run each sequence at the same time. One that dies is booted again for the next. */
#ifndef DIFFERENTIAL_PAIR_H
#define DIFFERENTIAL_PAIR_H

#include "differential/coverage.h"
#include "differential/difference.h"
#include "lab/machine.h"

struct guest {
	struct machine_options options;
	struct machine *machine; /* NULL until it is needed */
	bool has_hooks; /* nf_hooks_lwtunnel, which only a boot turns off */
	struct coverage *coverage; /* that gets its counters; may be NULL */
	struct transcript transcript; /* of the last sequence */
};

struct pair {
	struct guest guests[2];
	struct kernel_abilities abilities; /* that both have */
};

/* Builds and boots the kernels. If the second one does not boot, its transcript says why. */
int pair_open(struct pair *pair, const struct machine_options sides[2], bool is_sanitized,
	      struct srv6_error *err);
/* Fills in both transcripts. Fails only if the first kernel cannot be booted, or cannot run steps. */
int pair_run(struct pair *pair, const struct sequence *sequence, struct srv6_error *err);
/* The next sequence then runs on fresh boots. */
void pair_stop(struct pair *pair);
void pair_close(struct pair *pair);
/* A kernel that dies takes its counters with it, so they are fetched now and then. */
void pair_save_coverage(struct pair *pair);

static inline bool pair_visit(const struct pair *pair, const struct sequence *sequence,
			      difference_visitor *visit, void *arg)
{
	return differences_visit(sequence, &pair->guests[0].transcript, &pair->guests[1].transcript,
				 visit, arg);
}

#endif
