/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An object that cannot be changed in place, such as a nexthop that becomes a group, is deleted with
 * all that stands on it, and made again. A partial transaction has no undo. So if the kernel refuses
 * the new object, the old one is put back, and the later steps build on that.
 */
#ifndef LIB_TRANSACTION_REPLACEMENTS_H
#define LIB_TRANSACTION_REPLACEMENTS_H

#include <srv6/obstacle.h>

#include "diff.h"

/* To be called before a comparison. */
int replacements_review(struct diff *diff, struct srv6_error *err);
/* Why the line's object is known not to be possible now; or NULL. */
const char *replacement_doubt(const struct diff *diff, const struct srv6_change *wanted);
/* Saves an object that will be deleted for its line. */
int replacement_planned(struct srv6_transaction *transaction, const struct srv6_change *found,
			struct srv6_error *err);
/* Puts back what was deleted from the place, if anything, and adds that to the refusal's `reason`. */
int replacement_refused(struct srv6_transaction *transaction, const struct srv6_key *key,
			const struct srv6_obstacle *obstacle, char *reason, size_t size,
			struct srv6_error *err);

#endif
