// SPDX-License-Identifier: GPL-2.0-only
/*
 * Draws a profile's calls as a flame graph, in which a box's width is its number of instructions.
 */
#include "report/profile.h"
#include "report/svg.h"

/*
 * Appends a stack for each call in the profile, with its instructions multiplied by `scale`. Two
 * profiles may cover different numbers of operations, so the caller passes the other profile's
 * number as `scale`. The widths are then in the same ratio as the means, while the counts stay
 * integers.
 */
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
		/*
		 * The stacks are sorted by name, so a number in the label keeps the two sides in
		 * order.
		 */
		add_stacks(profile, profiles->count > 1 ? pool_printf("%zu. %s", i + 1, label) : "",
			   other->operations, &all);
	}
	merged = stacks_merge(&all);
	return flame_graph_svg(&merged, title, err);
}
