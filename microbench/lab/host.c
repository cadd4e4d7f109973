// SPDX-License-Identifier: GPL-2.0-only
/* The running kernel as a machine: the agent is a child process. */
#include <errno.h>
#include <sys/socket.h>

#include "agent/agent.h"
#include "base/process.h"
#include "lab/kernel.h"
#include "lab/machine.h"

int host_start(struct machine *machine, struct machine_options *options, struct srv6_error *err)
{
	const char *given = getenv("SRV6BENCH_MODULE");
	char module[PATH_MAX];
	int ends[2];

	if (geteuid())
		return srv6_refused(err, 0,
				    "--on host loads a module, which needs root; a guest does not");
	if (given && *given)
		srv6_path(module, "%s", given);
	else if (!access("/sys/module/srv6bench", F_OK))
		module[0] = '\0';
	else if (kernel_host_module(module, err))
		return -1;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return srv6_refused(err, errno, "cannot make the agent's channel");
	machine->channel = ends[0];

	/* No signal at our death, and none from the terminal: it must live to clean up after us. */
	machine->pid = process_fork(0, err);
	if (!machine->pid) {
		setsid();
		signal(SIGTERM, SIG_IGN);
		close(ends[0]);
		_exit(agent_serve(ends[1], module));
	}
	close(ends[1]);
	return machine->pid < 0 ? -1 : 0;
}
