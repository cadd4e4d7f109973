// SPDX-License-Identifier: GPL-2.0-only
/* Every kind of stored result, through each way of printing and drawing it, and folded stacks. */
#include "analysis/stacks.h"
#include "cmd/command.h"
#include "fuzz.h"

static int run(const struct command *command, struct options options, char *first, char *second)
{
	struct srv6_error err = {};
	int ret;

	options.operands = (char *[]){ first, second, NULL };
	ret = command->run(&options, &err);
	require(ret >= 0 || *err.text);
	return ret;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct options export = { .csv = true, .svg = "/dev/null" },
			     commit = { .compare.format = COMPARE_COMMIT };
	char *path = fuzz_file(data, size);
	struct srv6_error err;
	json_t *stacks;

	if (!run(&show_command, (struct options){}, path, NULL)) {
		run(&show_command, export, path, NULL);
		run(&show_command, export, path, path);
		run(&compare_command, commit, path, NULL);
		run(&compare_command, commit, path, path);
		run(&compare_command, (struct options){}, path, path);
	}
	stacks = stacks_load(path, &err);
	if (stacks) {
		flame_draw(stacks, "title", "/dev/null", &err);
		json_decref(stacks_shares(stacks));
	}
	json_decref(stacks);
	return 0;
}
