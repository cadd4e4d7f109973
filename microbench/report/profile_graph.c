// SPDX-License-Identifier: GPL-2.0-only
/* A profile's calls as a flame graph, in which each box is as wide as its instructions. */
#include "report/profile.h"
#include "report/svg.h"

/* Each profile's counts are scaled by the other's operations, so that means stay whole numbers. */
static void add_stacks(const struct profile *profile, const char *label, uint64_t scale,
		       struct stacks *stacks)
{
	const char **callers = pool_alloc(profile->calls.count + 1, sizeof(*callers));

	callers[0] = label;
	list_for_each(call, &profile->calls) {
		const char *stack = pool_join(callers[call->depth], ";", call->function);

		callers[call->depth + 1] = stack;
		*list_append(stacks) = (struct stack){ stack, call->self * scale };
	}
}

const char *profiles_svg(const struct profiles *profiles, struct srv6_error *err)
{
	const char *title = "";
	struct stacks all = {}, merged;

	for (size_t i = 0; i < profiles->count; i++) {
		const struct profile whole = profile_whole(&profiles->items[i]), *profile = &whole;
		const struct profile *other = &profiles->items[profiles->count - 1 - i];
		const char *label = profile_label(profiles, i);

		title = pool_join(title, "; ",
				  pool_printf("%s: %s instructions", label,
					      count_text(profile->counts.instructions)));
		/* The number keeps the sides in their order. */
		add_stacks(profile, profiles->count > 1 ? pool_printf("%zu. %s", i + 1, label) : "",
			   other->operations, &all);
	}
	merged = stacks_merge(&all);
	return flame_graph_svg(&merged, title, err);
}
