// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fuzzes the readers of srv6bench's result files, of every kind, and then each command that prints
 * or draws them. The input is also read as the folded stacks of a flame graph.
 */
#include "cmd/command.h"
#include "fuzz.h"
#include "report/svg.h"

#define RUN(...) run((char *[]){ __VA_ARGS__, NULL })

static int run(char **argv)
{
	struct srv6_error err = {};
	const int status = commands_run(argv, &err);

	require(status >= 0 || *err.text);
	pool_release();
	return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *path = fuzz_file(data, size);
	struct srv6_error err;
	struct stacks stacks;

	if (RUN("show", path) == SRV6_DONE) {
		RUN("show", path, "--json");
		RUN("show", path, "--csv", "--svg", "/dev/null");
		RUN("show", path, path, "--csv", "--svg", "/dev/null");
		RUN("compare", path, "--format", "commit");
		RUN("compare", path, path, "--format", "commit");
		RUN("compare", path, path);
		RUN("explain", path, "--tree", "--callgrind", "/dev/null");
		RUN("explain", path, path, "--lines", "--svg", "/dev/null");
	}
	if (stacks_load(path, &stacks, &err) == 0) {
		require(draw_flame_graph(&stacks, "title", "/dev/null", &err) == 0);
		require(stacks_shares(&stacks, &stacks).count > 0);
	}
	pool_release();
	return 0;
}
