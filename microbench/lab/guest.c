// SPDX-License-Identifier: GPL-2.0-only
/* Starts a guest. It has no file with a name, and dies with srv6bench, so nothing can be left. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "base/process.h"
#include "base/progress.h"
#include "lab/guest.h"
#include "lab/initramfs.h"
#include "lab/kvm.h"

#define DEFAULT_TIMEOUT 120 /* seconds */
#define NFDS (GUEST_RECEIPTS - GUEST_INITRAMFS + 1)

static void enter_child(int console, int fds[NFDS])
{
	setsid();
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(console, STDOUT_FILENO);
	dup2(console, STDERR_FILENO);
	/* By way of higher numbers, in case one is already in another's place. */
	for (int i = 0; i < NFDS; i++)
		fds[i] = fcntl(fds[i], F_DUPFD_CLOEXEC, GUEST_INITRAMFS + NFDS);
	for (int i = 0; i < NFDS; i++)
		dup2(fds[i], GUEST_INITRAMFS + i);
}

/* QEMU boots on both CPUs, so that its memory is near them. qemu_pin() then parts its threads. */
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

/* Returns the guest's end, or -1. */
static int open_line(int *ours, unsigned int timeout)
{
	const struct timeval patience = { .tv_sec = timeout };
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return -1;
	setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	*ours = ends[0];
	return ends[1];
}

static int launch(struct machine *machine, const struct machine_options *options, int initramfs,
		  const struct uml_memory *memory, struct srv6_error *err)
{
	const bool uml = !options->kind->qemu;
	const unsigned int timeout = options->timeout ?: DEFAULT_TIMEOUT;
	const int channel = open_line(&machine->channel, timeout);
	const int receipts = uml ? open_line(&machine->pace.receipts, timeout) : -1;

	machine->timeout_ms = (int)timeout * 1000;
	machine->console = memfd_create("console", MFD_CLOEXEC);
	progress("booting %s", options->kernel->release);
	if (channel < 0 || (uml && receipts < 0) || machine->console < 0 ||
	    fcntl(machine->console, F_SETFL, O_APPEND))
		machine->pid = srv6_refused(err, errno, "cannot make the guest's channels");
	else /* UML's processes are the host's too, and it must live to end them. */
		machine->pid = process_fork(uml ? SIGTERM : SIGKILL, err);
	if (!machine->pid) {
		enter_child(machine->console, (int[NFDS]){ initramfs, channel, receipts });
		confine(&machine->real_cpus, !uml);
		if (uml)
			uml_exec(options, memory);
		qemu_exec(options);
	}
	if (channel >= 0)
		close(channel);
	if (receipts >= 0)
		close(receipts);
	return machine->pid < 0 ? -1 : 0;
}

int guest_start(struct machine *machine, struct machine_options *options, struct srv6_error *err)
{
	struct uml_memory memory;
	int initramfs, ret;

	if (options->kind->qemu && options->kind->real_time && kvm_probe(err))
		return srv6_hint(err, "--on count and --on uml work anywhere");
	if (machine_prepare(options, err))
		return -1;
	if (!options->kind->qemu && uml_find_memory(&memory, err))
		return -1;
	initramfs = initramfs_create(options->kernel, err);
	if (initramfs < 0)
		return -1;
	ret = launch(machine, options, initramfs, &memory, err);
	close(initramfs);
	return ret;
}
