// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds the `srv6bench check --replay` command for a finding. It copies every option of
 * machine_group and base_patch_group that takes a list of values. Those are the options that choose
 * kernels, so a new option of that sort needs no code here.
 */
#include "cmd/replay.h"
#include "report/wrap.h"

static void add_lists(struct texts *words, const struct option_row *rows,
		      const struct machine_choice *choice)
{
	for (const struct option_row *row = rows; row->name; row++) {
		const struct texts *values = (const void *)((const char *)choice + row->offset);

		for (size_t i = 0; option_is_list(row) && i < values->count; i++)
			texts_add(words, "--%s %s", row->name, shell_word(values->items[i]));
	}
}

void replay_add_commands(struct findings *findings, const struct machine_choice *choice,
			 const struct machine_options sides[2])
{
	for (struct finding *finding = findings->items; finding < findings->items + findings->count;
	     finding++) {
		struct texts words = {};

		if (!finding->reproducer)
			continue;
		texts_add(&words, "srv6bench check --replay %s --on %s",
			  shell_word(finding->reproducer), sides[0].kind->name);
		add_lists(&words, machine_group, choice);
		add_lists(&words, base_patch_group, choice);
		list_for_each(number, &choice->without)
			texts_add(&words, "--without %s", *number);
		if (choice->commit)
			texts_add(&words, "--commit %u", choice->commit);
		finding->replay = texts_join(&words, " ");
	}
}
