// SPDX-License-Identifier: GPL-2.0-only
/*
 * Narrows a document to some scenarios by making a copy. Each part that is copied unchanged keeps
 * its `stored` JSON, so that unknown keys are not lost.
 */
#include "result/select.h"

static bool is_named(const char *scenario, char *const *names)
{
	for (; *names; names++)
		if (streq(scenario, *names))
			return true;
	return false;
}

/* Returns a copy of the set with only the named scenarios, or NULL if it has none of them. */
static const struct result_set *select_results(const struct result_set *set, char *const *names)
{
	struct result_set *selected = pool_alloc(1, sizeof(*selected));

	selected->environment = set->environment;
	selected->stored = set->stored;
	list_for_each(skipped, &set->skipped)
		if (is_named(skipped->scenario, names))
			*list_append(&selected->skipped) = *skipped;
	for (; *names; names++) {
		const struct result *result = result_set_find(set, *names);

		if (result && !result_set_find(selected, *names))
			*list_append(&selected->results) = *result;
	}
	return selected->results.count ? selected : NULL;
}

/*
 * A change is named "SCENARIO" or "SCENARIO (METRIC)". A scenario's name contains no space, so only
 * the text before the first space is matched.
 */
static struct changes select_changes(const struct changes *changes, char *const *names)
{
	struct changes selected = {};

	list_for_each(change, changes)
		if (is_named(pool_printf("%.*s", (int)strcspn(change->name, " "), change->name),
			     names))
			*list_append(&selected) = *change;
	return selected;
}

static const struct sweep *select_of_sweep(const struct sweep *sweep, char *const *names)
{
	struct sweep *selected = pool_alloc(1, sizeof(*selected));

	selected->request = sweep->request;
	selected->request.scenarios = (struct texts){};
	list_for_each(scenario, &sweep->request.scenarios)
		if (is_named(*scenario, names))
			*list_append(&selected->request.scenarios) = *scenario;
	list_for_each(point, &sweep->points) {
		struct sweep_point *copy = list_append(&selected->points);

		*copy = *point;
		if (!point->set)
			continue;
		copy->stored = NULL;
		copy->changes = select_changes(&point->changes, names);
		copy->set = select_results(point->set, names);
		if (!copy->set)
			*copy = (struct sweep_point){ point->label, "it has no such result" };
	}
	return selected;
}

static const struct comparison *select_of_comparison(const struct comparison *comparison,
						     char *const *names)
{
	struct comparison *selected = pool_alloc(1, sizeof(*selected));

	*selected = *comparison;
	selected->before = select_results(comparison->before, names);
	selected->after = select_results(comparison->after, names);
	return selected;
}

bool document_has_scenario(const struct document *document, const char *name)
{
	const struct comparison *comparison = document->comparison;

	if (comparison)
		return result_set_find(comparison->before, name) &&
		       result_set_find(comparison->after, name);
	if (document->set)
		return result_set_find(document->set, name);
	if (document->profiles) {
		list_for_each(profile, document->profiles)
			if (streq(profile->scenario, name))
				return true;
		return false;
	}
	list_for_each(point, &document->sweep->points)
		if (result_set_find(point->set, name))
			return true;
	return false;
}

static int select_profiles(struct document *document, char *const *names, struct srv6_error *err)
{
	struct profiles *selected = pool_alloc(1, sizeof(*selected));

	for (char *const *name = names; *name; name++) {
		list_for_each(profile, document->profiles)
			if (streq(profile->scenario, *name))
				*list_append(selected) = *profile;
		if (selected->count > document->profiles->count)
			return srv6_bad_input(err, "'%s' is named twice", *name);
	}
	document->profiles = selected;
	return 0;
}

int document_select(struct document *document, char *const *names, struct srv6_error *err)
{
	for (char *const *name = names; *name; name++)
		if (!document_has_scenario(document, *name))
			return srv6_bad_input(err, "the file has no result for '%s'", *name);
	if (document->profiles)
		return select_profiles(document, names, err);
	if (document->comparison)
		document->comparison = select_of_comparison(document->comparison, names);
	else if (document->sweep)
		document->sweep = select_of_sweep(document->sweep, names);
	else
		document->set = select_results(document->set, names);
	return 0;
}
