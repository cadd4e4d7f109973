// SPDX-License-Identifier: GPL-2.0-only
/* Runs a command on a machine, and relays its input and output. agent/exec.c is the other end. */
#include <errno.h>
#include <poll.h>

#include "lab/machine.h"

#define CHUNK_BYTES 32768

struct session {
	struct machine *machine;
	int input; /* the descriptor to read the command's stdin from; -1 if it gets no input */
	int output;
	bool wants_input;
	bool has_ended;
	struct command_outcome outcome;
};

static int send_request(struct machine *machine, int netns, int cpu, const char *const *argv,
			struct srv6_error *err)
{
	const struct request request = { REQUEST_EXEC, netns, { cpu, NO_CPU } };
	struct message message = { WIRE_REQUEST, &request, sizeof(request) };
	char dir[PATH_MAX], *words = NULL;
	FILE *list;
	int ret;

	if (!getcwd(dir, sizeof(dir)))
		return srv6_refused(err, errno, "cannot find the current directory");
	list = open_memstream(&words, &message.len);
	if (!list)
		return srv6_no_memory(err);
	fwrite(dir, strlen(dir) + 1, 1, list);
	for (; *argv; argv++)
		fwrite(*argv, strlen(*argv) + 1, 1, list);
	if (fclose(list)) {
		free(words);
		return srv6_no_memory(err);
	}

	message.data = words;
	ret = machine_send(machine, &message, err);
	free(words);
	return ret;
}

/*
 * Waits for input, and sends one chunk of it to the command. It returns without sending if a
 * message from the machine arrives first.
 */
static int offer_input(struct session *session, struct srv6_error *err)
{
	struct machine *machine = session->machine;
	struct pollfd ready[] = { { session->input, POLLIN }, { machine->channel, POLLIN } };
	char chunk[CHUNK_BYTES];
	struct message message = { WIRE_STDIN, .data = chunk };

	if (session->input >= 0) {
		ssize_t got;

		/* If poll() times out, the caller's next machine_receive() detects the hang. */
		poll(ready, ARRAY_SIZE(ready), machine->timeout_ms);
		if (!ready[0].revents)
			return 0;
		got = read(session->input, chunk, sizeof(chunk));
		if (got > 0)
			message.len = got;
	}
	session->wants_input = false;
	return machine_send(machine, &message, err);
}

static int write_output(int fd, const struct message *message, struct srv6_error *err)
{
	if (write_all(fd, message->data, message->len))
		return srv6_refused(err, errno, "cannot write the output");
	return 0;
}

static int handle(struct session *session, const struct message *message, struct srv6_error *err)
{
	union reply reply;

	switch (message->type) {
	case WIRE_WANT_INPUT:
		session->wants_input = true;
		return 0;
	case WIRE_STDOUT:
		return write_output(session->output, message, err);
	case WIRE_STDERR:
		return write_output(STDERR_FILENO, message, err);
	case WIRE_ERROR:
		return wire_take_error(message, err);
	case WIRE_REPLY:
		if (wire_take_body(message, &reply, sizeof(reply), err))
			return -1;
		session->has_ended = true;
		session->outcome = reply.command;
		return 0;
	default:
		return 0;
	}
}

static int run(struct machine *machine, int netns, int cpu, const char *const *argv,
	       struct command_outcome *outcome, struct srv6_error *err)
{
	struct session session = { machine, STDIN_FILENO, STDOUT_FILENO };

	/*
	 * A command in a scenario's namespace must not write to our stdout, which carries the
	 * results.
	 */
	if (netns != NO_NETNS) {
		session.input = -1;
		session.output = STDERR_FILENO;
	}
	if (send_request(machine, netns, cpu, argv, err))
		return -1;
	while (!session.has_ended) {
		struct message message;
		int ret;

		if (session.wants_input && offer_input(&session, err))
			return -1;
		if (machine_receive(machine, &message, err))
			return -1;
		ret = handle(&session, &message, err);
		wire_release(&message);
		if (ret)
			return -1;
	}
	*outcome = session.outcome;
	return outcome->status;
}

int machine_exec(struct machine *machine, int netns, const char *const *argv,
		 struct srv6_error *err)
{
	struct command_outcome unused;

	return run(machine, netns, NO_CPU, argv, &unused, err);
}

int machine_time(struct machine *machine, int netns, const char *const *argv,
		 struct command_outcome *outcome, struct srv6_error *err)
{
	return run(machine, netns, machine->cpus.timed, argv, outcome, err);
}
