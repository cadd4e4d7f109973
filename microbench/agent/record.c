// SPDX-License-Identifier: GPL-2.0-only
/*
 * Controls `perf record` through a dummy workload. perf starts its workload once it is recording,
 * and stops when the workload exits. Our workload prints a line, which tells us that recording has
 * begun, and exits when we close its stdin.
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "agent/record.h"
#include "base/io.h"
#include "base/process.h"

static const char script[] =
	"command -v perf >/dev/null || { echo 'perf is missing; install linux-perf' >&2; exit 1; }; "
	"dir=$(mktemp -d) && trap 'rm -rf \"$dir\"' EXIT && "
	"perf record -q -B -N --no-bpf-event --synth=no --all-kernel -g -F 997 -C \"$0\" "
	"-o \"$dir/data\" -- sh -c 'echo; read -r end; true' && "
	"perf script -f -i \"$dir/data\" -F ip,sym";

/* The PID of the running script, or 0, and our descriptors for its stdin, stdout and stderr. */
static pid_t pid;
static int input = -1, output = -1, errors = -1;

/* Waits for the script to exit. If it failed, this returns -1 with the script's stderr in `err`. */
static int finish(struct srv6_error *err)
{
	size_t len;
	char *said;
	int status;

	close(output);
	status = process_wait(pid);
	pid = 0;
	lseek(errors, 0, SEEK_SET);
	said = read_all(errors, &len);
	close(errors);
	srv6_refused(err, 0, "cannot record: %.2000s", said ?: "");
	free(said);
	return status ? -1 : 0;
}

static int start_script(int cpu, struct srv6_error *err)
{
	char number[16];
	const char *const argv[] = { "sh", "-c", script, number, NULL };
	int to[2], from[2];

	snprintf(number, sizeof(number), "%d", cpu);
	errors = memfd_create("errors", MFD_CLOEXEC);
	if (errors < 0 || pipe2(to, O_CLOEXEC) || pipe2(from, O_CLOEXEC))
		return srv6_refused(err, errno, "cannot make a pipe");
	pid = process_fork(0, err);
	if (pid == 0) {
		setsid();
		dup2(to[0], STDIN_FILENO);
		dup2(from[1], STDOUT_FILENO);
		dup2(errors, STDERR_FILENO);
		process_exec(argv);
	}
	close(to[0]);
	close(from[1]);
	input = to[1];
	output = from[0];
	return pid < 0 ? -1 : 0;
}

int record_start(int cpu, struct srv6_error *err)
{
	char newline;

	if (start_script(cpu, err))
		return -1;
	if (TEMP_FAILURE_RETRY(read(output, &newline, 1)) == 1)
		return 0;
	close(input);
	finish(err);
	return -1;
}

char *record_stop(struct srv6_error *err)
{
	char *stacks;
	size_t len;

	close(input);
	stacks = read_all(output, &len);
	if (finish(err)) {
		free(stacks);
		return NULL;
	}
	return stacks;
}

void record_abandon(void)
{
	struct srv6_error ignored;

	if (pid > 0)
		free(record_stop(&ignored));
}
