// SPDX-License-Identifier: GPL-2.0-only
/*
 * Chooses the scenarios of a review. They are taken from the catalogues, so a new catalogue entry
 * is reviewed automatically.
 */
#include <inttypes.h>

#include "measure/kind.h"
#include "review/stages.h"

/*
 * The number of routes in a table. A larger table runs the same code, and takes seconds to load on
 * every boot.
 */
#define TABLE_ROUTES 2000
/* The number of routes in a dump. It is small because the whole dump is traced. */
#define DUMPED_ROUTES 8
/* The number of addresses that are verified in each table. Only a few of them are traced. */
#define ADDRESSES 1024

/*
 * Code paths that are common in practice, but that no catalogue entry takes with its default keys.
 */
static const char *const other_paths[] = {
	"encap:tunsrc=off",
	"encap:path=local",
	"End:psp=on",
	"fib4:routes=" TEXT_OF(TABLE_ROUTES) ",path=output",
};

struct chosen {
	LIST_OF(struct spec) specs;
	struct texts names;
};

static int add_unless_there(const struct spec *spec, void *arg, struct srv6_error *err)
{
	struct chosen *chosen = arg;

	list_for_each(known, &chosen->specs)
		if (spec_equal(known, spec))
			return 0;
	*list_append(&chosen->specs) = *spec;
	texts_add(&chosen->names, "%s", spec->name);
	return 0;
}

static const char *name_of_entry(const struct catalogue *catalogue,
				 const struct catalogue_entry *entry)
{
	if (catalogue == &control_catalogue)
		return pool_printf("%s:routes=%d", entry->name,
				   entry->control.operation == CONTROL_DUMP ? DUMPED_ROUTES :
									      TABLE_ROUTES);
	/*
	 * An entry that takes a table file needs no limit, since its table is small unless a file
	 * is given.
	 */
	if (entry->keys & KEY_BIT(KEY_ROUTES) && !entry->table.takes_file)
		return pool_printf("%s:routes=%d", entry->name, TABLE_ROUTES);
	return entry->name;
}

const struct suite *review_suite_make(char *const *named, const struct suite_options *options,
				      struct srv6_error *err)
{
	struct suite_options counted = *options;
	struct texts texts = {};
	struct chosen chosen = {};

	for (; *named; named++)
		*list_append(&texts) = *named;
	for (size_t i = 0; all_catalogues(i); i++)
		for (size_t entry = 0; entry < all_catalogues(i)->count; entry++)
			*list_append(&texts) = name_of_entry(all_catalogues(i),
							     &all_catalogues(i)->entries[entry]);
	for (size_t i = 0; i < ARRAY_SIZE(other_paths); i++)
		*list_append(&texts) = other_paths[i];

	list_for_each(text, &texts)
		if (spec_expand(*text, all_catalogues, add_unless_there, &chosen, err))
			return NULL;
	*list_append(&chosen.names) = NULL;
	counted.samples = ADDRESSES;
	return suite_make((char *const *)chosen.names.items, &counted, err);
}

const char *review_job_key(const struct job *job)
{
	const struct scenario_file *file = job->scenario.file;

	return file ? pool_printf("%s %016" PRIx64, job->spec.name, file->hash) : job->spec.name;
}
