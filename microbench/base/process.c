// SPDX-License-Identifier: GPL-2.0-only
/*
 * Starts child processes. With PR_SET_PDEATHSIG the kernel signals a child when its parent dies, so
 * no child is left behind even if srv6bench gets SIGKILL.
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/io.h"
#include "base/process.h"

pid_t process_fork(int last_signal, struct srv6_error *err)
{
	const pid_t parent = getpid();
	pid_t pid;

	fflush(NULL);
	pid = fork();
	if (pid < 0)
		return srv6_refused(err, errno, "cannot start a process");
	if (pid)
		return pid;
	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	prctl(PR_SET_PDEATHSIG, last_signal);
	/* The parent may have died before the prctl() took effect. */
	if (getppid() != parent)
		_exit(1);
	return 0;
}

void process_exec(const char *const *argv)
{
	execvp(argv[0], (char *const *)argv);
	dprintf(STDERR_FILENO, "srv6bench: cannot run '%s': %s\n", argv[0], strerror(errno));
	_exit(127);
}

int process_wait(pid_t pid)
{
	int status;

	if (TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) < 0)
		return PROCESS_LOST;
	return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

/*
 * Starts the program with its stdout on a pipe, and stores the read end in *output. Returns the
 * child's process id, or -1.
 */
static pid_t start_piped(const char *const *argv, int input, int *output, struct srv6_error *err)
{
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC))
		return srv6_refused(err, errno, "cannot make a pipe");
	pid = process_fork(SIGTERM, err);
	if (pid == 0) {
		/*
		 * Give the child its own process group, so that a script can kill everything that
		 * it has started.
		 */
		setsid();
		if (input < 0)
			input = open("/dev/null", O_RDONLY | O_CLOEXEC);
		dup2(input, STDIN_FILENO);
		dup2(ends[1], STDOUT_FILENO);
		process_exec(argv);
	}
	close(ends[1]);
	if (pid < 0)
		close(ends[0]);
	*output = ends[0];
	return pid;
}

char *process_capture(const char *const *argv, int input, struct srv6_error *err)
{
	int fd, status;
	const pid_t pid = start_piped(argv, input, &fd, err);
	char *output;
	size_t len;

	if (pid < 0)
		return NULL;
	output = read_all(fd, &len);
	close(fd);
	status = process_wait(pid);

	if (output && len && output[len - 1] == '\n')
		output[len - 1] = '\0';
	if (output && !status)
		return output;
	if (output && *output)
		srv6_error_set(err, status == 1 ? SRV6_BAD_INPUT : SRV6_REFUSED, 0, "%s", output);
	else
		srv6_refused(err, 0, "%s failed with status %d", argv[0], status);
	if (status == SRV6_FOUND)
		err->errnum = NOT_COMPILED;
	free(output);
	return NULL;
}
