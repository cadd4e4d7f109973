// SPDX-License-Identifier: GPL-2.0-only
/* A guest of User-Mode Linux: the kernel is a process here, so its time is real. */
#include <linux/magic.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>

#include "base/process.h"
#include "base/progress.h"
#include "lab/embedded.h"
#include "lab/guest.h"

/* Enough for the largest real routing table. */
#define LEAST_MIB 1024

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
static int choose_memory(struct uml_memory *memory, struct srv6_error *err)
{
	char cache[PATH_MAX] = "";
	const char *const dirs[] = { getenv("TMPDIR"), "/dev/shm", "/tmp", "/var/tmp", cache };

	cache_path(cache, err);
	for (size_t i = 0; i < ARRAY_SIZE(dirs); i++) {
		bool in_ram = false;

		memory->mib = room_mib(dirs[i], &in_ram);
		if (memory->mib < LEAST_MIB)
			continue;
		srv6_path(memory->dir, "%s", dirs[i]);
		if (!in_ram)
			note("warning: UML's memory is on disk, in %s, and writing it out can disturb the timing; set TMPDIR to a tmpfs with %d MiB free that is not noexec",
			     memory->dir, GUEST_MIB);
		return 0;
	}
	return srv6_refused(
		err, 0,
		"UML's memory needs a directory with %d MiB free that is not mounted noexec; set TMPDIR to one",
		LEAST_MIB);
}

/* Once for all guests: the first takes some of the room, and those that are compared must be alike. */
int uml_find_memory(struct uml_memory *memory, struct srv6_error *err)
{
	static struct uml_memory chosen;

	if (!*chosen.dir && choose_memory(&chosen, err))
		return -1;
	*memory = chosen;
	return 0;
}

void uml_exec(const struct machine_options *options, const struct uml_memory *memory)
{
	char mem[32];
	/* UML joins its arguments into the command line, and looks for its own only at their starts. */
	const char *const argv[] = {
		options->kernel->image,
		mem,
		"initrd=/dev/fd/" TEXT_OF(GUEST_INITRAMFS),
		"uml_dir=/dev/null", /* so that it leaves no ~/.uml */
		"con=null",
		"con0=null,fd:1",
		"ssl=null",
		"ssl0=fd:" TEXT_OF(GUEST_CHANNEL),
		"ssl1=null,fd:" TEXT_OF(GUEST_RECEIPTS),
		GUEST_PARAMETERS,
		*options->append ? options->append : NULL,
		NULL,
	};

	/* Whole GiB, so that two runs have the same boot parameters though the free room moves. */
	snprintf(mem, sizeof(mem), "mem=%luG", memory->mib >> 10);
	setenv("TMPDIR", memory->dir, true);
	/* A panic would dump all its memory into the user's directory. */
	setrlimit(RLIMIT_CORE, &(struct rlimit){});
	process_exec(argv);
}
