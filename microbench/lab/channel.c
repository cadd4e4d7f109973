// SPDX-License-Identifier: GPL-2.0-only
/*
 * Talking to a machine's agent. A guest's kernel may panic or hang at any moment, and then the error
 * must show its console, since that is all that the user has to go on.
 */
#include <errno.h>
#include <fcntl.h>

#include "lab/console.h"
#include "lab/embedded.h"
#include "lab/machine.h"

/* The most that is worth sending through a slow channel. */
#define SLOW_CHANNEL_BYTES (1 << 20)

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
		console_explain_loss(machine, err);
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
