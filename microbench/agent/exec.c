// SPDX-License-Identifier: GPL-2.0-only
/* The machine's end of a command: its pipes, carried over the channel. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "agent/agent.h"
#include "base/process.h"

enum {
	INPUT,
	OUTPUT,
	ERRORS,
	CHANNEL,
	EXIT,
	NFDS
};

struct command {
	struct pollfd fds[NFDS];
	pid_t pid;
	struct message input; /* on its way into the pipe */
	size_t written;
};

__attribute__((noreturn)) static void exec_request(const struct message *request, int netns,
						   int pipes[3][2])
{
	const char *dir = request->data, *end = dir + request->len;
	const char **argv = calloc(request->len + 1, sizeof(*argv));
	size_t count = 0;

	setsid();
	for (int fd = INPUT; fd <= ERRORS; fd++)
		dup2(pipes[fd][fd != INPUT], fd);
	if (!argv || (netns >= 0 && setns(netns, CLONE_NEWNET)) || chdir(dir)) {
		dprintf(STDERR_FILENO, "srv6bench: cannot start in %s: %s\n", dir, strerror(errno));
		_exit(SRV6_REFUSED);
	}
	for (const char *word = dir + strlen(dir) + 1; word < end; word += strlen(word) + 1)
		argv[count++] = word;
	process_exec(argv);
}

static void close_fd(struct command *command, int which)
{
	if (command->fds[which].fd >= 0)
		close(command->fds[which].fd);
	command->fds[which].fd = -1;
}

static int start(struct command *command, const struct message *request, int netns,
		 struct srv6_error *err)
{
	int pipes[3][2], made = 0;

	while (made < 3 && !pipe2(pipes[made], O_CLOEXEC))
		made++;
	command->pid = made == 3 ? process_fork(SIGKILL, err) :
				   srv6_refused(err, errno, "cannot make a pipe");
	if (!command->pid)
		exec_request(request, netns, pipes);
	for (int fd = 0; fd < made; fd++) {
		close(pipes[fd][fd != INPUT]);
		command->fds[fd] = (struct pollfd){ pipes[fd][fd == INPUT],
						    fd == INPUT ? 0 : POLLIN };
		fcntl(command->fds[fd].fd, F_SETFL, O_NONBLOCK);
	}
	if (command->pid < 0)
		return -1;
	command->fds[EXIT] = (struct pollfd){ (int)syscall(SYS_pidfd_open, command->pid, 0),
					      POLLIN };
	return command->fds[EXIT].fd < 0 ? srv6_refused(err, errno, "cannot watch the command") : 0;
}

/* Sends what the pipe holds now, and no more: a daemon may keep it open for ever. */
static int pass_output(struct command *command, int which, struct srv6_error *err)
{
	const int fd = command->fds[which].fd;
	char chunk[32768];
	int left = 0;

	ioctl(fd, FIONREAD, &left);
	if (!left && (command->fds[which].revents & POLLHUP))
		close_fd(command, which);
	while (left > 0) {
		const ssize_t got = read(fd, chunk, sizeof(chunk));

		if (got <= 0)
			break;
		if (wire_send_data(command->fds[CHANNEL].fd,
				   which == OUTPUT ? WIRE_STDOUT : WIRE_STDERR, chunk, got, err))
			return -1;
		left -= (int)got;
	}
	return 0;
}

static int want_input(struct command *command, struct srv6_error *err)
{
	wire_release(&command->input);
	command->written = 0;
	command->fds[INPUT].events = 0;
	return wire_send_data(command->fds[CHANNEL].fd, WIRE_WANT_INPUT, NULL, 0, err);
}

static int pass_input(struct command *command, struct srv6_error *err)
{
	const struct message *input = &command->input;
	const ssize_t written = input->len ? write(command->fds[INPUT].fd,
						   (const char *)input->data + command->written,
						   input->len - command->written) :
					     -1;

	if (written < 0) {
		close_fd(command, INPUT);
		return 0;
	}
	command->written += written;
	return command->written == input->len ? want_input(command, err) : 0;
}

static int take_message(struct command *command, struct message *next, struct srv6_error *err)
{
	struct message message;

	if (wire_receive(command->fds[CHANNEL].fd, -1, &message, err))
		return -1;
	if (message.type != WIRE_STDIN) {
		*next = message;
		return srv6_refused(err, 0, "the command was cancelled");
	}
	wire_release(&command->input);
	command->input = message;
	command->fds[INPUT].events = POLLOUT;
	return 0;
}

static int follow(struct command *command, struct message *next, struct srv6_error *err)
{
	const struct pollfd *fds = command->fds;
	int ret = want_input(command, err);

	while (!ret && !fds[EXIT].revents) {
		if (TEMP_FAILURE_RETRY(poll(command->fds, NFDS, -1)) < 0)
			return srv6_refused(err, errno, "cannot watch the command");
		ret = pass_output(command, OUTPUT, err) ?: pass_output(command, ERRORS, err);
		if (!ret && fds[INPUT].revents)
			ret = pass_input(command, err);
		if (!ret && fds[CHANNEL].revents)
			ret = take_message(command, next, err);
	}
	return ret;
}

int agent_exec(int channel, const struct message *request, int netns, struct message *next,
	       struct srv6_error *err)
{
	struct command command = { .fds = { { -1 }, { -1 }, { -1 }, { channel, POLLIN }, { -1 } } };
	int ret = start(&command, request, netns, err) ?: follow(&command, next, err);
	int status = -1;

	if (command.pid > 0) {
		/* Before its setsid() it has no group. What it left in a scenario would keep that alive. */
		if (ret)
			kill(command.pid, SIGKILL);
		if (ret || netns >= 0)
			kill(-command.pid, SIGKILL);
		status = process_wait(command.pid);
	}
	for (int which = 0; which < NFDS; which++)
		if (which != CHANNEL)
			close_fd(&command, which);
	wire_release(&command.input);
	return ret ?: status;
}
