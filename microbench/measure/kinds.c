// SPDX-License-Identifier: GPL-2.0-only
/* The table of the kinds of measurement. docs/architecture.md says how to add one. */
#include "measure/kind.h"

extern const struct measure_kind lookup_kind, packet_kind, outcome_kind, throughput_kind, file_kind,
	control_kind, command_kind;

static const struct measure_kind *const kinds[] = {
	&lookup_kind, &packet_kind,  &outcome_kind, &throughput_kind,
	&file_kind,   &control_kind, &command_kind,
};

const struct catalogue *all_catalogues(size_t index)
{
	size_t seen = 0;

	for (size_t row = 0; row < ARRAY_SIZE(kinds); row++) {
		if (!kinds[row]->catalogue)
			continue;
		if (seen == index)
			return kinds[row]->catalogue;
		seen++;
	}
	return NULL;
}

const struct result_kind *all_result_kinds(size_t index)
{
	return index < ARRAY_SIZE(kinds) ? &kinds[index]->result : NULL;
}

const struct measure_kind *measure_kind_of(const struct catalogue *catalogue)
{
	for (size_t row = 0; row < ARRAY_SIZE(kinds); row++)
		if (kinds[row]->catalogue == catalogue)
			return kinds[row];
	abort(); /* unreachable: every catalogue comes from all_catalogues() */
}
