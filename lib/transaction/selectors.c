// SPDX-License-Identifier: GPL-2.0-only
/* The method is known from packet classifiers, as a search of the tuple space. */
#include "selectors.h"

#include <search.h>

struct shape {
	struct shape *next;
	const struct srv6_object *object;
	struct srv6_traits mask;
};

struct selection {
	const struct shape *shape;
	struct srv6_traits values; /* masked */
	struct tags listed;
};

/* One change, while its traits are visited. */
struct query {
	struct selectors *selectors;
	const struct srv6_object *object;
	selection_visitor *visit;
	void *arg;
};

int tags_add(struct tags *tags, uint32_t tag, struct srv6_error *err)
{
	if (tags->count == tags->size) {
		uint32_t *all = reallocarray(tags->all, 2 * tags->size + 1, sizeof(*all));

		if (!all)
			return srv6_no_memory(err);
		tags->all = all;
		tags->size = 2 * tags->size + 1;
	}
	tags->all[tags->count++] = tag;
	return 0;
}

static int compare_selections(const void *left, const void *right)
{
	const struct selection *a = left, *b = right;

	if (a->shape != b->shape)
		return (uintptr_t)a->shape < (uintptr_t)b->shape ? -1 : 1;
	return memcmp(&a->values, &b->values, sizeof(a->values));
}

static struct selection masked(const struct shape *shape, const struct srv6_traits *values)
{
	struct selection selection = { shape, *values };
	const uint8_t *mask = (const uint8_t *)&shape->mask;
	uint8_t *bytes = (uint8_t *)&selection.values;

	for (size_t i = 0; i < sizeof(*values); i++)
		bytes[i] &= mask[i];
	return selection;
}

static struct shape *find_shape(const struct query *query, const struct srv6_traits *mask)
{
	for (struct shape *shape = query->selectors->shapes; shape; shape = shape->next)
		if (shape->object == query->object && !memcmp(&shape->mask, mask, sizeof(*mask)))
			return shape;
	return NULL;
}

static int add_selection(const struct srv6_traits *values, const struct srv6_traits *mask,
			 void *arg, struct srv6_error *err)
{
	const struct query *query = arg;
	struct selectors *selectors = query->selectors;
	struct shape *shape = find_shape(query, mask);
	struct selection *selection, **node;

	if (!shape) {
		shape = malloc(sizeof(*shape));
		if (!shape)
			return srv6_no_memory(err);
		*shape = (struct shape){ selectors->shapes, query->object, *mask };
		selectors->shapes = shape;
	}
	selection = malloc(sizeof(*selection));
	if (!selection)
		return srv6_no_memory(err);
	*selection = masked(shape, values);
	node = tsearch(selection, &selectors->selections, compare_selections);
	if (!node || *node != selection)
		free(selection);
	return node ? 0 : srv6_no_memory(err);
}

int selectors_add(struct selectors *selectors, const struct srv6_change *selector,
		  struct srv6_error *err)
{
	struct query query = { selectors, selector->object };

	return selector->object->traits(selector, add_selection, &query, err);
}

static int visit_selection(const struct query *query, const struct shape *shape,
			   const struct srv6_traits *values, struct srv6_error *err)
{
	const struct selection wanted = masked(shape, values);
	struct selection **node = tfind(&wanted, &query->selectors->selections, compare_selections);

	return node ? query->visit(&(*node)->listed, query->arg, err) : 0;
}

static int visit_shapes(const struct srv6_traits *values, const struct srv6_traits *mask, void *arg,
			struct srv6_error *err)
{
	const struct query *query = arg;

	if (mask)
		return visit_selection(query, find_shape(query, mask), values, err);
	for (const struct shape *shape = query->selectors->shapes; shape; shape = shape->next)
		if (shape->object == query->object && visit_selection(query, shape, values, err))
			return -1;
	return 0;
}

int selectors_visit(const struct selectors *selectors, const struct srv6_change *change,
		    selection_visitor *visit, void *arg, struct srv6_error *err)
{
	struct selectors copy = *selectors;
	struct query query = { &copy, change->object, visit, arg };

	if (!selectors->shapes || !change->object->traits)
		return 0;
	return change->object->traits(change, visit_shapes, &query, err);
}

static int note_hit(struct tags *listed, void *hit, struct srv6_error *err)
{
	*(bool *)hit = true;
	return 0;
}

bool selectors_may_match(const struct selectors *selectors, const struct srv6_change *found)
{
	bool hit = false;

	selectors_visit(selectors, found, note_hit, &hit, NULL);
	return hit;
}

static void free_selection(void *arg)
{
	struct selection *selection = arg;

	free(selection->listed.all);
	free(selection);
}

void selectors_free(struct selectors *selectors)
{
	tdestroy(selectors->selections, free_selection);
	while (selectors->shapes) {
		struct shape *next = selectors->shapes->next;

		free(selectors->shapes);
		selectors->shapes = next;
	}
	selectors->selections = NULL;
}
