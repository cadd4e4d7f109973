// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs a command, and relays its stdin, stdout and stderr over the channel to the lab. The agent
 * asks for each piece of input with WIRE_WANT_INPUT, so that a command which does not read its
 * input cannot block the channel.
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "agent/busy.h"
#include "agent/clock.h"
#include "agent/exec.h"
#include "base/io.h"
#include "base/process.h"

#define NPIPES 3
#define CHUNK_BYTES 32768

/*
 * Indexes into the array of polled descriptors. The three pipes come first, so that their indexes
 * equal the command's descriptor numbers.
 */
enum watched {
	WATCH_STDIN,
	WATCH_STDOUT,
	WATCH_STDERR,
	WATCH_CHANNEL,
	WATCH_EXIT, /* a pidfd, which becomes readable when the command exits */
	NWATCHED,
};

struct command {
	struct pollfd fds[NWATCHED];
	pid_t pid;
	/* The WIRE_STDIN message that is being written to the command's stdin. */
	struct message input;
	size_t input_written;
};

static int enter(const struct netns *netns)
{
	return setns(netns->fd, CLONE_NEWNET) ?: mounts_enter(&netns->mounts);
}

__attribute__((noreturn)) static void become_command(const struct message *request,
						     struct exec_place place,
						     const int child_ends[NPIPES])
{
	const char *dir = request->data, *end = dir + request->len;
	const char **argv = calloc(request->len + 1, sizeof(*argv));
	size_t count = 0;

	setsid();
	for (int fd = 0; fd < NPIPES; fd++)
		dup2(child_ends[fd], fd);
	if (place.cpu != NO_CPU)
		cpu_pin(0, place.cpu);
	if (!argv || (place.netns && enter(place.netns)) || chdir(dir)) {
		dprintf(STDERR_FILENO, "srv6bench: cannot start in %s: %s\n", dir, strerror(errno));
		_exit(SRV6_REFUSED);
	}
	for (const char *word = dir + strlen(dir) + 1; word < end; word += strlen(word) + 1)
		argv[count++] = word;
	process_exec(argv);
}

static void stop_watching(struct command *command, enum watched which)
{
	close_if_open(command->fds[which].fd);
	command->fds[which].fd = -1;
}

static int open_pipes(struct command *command, int child_ends[NPIPES], struct srv6_error *err)
{
	for (int which = 0; which < NPIPES; which++) {
		int ends[2];

		if (pipe2(ends, O_CLOEXEC))
			return srv6_refused(err, errno, "cannot make a pipe");
		if (which == WATCH_STDIN) {
			child_ends[which] = ends[0];
			command->fds[which] = (struct pollfd){ ends[1] };
		} else {
			child_ends[which] = ends[1];
			command->fds[which] = (struct pollfd){ ends[0], POLLIN };
		}
		fcntl(command->fds[which].fd, F_SETFL, O_NONBLOCK);
	}
	return 0;
}

static int start(struct command *command, const struct message *request, struct exec_place place,
		 struct srv6_error *err)
{
	int child_ends[NPIPES] = { -1, -1, -1 };
	int pidfd;

	if (!open_pipes(command, child_ends, err))
		command->pid = process_fork(SIGKILL, err);
	if (command->pid == 0)
		become_command(request, place, child_ends);
	for (int which = 0; which < NPIPES; which++)
		close_if_open(child_ends[which]);
	if (command->pid < 0)
		return -1;

	pidfd = (int)syscall(SYS_pidfd_open, command->pid, 0);
	if (pidfd < 0)
		return srv6_refused(err, errno, "cannot watch the command");
	command->fds[WATCH_EXIT] = (struct pollfd){ pidfd, POLLIN };
	return 0;
}

/*
 * Forwards what the pipe holds at the moment. It does not read to the end, because a daemon that
 * the command started may keep the pipe open for ever.
 */
static int pass_output(struct command *command, enum watched which, enum wire_type type,
		       struct srv6_error *err)
{
	const struct pollfd *pipe = &command->fds[which];
	char chunk[CHUNK_BYTES];
	int left = 0;

	ioctl(pipe->fd, FIONREAD, &left);
	if (!left && (pipe->revents & POLLHUP))
		stop_watching(command, which);
	while (left > 0) {
		const ssize_t got = read(pipe->fd, chunk, sizeof(chunk));

		if (got <= 0)
			break;
		if (wire_send_data(command->fds[WATCH_CHANNEL].fd, type, chunk, got, err))
			return -1;
		left -= (int)got;
	}
	return 0;
}

static int ask_for_input(struct command *command, struct srv6_error *err)
{
	wire_release(&command->input);
	command->input_written = 0;
	command->fds[WATCH_STDIN].events = 0;
	return wire_send_data(command->fds[WATCH_CHANNEL].fd, WIRE_WANT_INPUT, NULL, 0, err);
}

static int pass_input(struct command *command, struct srv6_error *err)
{
	const size_t left = command->input.len - command->input_written;
	const char *data = command->input.data;
	ssize_t written = -1;

	if (left)
		written = write(command->fds[WATCH_STDIN].fd, data + command->input_written, left);
	/* Either the input has ended, or the command has closed its stdin. */
	if (written < 0) {
		stop_watching(command, WATCH_STDIN);
		return 0;
	}
	command->input_written += written;
	if (command->input_written < command->input.len)
		return 0;
	return ask_for_input(command, err);
}

static int take_message(struct command *command, struct exec_interruption *interruption,
			struct srv6_error *err)
{
	struct message message;

	if (wire_receive(command->fds[WATCH_CHANNEL].fd, WIRE_FOREVER, &message, err))
		return -1;
	if (message.type != WIRE_STDIN) {
		*interruption = (struct exec_interruption){ .happened = true, message };
		return srv6_refused(err, 0, "the command was cancelled");
	}
	wire_release(&command->input);
	command->input = message;
	command->fds[WATCH_STDIN].events = POLLOUT;
	return 0;
}

static int follow(struct command *command, struct exec_interruption *interruption,
		  struct srv6_error *err)
{
	const struct pollfd *fds = command->fds;

	if (ask_for_input(command, err))
		return -1;
	while (!fds[WATCH_EXIT].revents) {
		if (TEMP_FAILURE_RETRY(poll(command->fds, NWATCHED, -1)) < 0)
			return srv6_refused(err, errno, "cannot watch the command");
		if (pass_output(command, WATCH_STDOUT, WIRE_STDOUT, err) ||
		    pass_output(command, WATCH_STDERR, WIRE_STDERR, err))
			return -1;
		if (fds[WATCH_STDIN].revents && pass_input(command, err))
			return -1;
		if (fds[WATCH_CHANNEL].revents && take_message(command, interruption, err))
			return -1;
	}
	return 0;
}

int exec_command(int channel, const struct message *request, struct exec_place place,
		 struct exec_interruption *interruption, struct command_outcome *outcome,
		 struct srv6_error *err)
{
	struct command command = { .pid = -1 };
	const bool is_timed = place.cpu != NO_CPU;
	uint64_t began;
	bool failed;

	for (int which = 0; which < NWATCHED; which++)
		command.fds[which].fd = -1;
	command.fds[WATCH_CHANNEL] = (struct pollfd){ channel, POLLIN };
	began = clock_nanoseconds();
	failed = start(&command, request, place, err) || follow(&command, interruption, err);
	outcome->nanoseconds = clock_nanoseconds() - began;
	outcome->is_emulated = is_timed && busy_is_emulated();

	if (command.pid > 0) {
		/*
		 * Kill the process directly too, because it has no process group of its own until
		 * it has called setsid().
		 */
		if (failed)
			kill(command.pid, SIGKILL);
		/*
		 * Kill the command's process group, because a process left behind in a scenario's
		 * namespace would keep the namespace alive.
		 */
		if (failed || place.netns)
			kill(-command.pid, SIGKILL);
		outcome->status = process_wait(command.pid);
	}
	for (int which = 0; which < NWATCHED; which++)
		if (which != WATCH_CHANNEL)
			stop_watching(&command, which);
	wire_release(&command.input);
	return failed ? -1 : 0;
}
