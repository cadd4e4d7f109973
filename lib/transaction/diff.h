/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The difference between a configuration and the kernel. wanted.c reads the configuration,
 * compare.c holds each object of the kernel against it, and schedule.c puts what differs in order.
 */
#ifndef LIB_TRANSACTION_DIFF_H
#define LIB_TRANSACTION_DIFF_H

#include "transaction.h"

struct diff {
	/* Its devices are those that will be there: the wanted ones, and other tools'. */
	struct srv6_transaction *transaction;
	struct srv6_devices present_devices;
	/* A step for each line. Those still pending after the comparison are to be sent. */
	struct steps wanted;
	const struct step *last_found; /* of those, by the comparison; or NULL */

	/* The rest are deletes. The first two have an index, so that what stands on them can tell. */
	struct steps early; /* of what is in the way of something wanted, or must be made again */
	struct steps late_bases; /* these wait until all that is wanted is in place */
	struct steps late_others; /* the same, of objects on which nothing can stand */
	struct steps probes;
};

int diff_read_wanted(struct diff *diff, FILE *file, struct srv6_error *err);
int diff_compare(struct diff *diff, struct srv6_error *err);
/* Fills the transaction's steps. */
int diff_schedule(struct diff *diff, struct srv6_error *err);

#endif
