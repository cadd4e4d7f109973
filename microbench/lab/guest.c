// SPDX-License-Identifier: GPL-2.0-only
/* Starts a guest. It has no file with a name, and dies with srv6bench, so nothing can be left. */
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "base/process.h"
#include "base/progress.h"
#include "lab/guest.h"
#include "lab/layout.h"

#define DEFAULT_TIMEOUT_SECONDS 120

/* The guest's own descriptors, in the order of the numbers that they get there. */
enum guest_fd {
	FD_INITRAMFS,
	FD_CHANNEL,
	FD_RECEIPTS,
	FD_DEBUG_LINE,
	FD_MONITOR,
	FD_SAVED_STATE,
	NFDS,
};

static void place_descriptors(int console, int fds[NFDS])
{
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(console, STDOUT_FILENO);
	dup2(console, STDERR_FILENO);
	/* By way of higher numbers, in case one is already in another's place. */
	for (int i = 0; i < NFDS; i++)
		fds[i] = fcntl(fds[i], F_DUPFD_CLOEXEC, GUEST_INITRAMFS + NFDS);
	for (int i = 0; i < NFDS; i++)
		dup2(fds[i], GUEST_INITRAMFS + i);
}

/* Before it boots, so that its memory is near those CPUs. */
static void confine(const struct cpu_pair *real, bool to_both)
{
	cpu_set_t cpus;

	if (real->timed == NO_CPU)
		return;
	CPU_ZERO(&cpus);
	CPU_SET(real->timed, &cpus);
	if (to_both && real->second != NO_CPU)
		CPU_SET(real->second, &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
}

static int open_line(int *our_end, int *guest_end, int timeout_ms, struct srv6_error *err)
{
	const struct timeval timeout = { .tv_sec = timeout_ms / 1000 };
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return srv6_refused(err, errno, "cannot make the guest's channels");
	setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof(timeout));
	setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout));
	*our_end = ends[0];
	*guest_end = ends[1];
	return 0;
}

static int open_descriptors(struct machine *machine, const struct guest_process *process,
			    int fds[NFDS], struct srv6_error *err)
{
	if (open_line(&machine->channel, &fds[FD_CHANNEL], machine->timeout_ms, err))
		return -1;
	if (process->gives_receipts &&
	    open_line(&machine->pace.receipts, &fds[FD_RECEIPTS], machine->timeout_ms, err))
		return -1;
	if (process->has_control_lines &&
	    (open_line(&machine->debug_line, &fds[FD_DEBUG_LINE], machine->timeout_ms, err) ||
	     open_line(&machine->monitor, &fds[FD_MONITOR], machine->timeout_ms, err)))
		return -1;
	machine->console = memfd_create("console", MFD_CLOEXEC);
	if (machine->console < 0 || fcntl(machine->console, F_SETFL, O_APPEND))
		return srv6_refused(err, errno, "cannot make the guest's console");
	return 0;
}

static int spawn(struct machine *machine, const struct guest_process *process, int fds[NFDS],
		 struct srv6_error *err)
{
	struct texts argv = {};

	list_for_each(word, &process->argv)
		*list_append(&argv) = *word;
	*list_append(&argv) = NULL;
	machine->pid = process_fork(process->last_signal, err);
	if (machine->pid != 0)
		return machine->pid < 0 ? -1 : 0;

	setsid();
	place_descriptors(machine->console, fds);
	confine(&machine->real_cpus, process->uses_both_cpus);
	if (process->before_exec)
		process->before_exec();
	process_exec(argv.items);
}

int guest_start(struct machine *machine, const struct machine_options *options,
		const struct guest_process *process, struct srv6_error *err)
{
	int fds[NFDS] = { process->initramfs, -1, -1, -1, -1, process->saved_state };
	int ret;

	machine->timeout_ms = (int)(options->timeout ?: DEFAULT_TIMEOUT_SECONDS) * 1000;
	machine->code = (struct running_code){ options->kernel, layout_image(options) };
	progress("booting %s", options->kernel->release);
	ret = open_descriptors(machine, process, fds, err);
	if (!ret)
		ret = spawn(machine, process, fds, err);
	for (int i = FD_CHANNEL; i <= FD_MONITOR; i++)
		close_if_open(fds[i]);
	return ret;
}

void guest_stop(const struct machine *machine)
{
	kill(-machine->pid, SIGKILL);
}
