// SPDX-License-Identifier: GPL-2.0-only
/*
 * The machine for --on uml. User-Mode Linux runs the kernel as a process on the host's CPU, so its
 * times are real.
 */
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

/* The least memory for a guest, which is enough for the largest real routing table. */
#define LEAST_MIB 1024

/*
 * UML keeps the guest's memory in an unlinked file, which it maps and executes. The directory and
 * the size are chosen only once, because the first guest uses up some of the free space, and guests
 * that are compared must have the same size.
 */
static struct {
	char dir[PATH_MAX];
	unsigned long mib;
	pthread_mutex_t lock; /* needed because several threads may start guests */
} memory = { .lock = PTHREAD_MUTEX_INITIALIZER };

/*
 * Returns how many MiB of guest memory the directory can hold, or 0 if it is unusable. Sets *in_ram
 * if the directory is on a tmpfs.
 */
static unsigned long room_mib(const char *dir, bool *in_ram)
{
	struct statfs fs;

	if (!dir || access(dir, W_OK | X_OK) || statfs(dir, &fs) || (fs.f_flags & ST_NOEXEC))
		return 0;
	*in_ram = fs.f_type == TMPFS_MAGIC;
	/* A tmpfs without a size limit reports 0 blocks. */
	if (*in_ram && !fs.f_blocks)
		return GUEST_MIB;
	return MIN(fs.f_bavail * fs.f_bsize >> 20, GUEST_MIB);
}

/*
 * Chooses the directory for the guest's memory. UML itself would take /dev/shm without checking it,
 * and in a container that is small and mounted noexec.
 */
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

/*
 * Creates an unlinked file for a relinked kernel, and returns a read-only descriptor, or -1. The
 * file is in the same directory as the guest's memory, which is known to allow both writing and
 * executing.
 */
static int open_layout(struct srv6_error *err)
{
	char path[PATH_MAX];
	int writer, reader = -1, moved = -1;

	if (need_memory(err))
		return -1;
	srv6_path(path, "%s/srv6bench.XXXXXX", memory.dir);
	writer = mkostemp(path, O_CLOEXEC);
	/*
	 * Reopen the file read-only, since a file cannot be executed while it is open for writing.
	 */
	if (writer >= 0 && fchmod(writer, 0700) == 0)
		reader = open(path, O_RDONLY | O_CLOEXEC);
	if (reader >= 0)
		moved = fcntl(reader, F_DUPFD_CLOEXEC, GUEST_FIRST_FREE_FD);
	if (moved < 0)
		srv6_refused(err, errno, "cannot make a file in %s", memory.dir);
	if (writer >= 0)
		unlink(path);
	close_if_open(writer);
	close_if_open(reader);
	return moved;
}

static void before_exec(void)
{
	const struct rlimit none = {};

	setenv("TMPDIR", memory.dir, true);
	/*
	 * Disable core dumps, or a panic would write all the guest's memory into the user's
	 * directory.
	 */
	setrlimit(RLIMIT_CORE, &none);
	/*
	 * If ASLR is on, newer UML kernels turn it off and execute themselves again by name. A
	 * relinked kernel has no name, so we turn ASLR off first.
	 */
	personality(PER_LINUX | ADDR_NO_RANDOMIZE);
}

static int start_uml(struct machine *machine, const struct machine_options *options,
		     struct srv6_error *err)
{
	/*
	 * Each of UML's own options must be a separate argument. UML joins its arguments into the
	 * kernel's command line, but recognises its own options only at the start of an argument.
	 */
	static const char *const parameters[] = {
		"initrd=/dev/fd/" TEXT_OF(GUEST_INITRAMFS),
		"uml_dir=/dev/null", /* stops UML from creating ~/.uml */
		"con=null",
		"con0=null,fd:1",
		"ssl=null",
		"ssl0=fd:" TEXT_OF(GUEST_CHANNEL),
		"ssl1=null,fd:" TEXT_OF(GUEST_RECEIPTS),
		GUEST_PARAMETERS,
	};
	/*
	 * The guest's processes are host processes too, and UML must end them. So if srv6bench
	 * dies, UML gets SIGTERM, which it can handle, and not SIGKILL.
	 */
	struct guest_process process = { .saved_state = -1,
					 .last_signal = SIGTERM,
					 .gives_receipts = true,
					 .uses_all_cpus = options->cpus_needed > 1,
					 .before_exec = before_exec };
	int ret;

	if (need_memory(err))
		return -1;
	*list_append(&process.argv) = layout_image(options);
	/*
	 * Round down to whole GiB, so that two runs have the same boot parameters although the free
	 * space varies.
	 */
	texts_add(&process.argv, "mem=%luG", memory.mib >> 10);
	for (size_t i = 0; i < ARRAY_SIZE(parameters); i++)
		*list_append(&process.argv) = parameters[i];
	/* With several CPUs, UML can run the guest's processes only in its seccomp mode. */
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

/* A guest with one CPU needs nothing here, since its whole process was pinned when it started. */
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
