// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints each function's share of a perf profile. The figure is labelled "share" for a single
 * profile, and "after" when there is an earlier profile to compare with.
 */
#include <sys/param.h>

#include "report/shares.h"

#define FUNCTIONS_SHOWN 25

struct listing {
	uint64_t samples;
	struct shares shares;
};

static const struct field alone_fields[] = {
	{ "function", &field_text, offsetof(struct share, function) },
	{ "share", &field_real, offsetof(struct share, after) },
	{},
};

static const struct field compared_fields[] = {
	{ "function", &field_text, offsetof(struct share, function) },
	{ "before", &field_real, offsetof(struct share, before) },
	{ "after", &field_real, offsetof(struct share, after) },
	{},
};

int print_shares_json(const struct stacks *before, const struct stacks *after,
		      struct srv6_error *err)
{
	const struct listing listing = { stacks_total(after), stacks_shares(before, after) };
	const struct field *share_fields = before->count ? compared_fields : alone_fields;
	const struct field fields[] = {
		{ "samples", &field_count, offsetof(struct listing, samples) },
		{ "functions", &field_list, offsetof(struct listing, shares),
		  LIST_OF_STRUCTS(struct share, share_fields) },
		{},
	};

	return fields_print(fields, &listing, err);
}

void print_shares(const struct stacks *before, const struct stacks *after)
{
	struct shares shares = stacks_shares(before, after);

	shares.count = MIN(shares.count, FUNCTIONS_SHOWN);
	if (before->count) {
		puts(" before   after  change  function");
		list_for_each(share, &shares)
			printf("%6.1f%% %6.1f%% %+7.1f  %s\n", share->before, share->after,
			       share->after - share->before, share->function);
	} else {
		puts("  share  function, with all that it calls");
		list_for_each(share, &shares)
			printf("%6.1f%%  %s\n", share->after, share->function);
	}
}
