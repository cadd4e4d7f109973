// SPDX-License-Identifier: GPL-2.0-only
/*
 * The unit of evidence is a run, which is one boot. The samples and rounds of a boot share its layout
 * of memory, and so agree far better than boots do. An interval from them would be far too narrow.
 */
#include "analysis/change.h"

static struct numbers logarithms(const struct numbers *values)
{
	struct numbers logs = {};

	list_for_each(value, values)
		*list_append(&logs) = log(*value);
	return logs;
}

/* Each run's change, from its pairs of rounds. Empty if the rounds do not pair up. */
static struct numbers paired_changes(const struct metric *before, const struct metric *after)
{
	struct numbers changes = {};

	if (before->rounds.count != after->rounds.count)
		return changes;
	for (size_t run = 0; run < before->rounds.count; run++) {
		const struct numbers first = logarithms(&before->rounds.items[run]);
		const struct numbers second = logarithms(&after->rounds.items[run]);
		double differences[RESULT_MAX_SERIES];

		if (first.count != second.count)
			return (struct numbers){};
		for (size_t round = 0; round < first.count; round++)
			differences[round] = second.items[round] - first.items[round];
		*list_append(&changes) = interquartile_mean(differences, first.count);
	}
	return changes;
}

static bool runs_agree(const struct metric *metric)
{
	list_for_each(value, &metric->runs)
		if (*value != metric->value)
			return false;
	return true;
}

struct log_change estimate_change(const struct metric *before, const struct metric *after,
				  const struct unit *unit, bool paired)
{
	const struct estimate of_values = { log(after->value / before->value) };
	const struct numbers first = logarithms(&before->runs);
	const struct numbers second = logarithms(&after->runs);
	struct numbers changes = {};

	if (unit->is_exact && runs_agree(before) && runs_agree(after))
		return (struct log_change){ METHOD_EXACT, of_values };

	if (paired)
		changes = paired_changes(before, after);
	if (changes.count > 1)
		return (struct log_change){ METHOD_PAIRED,
					    estimate_mean(changes.items, changes.count) };

	if (first.count > 1 && second.count > 1)
		return (struct log_change){ METHOD_UNPAIRED,
					    estimate_difference(first.items, first.count,
								second.items, second.count) };
	return (struct log_change){ unit->is_exact ? METHOD_EXACT : METHOD_NONE, of_values };
}
