// SPDX-License-Identifier: GPL-2.0-only
/* The machine for --on host. It uses the running kernel, and its agent is a child process. */
#include <errno.h>
#include <sys/socket.h>

#include "agent/agent.h"
#include "base/process.h"
#include "lab/machine.h"

/*
 * Returns the path of the module to load, "" if the module is already loaded, or NULL on failure.
 */
static const char *find_module(struct srv6_error *err)
{
	const char *given = getenv("SRV6BENCH_MODULE");

	if (given && *given)
		return given;
	if (access("/sys/module/srv6bench", F_OK) == 0)
		return "";
	return kernel_host_module(err);
}

static int start_host(struct machine *machine, const struct machine_options *options,
		      struct srv6_error *err)
{
	const char *module;
	int ends[2];

	if (geteuid() != 0 && options->needs_no_module)
		return srv6_refused(
			err, 0,
			"--on host makes network namespaces, which needs root; a guest does not");
	if (geteuid() != 0)
		return srv6_refused(err, 0,
				    "--on host loads a module, which needs root; a guest does not");
	module = options->needs_no_module ? "" : find_module(err);
	if (!module)
		return srv6_hint(err, WORKS_WITHOUT_MODULE);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return srv6_refused(err, errno, "cannot make the agent's channel");
	machine->channel = ends[0];

	/*
	 * The agent must survive us, so that it can unload the module. So it gets no signal when we
	 * die, and setsid() shields it from the terminal's signals.
	 */
	machine->pid = process_fork(0, err);
	if (machine->pid == 0) {
		setsid();
		signal(SIGTERM, SIG_IGN);
		close(ends[0]);
		_exit(agent_serve(ends[1], module));
	}
	close(ends[1]);
	return machine->pid < 0 ? -1 : 0;
}

const struct machine_kind host_machine = {
	.name = "host",
	.in_words = "the machine's own running kernel",
	.real_time = true,
	.start = start_host,
};
