// SPDX-License-Identifier: GPL-2.0-only
/* The caller's end of a command that runs on a machine. */
#include <errno.h>
#include <poll.h>

#include "base/io.h"
#include "lab/machine.h"

static int send_request(struct machine *machine, int scenario, const char *const *argv,
			struct srv6_error *err)
{
	struct message request = { WIRE_REQUEST };
	char dir[PATH_MAX], *words = NULL;
	FILE *list;
	int ret;

	if (!getcwd(dir, sizeof(dir)))
		return srv6_refused(err, errno, "cannot find the current directory");
	/* Strings that end with NULs, not JSON: they need not be UTF-8. */
	list = open_memstream(&words, &request.len);
	if (!list)
		return srv6_no_memory(err);
	fwrite(dir, strlen(dir) + 1, 1, list);
	for (; *argv; argv++)
		fwrite(*argv, strlen(*argv) + 1, 1, list);
	fclose(list);

	request.data = words;
	request.body = json_pack("{ss si}", "op", "exec", "id", scenario);
	ret = words && request.body ? machine_send(machine, &request, err) : srv6_no_memory(err);
	wire_release(&request);
	return ret;
}

/* Sends one piece of input, unless the machine has something to say first. Returns 1 if it did. */
static int offer_input(struct machine *machine, int input, struct srv6_error *err)
{
	struct pollfd ready[] = { { machine->channel, POLLIN }, { input, POLLIN } };
	char chunk[32768];
	ssize_t got = 0;

	if (input >= 0) {
		/* After a silence of timeout_ms, machine_receive() finds the hang. */
		poll(ready, ARRAY_SIZE(ready), machine->timeout_ms);
		if (!ready[1].revents)
			return 0;
		got = read(input, chunk, sizeof(chunk));
	}
	return machine_send(machine, &(struct message){ WIRE_STDIN, NULL, chunk, got > 0 ? got : 0 }, err) ?:
		       1;
}

int machine_exec(struct machine *machine, int scenario, const char *const *argv,
		 struct srv6_error *err)
{
	const int input = scenario < 0 ? STDIN_FILENO : -1,
		  output = scenario < 0 ? STDOUT_FILENO : STDERR_FILENO;
	int ret = send_request(machine, scenario, argv, err);
	bool wants_input = false, ended = false;

	while (!ret && !ended) {
		const int offered = wants_input ? offer_input(machine, input, err) : 0;
		struct message message;

		if (offered < 0 || machine_receive(machine, &message, err))
			return -1;
		wants_input = (wants_input && !offered) || message.type == WIRE_WANT_INPUT;
		ended = message.type == WIRE_REPLY;
		if (ended)
			ret = (int)json_integer_value(json_object_get(message.body, "status"));
		else if (message.type == WIRE_ERROR)
			ret = wire_take_error(&message, err);
		else if ((message.type == WIRE_STDOUT &&
			  write_all(output, message.data, message.len)) ||
			 (message.type == WIRE_STDERR &&
			  write_all(STDERR_FILENO, message.data, message.len)))
			ret = srv6_refused(err, errno, "cannot write the output");
		wire_release(&message);
	}
	return ret;
}
