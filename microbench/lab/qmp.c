// SPDX-License-Identifier: GPL-2.0-only
/*
 * QEMU answers each QMP command with one JSON object, and may send events before the answer. It
 * accepts strings in single quotes too, so the commands here need no backslashes.
 */
#include <jansson.h>
#include <sys/socket.h>

#include <srv6/util.h>

#include "lab/qmp.h"

#define POLL_MICROSECONDS 10000

/* Sends a command. Unless `fd` is -1, that descriptor is passed along with SCM_RIGHTS. */
static bool send_command(int monitor, const char *command, int fd)
{
	union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(sizeof(fd))];
	} control = { .header = { .cmsg_len = CMSG_LEN(sizeof(fd)),
				  .cmsg_level = SOL_SOCKET,
				  .cmsg_type = SCM_RIGHTS } };
	struct iovec text = { (void *)command, strlen(command) };
	const struct msghdr message = { .msg_iov = &text,
					.msg_iovlen = 1,
					.msg_control = &control,
					.msg_controllen = fd < 0 ? 0 : sizeof(control) };

	memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
	return sendmsg(monitor, &message, MSG_NOSIGNAL) == (ssize_t)text.iov_len;
}

/*
 * Runs a command, and returns its result, or NULL if it failed. The caller must json_decref() the
 * result.
 */
static json_t *ask(int monitor, const char *command, int fd)
{
	json_t *result = NULL;
	bool is_answered = false;

	if (!send_command(monitor, command, fd))
		return NULL;
	while (!is_answered) {
		json_t *message = json_loadfd(monitor, JSON_DISABLE_EOF_CHECK, NULL);

		result = json_incref(json_object_get(message, "return"));
		is_answered = !message || result || json_object_get(message, "error");
		json_decref(message);
	}
	return result;
}

static bool execute(int monitor, const char *command, int fd)
{
	json_t *result = ask(monitor, command, fd);
	const bool has_worked = result;

	json_decref(result);
	return has_worked;
}

bool qmp_greet(int monitor)
{
	return execute(monitor, "{'execute': 'qmp_capabilities'}", -1);
}

bool qmp_start_saving(int monitor, int fd)
{
	/*
	 * Raise the bandwidth limit, since by default QEMU writes the state at only 128 MB a
	 * second.
	 */
	return execute(monitor,
		       "{'execute': 'migrate-set-parameters', 'arguments': {'max-bandwidth': 100000000000}}",
		       -1) &&
	       execute(monitor, "{'execute': 'getfd', 'arguments': {'fdname': 'state'}}", fd) &&
	       execute(monitor, "{'execute': 'migrate', 'arguments': {'uri': 'fd:state'}}", -1);
}

bool qmp_continue(int monitor)
{
	return execute(monitor, "{'execute': 'cont'}", -1);
}

bool qmp_await_resumption(int monitor)
{
	for (;;) {
		json_t *result = ask(monitor, "{'execute': 'query-status'}", -1);
		const char *status = json_string_value(json_object_get(result, "status")) ?: "";
		const bool is_loading = streq(status, "inmigrate"), runs = streq(status, "running");

		json_decref(result);
		if (!is_loading)
			return runs;
		usleep(POLL_MICROSECONDS);
	}
}
