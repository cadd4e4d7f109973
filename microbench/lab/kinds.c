// SPDX-License-Identifier: GPL-2.0-only
/* The table of the kinds of machine. docs/architecture.md says how to add a kind. */
#include <fnmatch.h>

#include <srv6/words.h>

#include "lab/kind.h"

static const struct machine_kind *const kinds[] = {
	&host_machine, &kvm_machine, &count_machine, &uml_machine, &emulated_machine,
};

const struct machine_kind *machine_kind_find(const char *name, struct srv6_error *err)
{
	const char *names[ARRAY_SIZE(kinds)];
	int row;

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		names[i] = kinds[i]->name;
	row = srv6_choose(name, "machine", names, err);
	return row < 0 ? NULL : kinds[row];
}

const struct machine_kind *machine_kind_named(const char *name)
{
	struct srv6_error ignored;

	return machine_kind_find(name, &ignored) ?: &host_machine;
}

bool machine_kind_owns(const struct machine_kind *kind, const char *function)
{
	return kind->own_functions && fnmatch(kind->own_functions, function, 0) == 0;
}
