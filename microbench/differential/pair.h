/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Runs each sequence on two guests at the same time, one for each kernel. A guest that dies is
 * booted again for the next sequence.
 */
#ifndef DIFFERENTIAL_PAIR_H
#define DIFFERENTIAL_PAIR_H

#include "differential/coverage.h"
#include "differential/difference.h"
#include "lab/machine.h"

struct guest {
	struct machine_options options;
	struct machine *machine; /* NULL while the guest is not running */
	bool has_hooks; /* nf_hooks_lwtunnel is on; only a reboot can turn it off */
	struct coverage *coverage; /* receives the guest's gcov counters; may be NULL */
	struct transcript transcript; /* what the kernel did with the latest sequence */
};

struct pair {
	struct guest guests[2];
	struct kernel_abilities abilities; /* the features that both kernels have */
};

/*
 * Builds and boots both kernels. If only the second fails to boot, this still succeeds, and the
 * second guest's transcript has the reason.
 */
int pair_open(struct pair *pair, const struct machine_options sides[2], bool is_sanitized,
	      struct srv6_error *err);
/*
 * Runs a sequence on both guests, and fills in their transcripts. Fails only if the first kernel
 * cannot boot or cannot run steps at all; a crash is recorded in the transcript instead.
 */
int pair_run(struct pair *pair, const struct sequence *sequence, struct srv6_error *err);
/* Stops both guests, so that the next sequence runs on freshly booted kernels. */
void pair_stop(struct pair *pair);
void pair_close(struct pair *pair);
/*
 * Fetches the second kernel's gcov counters. Call it regularly, since a crash loses the counters.
 */
void pair_save_coverage(struct pair *pair);

static inline bool pair_visit(const struct pair *pair, const struct sequence *sequence,
			      difference_visitor *visit, void *arg)
{
	return differences_visit(sequence, &pair->guests[0].transcript, &pair->guests[1].transcript,
				 visit, arg);
}

#endif
