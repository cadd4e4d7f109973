// SPDX-License-Identifier: GPL-2.0-only
/*
 * Implements the hash table of selectors.h. It is keyed by a 64-bit digest of a shape and its
 * values. A collision is harmless: the two selections only share their list of candidates.
 */
#include "state/selectors.h"

struct shape {
	const struct srv6_object *object;
	struct srv6_traits mask;
};

/* A selection stands for all selectors that test the same fields for the same values. */
struct selection {
	struct srv6_keyed keyed;
	UT_array candidates; /* pointers to the entries that have those values */
};

/* The context for visiting the traits of one selector or one object. */
struct query {
	struct selectors *selectors;
	const struct srv6_object *object;
	struct entry *offered;
	candidate_visitor *visit;
	void *arg;
	bool has_stopped;
};

static struct srv6_key selection_key(const struct shape *shape, const struct srv6_traits *values)
{
	const uint8_t *mask = (const uint8_t *)&shape->mask;
	struct srv6_traits masked = *values;
	struct srv6_key key = { shape->object };
	uint64_t digest;

	for (size_t i = 0; i < sizeof(masked); i++)
		((uint8_t *)&masked)[i] &= mask[i];
	digest = hash_bytes(hash_bytes(0, mask, sizeof(masked)), &masked, sizeof(masked));
	memcpy(key.bytes, &digest, sizeof(digest));
	return key;
}

static int add_selection(const struct srv6_traits *values, const struct srv6_traits *mask,
			 void *arg, struct srv6_error *err)
{
	const struct query *query = arg;
	const struct shape shape = { query->object, *mask };
	const struct srv6_key key = selection_key(&shape, values);
	struct selectors *selectors = query->selectors;

	if (!srv6_keymap_add(&selectors->selections, &key, sizeof(struct selection), err))
		return -1;
	srv6_for_each_item(struct shape, known, &selectors->shapes)
		if (known->object == shape.object && !memcmp(&known->mask, mask, sizeof(*mask)))
			return 0;
	return srv6_push(&selectors->shapes, shape, err);
}

int selectors_add(struct selectors *selectors, const struct srv6_change *selector,
		  struct srv6_error *err)
{
	struct query query = { selectors, selector->object };

	return selector->object->traits(selector, add_selection, &query, err);
}

static int offer_traits(const struct srv6_traits *values, const struct srv6_traits *mask, void *arg,
			struct srv6_error *err)
{
	const struct query *query = arg;

	srv6_for_each_item(struct shape, shape, &query->selectors->shapes) {
		const struct srv6_key key = selection_key(shape, values);
		struct selection *selection = srv6_keymap_find(&query->selectors->selections, &key);

		if (shape->object == query->object && selection &&
		    srv6_push(&selection->candidates, query->offered, err))
			return -1;
	}
	return 0;
}

int selectors_offer(struct selectors *selectors, struct entry *object, struct srv6_error *err)
{
	struct query query = { selectors, entry_object(object), object };
	struct srv6_change found;

	if (!query.object->traits || !utarray_len(&selectors->shapes))
		return 0;
	entry_unpack(object, &found);
	return query.object->traits(&found, offer_traits, &query, err);
}

/*
 * Visits the candidates of one selection. Removed objects are first dropped from its list, so that
 * later selectors do not have to skip them again.
 */
static int visit_candidates(const struct srv6_traits *values, const struct srv6_traits *mask,
			    void *arg, struct srv6_error *err)
{
	struct query *query = arg;
	const struct srv6_key key = selection_key(&(struct shape){ query->object, *mask }, values);
	struct selection *selection = srv6_keymap_find(&query->selectors->selections, &key);
	struct entry **kept = selection ? srv6_items(&selection->candidates) : NULL;

	if (!kept || query->has_stopped)
		return 0;
	srv6_for_each_item(struct entry *, candidate, &selection->candidates)
		if (!(*candidate)->is_removed)
			*kept++ = *candidate;
	srv6_array_truncate(&selection->candidates,
			    kept - (struct entry **)srv6_items(&selection->candidates));

	srv6_for_each_item(struct entry *, candidate, &selection->candidates) {
		const int ret = query->visit(*candidate, query->arg, err);

		query->has_stopped = ret > 0;
		if (ret)
			return ret < 0 ? -1 : 0;
	}
	return 0;
}

int selectors_visit(struct selectors *selectors, const struct srv6_change *selector,
		    candidate_visitor *visit, void *arg, struct srv6_error *err)
{
	struct query query = { selectors, selector->object, NULL, visit, arg };

	return selector->object->traits(selector, visit_candidates, &query, err) ?:
										   query.has_stopped;
}

void selectors_free(struct selectors *selectors)
{
	srv6_for_each_keyed(struct selection, selection, &selectors->selections)
		srv6_array_free(&selection->candidates);
	srv6_keymap_free(&selectors->selections);
	srv6_array_free(&selectors->shapes);
}
