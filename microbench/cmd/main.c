// SPDX-License-Identifier: GPL-2.0-only
/* srv6bench: runs a subcommand, and turns its error into a message and an exit status. */
#include <errno.h>
#include <signal.h>

#include "base/progress.h"
#include "cmd/command.h"

int main(int argc, char **argv)
{
	struct srv6_error err;
	bool output_failed;
	int status;

	srv6_reserve_std_fds();
	/*
	 * If a guest dies, we must report an error with its console output, and not die of SIGPIPE.
	 */
	signal(SIGPIPE, SIG_IGN);
	/*
	 * If we inherited an ignored SIGCHLD, the kernel would discard the exit status of every
	 * child.
	 */
	signal(SIGCHLD, SIG_DFL);
	status = commands_run(argv + 1, &err);
	output_failed = fflush(stdout) || ferror(stdout);
	if (output_failed && status >= 0)
		status = srv6_refused(&err, errno, "cannot write the output");
	pool_release();

	if (status >= 0)
		return status;
	note("%s", err.text);
	return (int)err.status;
}
