/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Matches many selectors against many objects, without trying each selector on each object. A
 * selector is the filter of a flush or a delete, such as "table 5 dev eth0".
 *
 * A selector tests some fields of an object (struct srv6_traits) and ignores the others. The set of
 * fields that it tests is its "shape", and a file has few different shapes. For each shape, an
 * object's fields are masked and looked up in a hash table. Packet classifiers call this a tuple
 * space search. The search gives only candidates, which the caller must still check, since a
 * selector can test more than those fields.
 */
#ifndef LIB_ENGINE_STATE_SELECTORS_H
#define LIB_ENGINE_STATE_SELECTORS_H

#include <srv6/keymap.h>

#include "state/store.h"

/* An index of selectors, and of the objects that they may match. A zeroed struct is empty. */
struct selectors {
	UT_array shapes;
	struct srv6_keymap selections;
};

/* Add all selectors first. Then pass each object to selectors_offer() once. */
int selectors_add(struct selectors *selectors, const struct srv6_change *selector,
		  struct srv6_error *err);
int selectors_offer(struct selectors *selectors, struct entry *object, struct srv6_error *err);

/* Returns 0 to continue, 1 to stop the search, or -1 on error. */
typedef int candidate_visitor(struct entry *candidate, void *arg, struct srv6_error *err);

/*
 * Visits the offered objects that a selector may match, skipping objects that have been removed.
 * Returns 1 if the visitor stopped the search, 0 if it did not, or -1 on error.
 */
int selectors_visit(struct selectors *selectors, const struct srv6_change *selector,
		    candidate_visitor *visit, void *arg, struct srv6_error *err);

void selectors_free(struct selectors *selectors);

#endif
