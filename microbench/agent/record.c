// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "agent/record.h"
#include "base/io.h"
#include "base/process.h"

/* perf starts its workload once it records, and stops when that ends: here, at the end of stdin. */
#define SCRIPT                                                                                                                                    \
	"command -v perf >/dev/null || { echo 'perf is missing; install linux-perf' >&2; exit 1; }; "                                             \
	"dir=$(mktemp -d) && trap 'rm -rf \"$dir\"' EXIT && "                                                                                     \
	"perf record -q -B -N --no-bpf-event --synth=no --all-kernel -g -F 997 -C \"$0\" -o \"$dir/data\" -- sh -c 'echo; read -r end; true' && " \
	"perf script -f -i \"$dir/data\" -F ip,sym"

static pid_t pid;
static int input = -1, output = -1, errors = -1;

/* Returns perf's exit status, with its words in err unless that is 0. */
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
	return status;
}

int record_start(int cpu, struct srv6_error *err)
{
	int to[2], from[2];
	char number[16], ready;

	snprintf(number, sizeof(number), "%d", cpu);
	errors = memfd_create("errors", MFD_CLOEXEC);
	if (errors < 0 || pipe2(to, O_CLOEXEC) || pipe2(from, O_CLOEXEC))
		return srv6_refused(err, errno, "cannot make a pipe");
	pid = process_fork(0, err);
	if (!pid) {
		setsid();
		dup2(to[0], STDIN_FILENO);
		dup2(from[1], STDOUT_FILENO);
		dup2(errors, STDERR_FILENO);
		process_exec((const char *[]){ "sh", "-c", (SCRIPT), number, NULL });
	}
	close(to[0]);
	close(from[1]);
	input = to[1];
	output = from[0];
	if (pid > 0 && TEMP_FAILURE_RETRY(read(output, &ready, 1)) == 1)
		return 0;
	close(input);
	if (pid > 0)
		finish(err);
	return -1;
}

char *record_stop(struct srv6_error *err)
{
	char *script;
	size_t len;

	close(input);
	script = read_all(output, &len);
	if (!finish(err) && script)
		return script;
	free(script);
	return NULL;
}

void record_abandon(void)
{
	struct srv6_error ignored;

	if (pid > 0)
		free(record_stop(&ignored));
}
