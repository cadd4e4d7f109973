// SPDX-License-Identifier: GPL-2.0-only
/*
 * Starts a guest's process, and pins its threads. The guest uses no named files and dies with
 * srv6bench, so it leaves nothing behind.
 */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/socket.h>

#include "base/process.h"
#include "base/progress.h"
#include "lab/guest.h"
#include "lab/layout.h"

#define DEFAULT_TIMEOUT_SECONDS 120

/*
 * The file descriptors that the guest inherits, in the order of their numbers from GUEST_INITRAMFS
 * up.
 */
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
	/*
	 * Copy them to higher numbers first, in case one already has the number that another needs.
	 */
	for (int i = 0; i < NFDS; i++)
		fds[i] = fcntl(fds[i], F_DUPFD_CLOEXEC, GUEST_FIRST_FREE_FD);
	for (int i = 0; i < NFDS; i++)
		dup2(fds[i], GUEST_INITRAMFS + i);
}

/*
 * Restricts this process to the host CPUs that the guest will use. This happens before the boot, so
 * that the guest's memory is allocated near those CPUs.
 */
static void confine(const struct cpu_pair *real, bool to_all)
{
	cpu_set_t cpus;

	if (real->timed == NO_CPU)
		return;
	CPU_ZERO(&cpus);
	CPU_SET(real->timed, &cpus);
	for (unsigned int i = 0; to_all && i + 1 < cpus_count(real); i++)
		CPU_SET(cpus_other(real, i), &cpus);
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
	confine(&machine->real_cpus, process->uses_all_cpus);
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

struct guest_thread {
	pid_t id;
	char name[32];
};

struct guest_threads {
	struct guest_thread *items;
	size_t count;
};

static struct guest_threads list_threads(const struct machine *machine)
{
	struct guest_threads threads = {};
	char path[PATH_MAX];
	glob_t tasks;

	if (glob(srv6_path(path, "/proc/%d/task/*", machine->pid), 0, NULL, &tasks))
		return threads;
	for (size_t i = 0; i < tasks.gl_pathc; i++) {
		struct guest_thread *thread = list_append(&threads);

		thread->id = (pid_t)strtol(basename(tasks.gl_pathv[i]), NULL, 10);
		srv6_read_line(srv6_path(path, "%s/comm", tasks.gl_pathv[i]), thread->name,
			       sizeof(thread->name));
	}
	globfree(&tasks);
	return threads;
}

/*
 * The thread is found by its name. QEMU names a vCPU's thread like "CPU 1/KVM", and names a thread
 * that runs all vCPUs "ALL CPUs/TCG". scripts/lab/uml-ipi.c names UML's threads in the same way.
 */
pid_t guest_thread_of(const struct machine *machine, int vcpu)
{
	const struct guest_threads threads = list_threads(machine);

	list_for_each(thread, &threads)
		if (strstr(thread->name, pool_printf("CPU %d/", vcpu)) ||
		    strstr(thread->name, "ALL CPUs/"))
			return thread->id;
	return 0;
}

static int pin_vcpu(const struct machine *machine, int vcpu, int real, struct srv6_error *err)
{
	const pid_t thread = guest_thread_of(machine, vcpu);

	if (!thread || cpu_pin(thread, real))
		return srv6_refused(err, 0, "cannot pin the guest's thread for vCPU %d to CPU %d",
				    vcpu, real);
	return 0;
}

int guest_pin_threads(const struct machine *machine, struct srv6_error *err)
{
	const struct cpu_pair *real = &machine->real_cpus, *own = &machine->cpus;
	const struct guest_threads threads = list_threads(machine);

	/* Failures are ignored here, since a thread may be a worker that has just exited. */
	list_for_each(thread, &threads)
		cpu_pin(thread->id, real->second != NO_CPU ? real->second : real->timed);
	for (unsigned int i = 1; i <= MIN(own->nmore, real->nmore); i++)
		if (pin_vcpu(machine, cpus_other(own, i), cpus_other(real, i), err))
			return -1;
	return pin_vcpu(machine, own->timed, real->timed, err);
}

void guest_stop(const struct machine *machine)
{
	kill(-machine->pid, SIGKILL);
}
