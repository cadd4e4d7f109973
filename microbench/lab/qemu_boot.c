// SPDX-License-Identifier: GPL-2.0-only
/*
 * A boot on an emulated CPU takes ten seconds and is the same each time, so we save the booted
 * guest and resume it in later commands. The guest must be saved before it mounts the host's files,
 * because QEMU cannot save that mount and the files may change. So the guest's init script stops
 * before the mount, and waits for a line from us. Meanwhile we save the guest in the cache, under a
 * hash of all the inputs of its boot.
 *
 * This is only an optimisation. If saving fails, or a saved guest does not resume, the guest is
 * booted normally.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/socket.h>
#include <time.h>

#include "base/progress.h"
#include "lab/console.h"
#include "lab/embedded.h"
#include "lab/qemu_boot.h"
#include "lab/qmp.h"
#include "table/random.h"

/*
 * Returns true if a saved guest may be used. A resumed guest has the same hash seeds and addresses
 * every time, so it cannot serve as one of several independent runs.
 */
static bool may_resume(const struct machine_options *options)
{
	return options->kind->is_emulated && !options->is_one_of_several;
}

/*
 * Returns a text that identifies this boot: a hash of the initramfs, and QEMU's arguments.
 * saved-guest.sh combines it with the versions of QEMU and of the kernel's image.
 */
static const char *describe_boot(const struct guest_process *process)
{
	size_t len = 0;
	uint64_t hash;
	char *files;

	lseek(process->initramfs, 0, SEEK_SET);
	files = read_all(process->initramfs, &len);
	if (!files)
		return NULL;
	hash = hash_bytes(files, len);
	free(files);
	return pool_printf("%016" PRIx64 " %s", hash, texts_join(&process->argv, "\n"));
}

static const char *run_script(const char *verb, const struct machine_options *options,
			      const char *boot, int input)
{
	const char *const args[] = { verb, options->kernel->image, boot, NULL };
	struct srv6_error ignored;

	return embedded_run("saved-guest.sh", args, input, &ignored);
}

static bool resume(struct machine *machine, const struct machine_options *options,
		   const struct guest_process *process, const char *boot)
{
	struct guest_process resumed = *process;
	struct srv6_error ignored;
	bool runs;

	resumed.saved_state = open(run_script("find", options, boot, -1) ?: "",
				   O_RDONLY | O_CLOEXEC);
	if (resumed.saved_state < 0)
		return false;
	resumed.argv = (struct texts){};
	list_for_each(word, &process->argv)
		*list_append(&resumed.argv) = *word;
	/*
	 * Load the state with QEMU's "exec:" transport. Newer versions of QEMU do not want a
	 * regular file with "fd:", and older versions lack "file:".
	 */
	*list_append(&resumed.argv) = "-incoming";
	*list_append(&resumed.argv) = "exec:cat /proc/$PPID/fd/" TEXT_OF(GUEST_SAVED_STATE);
	runs = guest_start(machine, options, &resumed, &ignored) == 0 &&
	       qmp_greet(machine->monitor) && qmp_await_resumption(machine->monitor);
	close(resumed.saved_state);
	if (!runs)
		machine_disconnect(machine);
	return runs;
}

/*
 * Saves the guest in the cache. QEMU writes the state into a pipe that saved-guest.sh reads, so the
 * end of file tells the script that the state is complete.
 */
static void save(const struct machine *machine, const struct machine_options *options,
		 const char *boot)
{
	bool has_started;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return;
	progress("saving the guest for the next command");
	has_started = qmp_greet(machine->monitor) && qmp_start_saving(machine->monitor, ends[1]);
	close(ends[1]);
	if (has_started)
		run_script("keep", options, boot, ends[0]);
	close(ends[0]);
	if (has_started)
		qmp_continue(machine->monitor);
}

static int await_init(struct machine *machine, struct srv6_error *err)
{
	char newline;
	const ssize_t got = TEMP_FAILURE_RETRY(recv(machine->channel, &newline, 1, 0));

	return got == 1 ? 0 : machine_report_loss(machine, got < 0 && errno == EAGAIN, err);
}

int qemu_boot(struct machine *machine, const struct machine_options *options,
	      const struct guest_process *process, struct srv6_error *err)
{
	const char *boot = may_resume(options) ? describe_boot(process) : NULL;

	if (!boot || !resume(machine, options, process, boot)) {
		if (guest_start(machine, options, process, err) || await_init(machine, err))
			return -1;
		/*
		 * Do not save a guest whose boot has warned, since a command that resumed it would
		 * not see the warning.
		 */
		if (boot && !console_has_warning(machine))
			save(machine, options, boot);
	}
	/*
	 * Close the monitor, or QEMU would send two events to it for each single step of a trace.
	 */
	close(machine->monitor);
	machine->monitor = -1;
	if (dprintf(machine->channel, "%lld\n", (long long)time(NULL)) < 0)
		return machine_report_loss(machine, false, err);
	return 0;
}
