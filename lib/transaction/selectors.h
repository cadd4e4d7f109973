/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Holds many selectors against many objects, without trying each on each.
 *
 * A selector asks for some traits and not for others; that is its "shape", and a file has few
 * shapes. For each shape an object's traits are masked and looked up. What is found is a
 * "selection": it stands for all the selectors that ask just that. It can list objects, by tags.
 * An object in a selection may still not match, since a selector can ask more than traits.
 */
#ifndef LIB_TRANSACTION_SELECTORS_H
#define LIB_TRANSACTION_SELECTORS_H

#include <srv6/object.h>

/* Zeroed, it is empty. */
struct selectors {
	struct shape *shapes;
	void *selections; /* a tsearch() tree */
};

/* Tags of steps. Zeroed, it is empty. */
struct tags {
	uint32_t *all;
	size_t count, size;
};

int tags_add(struct tags *tags, uint32_t tag, struct srv6_error *err);

int selectors_add(struct selectors *selectors, const struct srv6_change *selector,
		  struct srv6_error *err);

typedef int selection_visitor(struct tags *listed, void *arg, struct srv6_error *err);

/* Visits the selections that an object belongs in, or those of a selector that was added. */
int selectors_visit(const struct selectors *selectors, const struct srv6_change *change,
		    selection_visitor *visit, void *arg, struct srv6_error *err);
bool selectors_may_match(const struct selectors *selectors, const struct srv6_change *found);
void selectors_free(struct selectors *selectors);

#endif
