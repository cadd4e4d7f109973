// SPDX-License-Identifier: GPL-2.0-only
/*
 * Talking to a machine's agent. A guest's kernel may panic or hang at any moment, and then the error
 * must show its console, since that is all that the user has to go on.
 */
#include <errno.h>
#include <fcntl.h>

#include "lab/embedded.h"
#include "lab/machine.h"

/* Of an error's text, what is kept free for the context that callers add. */
#define ROOM_FOR_CONTEXT 1024
/* The most that is worth sending through a slow channel. */
#define SLOW_CHANNEL_BYTES (1 << 20)

/* From the first sign of trouble if there is one, since a panic's last lines say little. */
static const char *console_excerpt(const char *console, size_t len, size_t room)
{
	static const char *const signs[] = { "[ cut here ]", "BUG:", "Oops", "rcu: INFO",
					     "Kernel panic" };
	const char *start = len > room ? console + len - room : console;

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
		const char *sign = strstr(console, signs[i]);

		if (sign && sign < start)
			start = sign;
	}
	while (start > console && start[-1] != '\n')
		start--;
	return start;
}

static void append_console(const struct machine *machine, struct srv6_error *err)
{
	char *console;
	size_t len;

	lseek(machine->console, 0, SEEK_SET);
	console = read_all(machine->console, &len);
	if (!console)
		return;
	if (machine->may_run_stale_code && strstr(console, "int3: 0000"))
		srv6_hint(err,
			  "an int3 is most likely QEMU's fault and not the kernel's: try again");
	if (len)
		srv6_hint(err, "its console:\n%s",
			  console_excerpt(console, len, sizeof(err->text) - ROOM_FOR_CONTEXT));
	else
		srv6_hint(err, "its console is empty");
	free(console);
}

int machine_report_loss(struct machine *machine, bool hangs, struct srv6_error *err)
{
	machine->lost = true;
	if (hangs)
		srv6_refused(err, 0, "the guest hangs: it was silent for %d s (see --timeout)",
			     machine->timeout_ms / 1000);
	else if (machine->console < 0)
		srv6_refused(err, 0, "the agent has gone");
	else if (machine->has_answered)
		srv6_refused(err, 0, "the guest died");
	else
		srv6_refused(err, 0, "the guest did not boot");
	if (machine->console >= 0)
		append_console(machine, err);
	return -1;
}

int machine_send(struct machine *machine, const struct message *message, struct srv6_error *err)
{
	/* The socket's own timeout shows as EAGAIN. */
	if (wire_send_paced(machine->channel, &machine->pace, message, err))
		return machine_report_loss(machine, err->errnum == EAGAIN, err);
	return 0;
}

int machine_receive(struct machine *machine, struct message *message, struct srv6_error *err)
{
	if (wire_receive(machine->channel, machine->timeout_ms, message, err))
		return machine_report_loss(machine, err->errnum == ETIMEDOUT, err);
	if (message->type == WIRE_EOF)
		return machine_report_loss(machine, false, err);
	machine->has_answered = true;
	return 0;
}

int machine_await(struct machine *machine, enum wire_type type, struct message *message,
		  struct srv6_error *err)
{
	int ret = 0;

	while (!ret) {
		if (machine_receive(machine, message, err))
			return -1;
		if (message->type == type)
			return 0;
		if (message->type == WIRE_ERROR)
			ret = wire_take_error(message, err);
		wire_release(message);
	}
	return ret;
}

static int exchange(struct machine *machine, const struct request *request, const void *data,
		    size_t len, struct answer *answer, struct srv6_error *err)
{
	const struct message message = { WIRE_REQUEST, request, sizeof(*request), data, len };
	struct answer received;
	int ret;

	if (machine_send(machine, &message, err))
		return -1;
	if (machine->meanwhile.run && machine->meanwhile.run(machine->meanwhile.arg, err))
		return -1;
	if (machine_await(machine, WIRE_REPLY, &received.message, err))
		return -1;
	ret = wire_take_body(&received.message, &received.reply, sizeof(received.reply), err);
	if (ret || !answer)
		wire_release(&received.message);
	else
		*answer = received;
	return ret;
}

/* A guest sees our files, and the cache for certain, since its module lies there. */
static int exchange_by_file(struct machine *machine, struct request request, const void *data,
			    size_t len, struct answer *answer, struct srv6_error *err)
{
	char cache[PATH_MAX], path[PATH_MAX];
	int fd, ret;

	if (cache_path(cache, err))
		return -1;
	fd = mkostemp(srv6_path(path, "%s/request.XXXXXX", cache), O_CLOEXEC);
	if (fd < 0)
		return srv6_refused(err, errno, "cannot write to %s", cache);
	request.data_is_path = true;
	if (write_all(fd, data, len))
		ret = srv6_refused(err, errno, "cannot write %s", path);
	else
		ret = exchange(machine, &request, path, strlen(path), answer, err);
	unlink(path);
	close(fd);
	return ret;
}

int machine_call(struct machine *machine, const struct request *request, const void *data,
		 size_t len, struct answer *answer, struct srv6_error *err)
{
	if (machine->kind->has_slow_channel && len > SLOW_CHANNEL_BYTES)
		return exchange_by_file(machine, *request, data, len, answer, err);
	return exchange(machine, request, data, len, answer, err);
}

int machine_reset(struct machine *machine, struct srv6_error *err)
{
	const struct message reset = { WIRE_RESET };
	struct message hello;

	if (machine_send(machine, &reset, err))
		return -1;
	/* A request that was under way may fail first. */
	while (machine_await(machine, WIRE_HELLO, &hello, err))
		if (machine->lost)
			return -1;
	wire_release(&hello);
	return 0;
}
