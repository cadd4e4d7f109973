// SPDX-License-Identifier: GPL-2.0-only
/* Maintains a plan's lists of waiting changes and of errors, and its maps of blocked operations. */
#include <stdio.h>
#include <stdlib.h>

#include "plan/plan.h"

int problems_add(UT_array *problems, uint32_t line, enum srv6_status status, const char *object,
		 const char *reason, struct srv6_error *err)
{
	const struct problem problem = { line, status, object ? strdup(object) : NULL,
					 strdup(reason) };

	if (problem.reason && (problem.object || !object) && !srv6_push(problems, problem, err))
		return 0;
	free(problem.object);
	free(problem.reason);
	return srv6_no_memory(err);
}

int problems_add_wait(UT_array *waits, const struct entry *change, uint32_t line,
		      const char *reason, struct srv6_error *err)
{
	char label[SRV6_LABEL_TEXT], object[2 * SRV6_LABEL_TEXT];
	const char *action = entry_object(change)->is_setting ? "the reset of " : "the removal of ";

	snprintf(object, sizeof(object), "%s%s", line ? "" : action, entry_label(change, label));
	return problems_add(waits, line, SRV6_FOUND, object, reason, err);
}

void problems_truncate(UT_array *problems, size_t count)
{
	struct problem *all = srv6_items(problems);

	for (size_t i = count; i < utarray_len(problems); i++) {
		free(all[i].object);
		free(all[i].reason);
	}
	srv6_array_truncate(problems, count);
}

void problems_free(UT_array *problems)
{
	problems_truncate(problems, 0);
	srv6_array_free(problems);
}

struct block *blocks_add(struct srv6_keymap *blocks, const struct srv6_key *key, const char *reason,
			 struct srv6_error *err)
{
	struct block *block = srv6_keymap_add(blocks, key, sizeof(*block), err);

	if (!block)
		return NULL;
	block->reason = block->reason ?: strdup(reason);
	if (block->reason)
		return block;
	srv6_no_memory(err);
	return NULL;
}

void blocks_free(struct srv6_keymap *blocks)
{
	srv6_for_each_keyed(struct block, block, blocks)
		free(block->reason);
	srv6_keymap_free(blocks);
}
