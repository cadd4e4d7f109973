/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Holds many selectors against many objects, without trying each selector on each object.
 *
 * A selector asks for some traits and not for others. That choice is its "shape", and a file has few
 * shapes. For each shape, an object's traits are masked and looked up in a hash table. Packet classifiers
 * call this a search of the tuple space. The candidates that it gives may still not match, since a selector
 * can ask for more than traits.
 */
#ifndef LIB_ENGINE_STATE_SELECTORS_H
#define LIB_ENGINE_STATE_SELECTORS_H

#include <srv6/keymap.h>

#include "state/store.h"

/* Zeroed, it is empty. */
struct selectors {
	UT_array shapes;
	struct srv6_keymap selections;
};

/* Add all selectors first, and then offer each object once. */
int selectors_add(struct selectors *selectors, const struct srv6_change *selector,
		  struct srv6_error *err);
int selectors_offer(struct selectors *selectors, struct entry *object, struct srv6_error *err);

/* Returns 0 to go on, 1 to stop, or -1. */
typedef int candidate_visitor(struct entry *candidate, void *arg, struct srv6_error *err);

/* Visits the offered objects that a selector may match, apart from removed ones. Returns as the visitor. */
int selectors_visit(struct selectors *selectors, const struct srv6_change *selector,
		    candidate_visitor *visit, void *arg, struct srv6_error *err);

void selectors_free(struct selectors *selectors);

#endif
