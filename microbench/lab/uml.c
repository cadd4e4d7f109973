// SPDX-License-Identifier: GPL-2.0-only
/* A guest of User-Mode Linux: the kernel is a process here, so its time is real. */
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <pthread.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>

#include "base/progress.h"
#include "lab/cache.h"
#include "lab/debugger.h"
#include "lab/guest.h"
#include "lab/initramfs.h"
#include "lab/layout.h"

/* Enough for the largest real routing table. */
#define LEAST_MIB 1024

/*
 * UML keeps its memory in a file without a name, which it maps and executes. The place is chosen
 * once: the first guest takes some of the room, and guests that are compared must be alike.
 */
static struct {
	char dir[PATH_MAX];
	unsigned long mib;
	pthread_mutex_t lock; /* since several threads may start guests */
} memory = { .lock = PTHREAD_MUTEX_INITIALIZER };

/* How much memory a guest could keep in the directory, and whether that is RAM. */
static unsigned long room_mib(const char *dir, bool *in_ram)
{
	struct statfs fs;

	if (!dir || access(dir, W_OK | X_OK) || statfs(dir, &fs) || (fs.f_flags & ST_NOEXEC))
		return 0;
	*in_ram = fs.f_type == TMPFS_MAGIC;
	/* A tmpfs with no limit reports no blocks. */
	if (*in_ram && !fs.f_blocks)
		return GUEST_MIB;
	return MIN(fs.f_bavail * fs.f_bsize >> 20, GUEST_MIB);
}

/* UML itself would take /dev/shm unseen, which in a container is small and noexec. */
static int choose_memory(struct srv6_error *err)
{
	char cache[PATH_MAX] = "";
	const char *const dirs[] = { getenv("TMPDIR"), "/dev/shm", "/tmp", "/var/tmp", cache };

	cache_path(cache, err);
	for (size_t i = 0; i < ARRAY_SIZE(dirs); i++) {
		bool in_ram = false;

		memory.mib = room_mib(dirs[i], &in_ram);
		if (memory.mib < LEAST_MIB)
			continue;
		srv6_path(memory.dir, "%s", dirs[i]);
		if (!in_ram)
			note("warning: UML's memory is on disk, in %s, and writing it out can disturb the timing; set TMPDIR to a tmpfs with %d MiB free that is not noexec",
			     memory.dir, GUEST_MIB);
		return 0;
	}
	return srv6_refused(
		err, 0,
		"UML's memory needs a directory with %d MiB free that is not mounted noexec; set TMPDIR to one",
		LEAST_MIB);
}

static int need_memory(struct srv6_error *err)
{
	int ret;

	pthread_mutex_lock(&memory.lock);
	ret = *memory.dir ? 0 : choose_memory(err);
	pthread_mutex_unlock(&memory.lock);
	return ret;
}

/* It lies beside the memory, since that directory is known to allow both writing and executing. */
static int open_layout(struct srv6_error *err)
{
	char path[PATH_MAX];
	int writer, reader = -1;

	if (need_memory(err))
		return -1;
	srv6_path(path, "%s/srv6bench.XXXXXX", memory.dir);
	writer = mkostemp(path, O_CLOEXEC);
	/* A file cannot be executed while it is open for writing. */
	if (writer >= 0 && fchmod(writer, 0700) == 0)
		reader = open(path, O_RDONLY | O_CLOEXEC);
	if (reader < 0)
		srv6_refused(err, errno, "cannot make a file in %s", memory.dir);
	if (writer >= 0)
		unlink(path);
	close_if_open(writer);
	return reader;
}

static void before_exec(void)
{
	const struct rlimit none = {};

	setenv("TMPDIR", memory.dir, true);
	/* A panic would dump all its memory into the user's directory. */
	setrlimit(RLIMIT_CORE, &none);
	/* If ASLR is on, a newer UML turns it off and executes itself by name. A layout has no name. */
	personality(PER_LINUX | ADDR_NO_RANDOMIZE);
}

static int start_uml(struct machine *machine, const struct machine_options *options,
		     struct srv6_error *err)
{
	/* UML joins its arguments into the command line, and looks for its own only at their starts. */
	static const char *const parameters[] = {
		"initrd=/dev/fd/" TEXT_OF(GUEST_INITRAMFS),
		"uml_dir=/dev/null", /* so that it leaves no ~/.uml */
		"con=null",
		"con0=null,fd:1",
		"ssl=null",
		"ssl0=fd:" TEXT_OF(GUEST_CHANNEL),
		"ssl1=null,fd:" TEXT_OF(GUEST_RECEIPTS),
		GUEST_PARAMETERS,
	};
	/* The guest's processes are the host's too, so UML must live to end them. */
	struct guest_process process = { .saved_state = -1,
					 .last_signal = SIGTERM,
					 .gives_receipts = true,
					 .uses_all_cpus = options->cpus_needed > 1,
					 .before_exec = before_exec };
	int ret;

	if (need_memory(err))
		return -1;
	*list_append(&process.argv) = layout_image(options);
	/* Whole GiB, so that two runs have the same boot parameters though the free room moves. */
	texts_add(&process.argv, "mem=%luG", memory.mib >> 10);
	for (size_t i = 0; i < ARRAY_SIZE(parameters); i++)
		*list_append(&process.argv) = parameters[i];
	/* With several CPUs, UML can run its processes only under seccomp. */
	if (options->cpus_needed > 1) {
		texts_add(&process.argv, "ncpus=%u", options->cpus_needed);
		*list_append(&process.argv) = "seccomp=on";
	}
	if (*options->append)
		*list_append(&process.argv) = options->append;
	process.initramfs = initramfs_create(options->kernel, err);
	if (process.initramfs < 0)
		return -1;
	ret = guest_start(machine, options, &process, err);
	close(process.initramfs);
	return ret;
}

/* With one CPU, the whole process has been pinned since its start. */
static int pin_uml(const struct machine *machine, struct srv6_error *err)
{
	return machine->cpus.second == NO_CPU ? 0 : guest_pin_threads(machine, err);
}

const struct machine_kind uml_machine = {
	.name = "uml",
	.in_words = "User-Mode Linux, where the kernel is a process",
	.unit = &unit_cycles,
	.real_time = true,
	.hides_mitigations = "UML has none of its own, and runs under the host's",
	.is_guest = true,
	.arch = "um",
	.max_cpus = 1,
	.builds_for_smp = true,
	.kills_processes =
		"UML ends a process that has touched about 256 MB, as 'bridge -batch' has after 60000 lines; 'split -l 10000 --filter=COMMAND' runs a command on one part at a time",
	.has_slow_channel = true,
	.debugger = &ptrace_debugger,
	.own_functions = "*_signals*",
	.own_functions_in_words = "UML's own code, which masks signals in place of interrupts",
	.open_layout = open_layout,
	.start = start_uml,
	.pin = pin_uml,
	.stop = guest_stop,
};
