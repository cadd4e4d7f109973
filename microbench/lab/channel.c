// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sends requests to a machine's agent, and receives its replies. A guest's kernel may panic or hang
 * at any moment. The error must then show the guest's console, since the user has no other
 * evidence.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>

#include "lab/console.h"
#include "lab/cache.h"
#include "lab/machine.h"

/* On a slow channel, request data that is larger than this is passed in a file instead. */
#define SLOW_CHANNEL_BYTES (32 << 10)
/*
 * A guest reads a request's file immediately, so a file of this age was left behind by a killed
 * run.
 */
#define ABANDONED_SECONDS 3600
#define REQUEST_PREFIX "request."

int machine_report_trouble(struct machine *machine, const char *reason, struct srv6_error *err)
{
	machine->lost = true;
	srv6_refused(err, 0, "%s", reason);
	if (machine->console >= 0)
		console_explain_loss(machine, err);
	return -1;
}

int machine_report_loss(struct machine *machine, bool hangs, struct srv6_error *err)
{
	const char *reason = machine->has_answered ? "the guest died" : "the guest did not boot";

	if (hangs)
		reason = pool_printf("the guest hangs: it was silent for %d s (see --timeout)",
				     machine->timeout_ms / 1000);
	else if (machine->console < 0)
		reason = "the agent has gone";
	machine_report_trouble(machine, reason, err);
	err->errnum = hangs ? ETIMEDOUT : 0;
	return -1;
}

int machine_send(struct machine *machine, const struct message *message, struct srv6_error *err)
{
	/*
	 * A send that reaches the socket's timeout fails with EAGAIN, which means that the guest
	 * hangs.
	 */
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

void machine_remove_request_file(struct machine *machine)
{
	if (*machine->request_file)
		unlink(machine->request_file);
	*machine->request_file = '\0';
}

static void remove_abandoned_requests(const char *cache)
{
	DIR *dir = opendir(cache);
	const struct dirent *entry;
	struct stat status;

	if (!dir)
		return;
	while ((entry = readdir(dir)))
		if (starts_with(entry->d_name, REQUEST_PREFIX) &&
		    !fstatat(dirfd(dir), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) &&
		    status.st_mtime < time(NULL) - ABANDONED_SECONDS)
			unlinkat(dirfd(dir), entry->d_name, 0);
	closedir(dir);
}

/*
 * Writes a request's data to a temporary file in the cache, and returns true on success. The guest
 * mounts the host's files, and can certainly read the cache, since it loads its module from there.
 */
static bool write_request_file(struct machine *machine, const void *data, size_t len)
{
	struct srv6_error ignored;
	char cache[PATH_MAX];
	bool is_written;
	int fd;

	if (cache_path(cache, &ignored))
		return false;
	remove_abandoned_requests(cache);
	srv6_path(machine->request_file, "%s/" REQUEST_PREFIX "XXXXXX", cache);
	fd = mkostemp(machine->request_file, O_CLOEXEC);
	if (fd < 0)
		*machine->request_file = '\0';
	is_written = fd >= 0 && write_all(fd, data, len) == 0;
	close_if_open(fd);
	return is_written;
}

int machine_post(struct machine *machine, const struct request *request, const void *data,
		 size_t len, struct srv6_error *err)
{
	struct request sent = *request;
	struct message message = { WIRE_REQUEST, &sent, sizeof(sent), data, len };

	machine_remove_request_file(machine);
	if (machine->kind->has_slow_channel && len > SLOW_CHANNEL_BYTES &&
	    write_request_file(machine, data, len)) {
		sent.data_is_path = true;
		message.data = machine->request_file;
		message.len = strlen(machine->request_file);
	}
	return machine_send(machine, &message, err);
}

int machine_call(struct machine *machine, const struct request *request, const void *data,
		 size_t len, struct answer *answer, struct srv6_error *err)
{
	struct answer received;
	int ret = machine_post(machine, request, data, len, err);

	if (!ret && machine->meanwhile.run)
		ret = machine->meanwhile.run(machine->meanwhile.arg, err);
	if (!ret)
		ret = machine_await(machine, WIRE_REPLY, &received.message, err);
	machine_remove_request_file(machine);
	if (ret)
		return -1;
	ret = wire_take_body(&received.message, &received.reply, sizeof(received.reply), err);
	if (ret || !answer)
		wire_release(&received.message);
	else
		*answer = received;
	return ret;
}

int machine_reset(struct machine *machine, struct srv6_error *err)
{
	const struct message reset = { WIRE_RESET };
	struct message hello;

	if (machine_send(machine, &reset, err))
		return -1;
	/* A request that was still running may send an error first, so errors are skipped here. */
	while (machine_await(machine, WIRE_HELLO, &hello, err))
		if (machine->lost)
			return -1;
	wire_release(&hello);
	return 0;
}
