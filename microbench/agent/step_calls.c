// SPDX-License-Identifier: GPL-2.0-only
/*
 * The system calls behind each step. Every socket is non-blocking. That works for netlink too,
 * because the kernel makes its replies and dumps inside our own send() and recv() calls.
 */
#include <errno.h>
#include <fcntl.h>
#include <libmnl/libmnl.h>
#include <linux/capability.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <srv6/netns.h>

#include "agent/step_calls.h"
#include "base/io.h"

#define SOCKET_FLAGS (SOCK_NONBLOCK | SOCK_CLOEXEC)
/*
 * The size of a netlink receive. The kernel makes each part of a dump no larger than this, so it
 * often has to stop in the middle of a route.
 */
#define NETLINK_BUFFER 8192

/*
 * A function that runs one kind of step. Like a system call, it returns -1 and sets errno on
 * failure.
 */
typedef ssize_t step_function(struct step_context *context, const struct packed_step *step);

static uint8_t buffer[sizeof(struct observer_command) + 2UL * OBSERVER_MAX_DATA]
	__attribute__((aligned(8)));

static const void *data_of(const struct packed_step *step)
{
	return step + 1;
}

void event_write(FILE *events, const struct event *event, const void *data)
{
	static const uint8_t padding[8];

	fwrite(event, sizeof(*event), 1, events);
	if (data)
		fwrite(data, 1, event->len, events);
	fwrite(padding, 1, event_size(event->len) - sizeof(*event) - event->len, events);
}

static void record_error(const struct step_context *context, int errnum)
{
	event_write(context->events, &(struct event){ EVENT_ERROR, .values = { errnum } }, NULL);
}

int observer_command(int observer, enum observer_operation operation, uint32_t argument)
{
	const struct observer_command command = { operation, { argument } };

	return write(observer, &command, sizeof(command)) < 0 ? -1 : 0;
}

static ssize_t call_observer(struct step_context *context, const struct packed_step *step)
{
	struct observer_command *command = (struct observer_command *)buffer;

	command->operation = step->operation == STEP_RECEIVE ? OBSERVER_RECEIVE : OBSERVER_FILTER;
	memcpy(command->arguments, step->arguments, sizeof(step->arguments));
	memcpy(command + 1, data_of(step), step->len);
	return write(context->observer, command, sizeof(*command) + step->len);
}

static ssize_t call_sysctl(struct step_context *context, const struct packed_step *step)
{
	char *value = memcpy(buffer, data_of(step), step->len + 1);
	const char *path = strsep(&value, "=");
	struct srv6_error err;

	if (srv6_sysctl_set(path, value ?: "", &err) == 0)
		return 0;
	errno = err.errnum;
	return -1;
}

/* Raises or drops CAP_NET_ADMIN in this thread's effective set. It preserves errno. */
static void set_privilege(bool is_on)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {};
	const int errnum = errno;

	syscall(SYS_capget, &header, sets);
	sets[0].effective = sets[0].permitted & ~(is_on ? 0 : CAP_TO_MASK(CAP_NET_ADMIN));
	syscall(SYS_capset, &header, sets);
	errno = errnum;
}

static ssize_t send_request(int fd, const void *request, const struct packed_step *step)
{
	ssize_t ret;

	if (step->arguments[0])
		set_privilege(false);
	ret = send(fd, request, step->len, 0);
	if (step->arguments[0])
		set_privilege(true);
	return ret;
}

static ssize_t call_netlink(struct step_context *context, const struct packed_step *step)
{
	const bool is_seg6 = step->operation == STEP_SEG6_NETLINK;
	const int fd = is_seg6 ? context->generic_netlink : context->route_netlink;
	struct nlmsghdr *message = memcpy(buffer, data_of(step), step->len);
	int len;

	if (is_seg6)
		message->nlmsg_type = context->seg6_family;
	if (send_request(fd, message, step) < 0)
		return -1;
	while ((len = (int)recv(fd, buffer, NETLINK_BUFFER, 0)) > 0)
		for (message = (struct nlmsghdr *)buffer; mnl_nlmsg_ok(message, len);
		     message = mnl_nlmsg_next(message, &len)) {
			event_write(context->events,
				    &(struct event){ EVENT_NETLINK, message->nlmsg_len }, message);
		}
	return errno == EAGAIN ? 0 : -1;
}

static int *socket_of(struct step_context *context, const struct packed_step *step)
{
	return &context->sockets[step->arguments[0] % STEP_SOCKETS];
}

static ssize_t call_close(struct step_context *context, const struct packed_step *step)
{
	close_if_open(*socket_of(context, step));
	*socket_of(context, step) = -1;
	return 0;
}

static ssize_t call_socket(struct step_context *context, const struct packed_step *step)
{
	const int *arguments = (const int *)step->arguments;

	call_close(context, step);
	*socket_of(context, step) = socket(arguments[1], arguments[2] | SOCKET_FLAGS, arguments[3]);
	return *socket_of(context, step);
}

static ssize_t call_setsockopt(struct step_context *context, const struct packed_step *step)
{
	return setsockopt(*socket_of(context, step), (int)step->arguments[1],
			  (int)step->arguments[2], data_of(step), step->len);
}

static ssize_t call_bind(struct step_context *context, const struct packed_step *step)
{
	const struct sockaddr *address = data_of(step);

	return bind(*socket_of(context, step), address, step->len);
}

static ssize_t call_connect(struct step_context *context, const struct packed_step *step)
{
	const struct sockaddr *address = data_of(step);

	return connect(*socket_of(context, step), address, step->len);
}

static ssize_t call_send(struct step_context *context, const struct packed_step *step)
{
	const uint32_t name_len = step->arguments[2] < step->len ? step->arguments[2] : step->len;
	const struct sockaddr *address = name_len ? data_of(step) : NULL;

	return sendto(*socket_of(context, step), (const char *)data_of(step) + name_len,
		      step->len - name_len, (int)step->arguments[1] | MSG_NOSIGNAL, address,
		      name_len);
}

static void print_counter(FILE *stream, const char *group, const char *name, const char *value)
{
	if (name && value && !streq(value, "0"))
		fprintf(stream, "%s%s %s\n", group, name, value);
}

/*
 * Prints the non-zero counters of an SNMP file. An IPv6 file has one line for each counter. An IPv4
 * file has, for each group of counters, a line of names and then a line of values.
 */
static void print_counters(FILE *stream, char *text)
{
	while (text) {
		char *names = strsep(&text, "\n"), *values;
		const char *group;

		if (!strchr(names, ':')) {
			values = strrchr(names, '\t');
			print_counter(stream, "", strsep(&names, " \t"),
				      values ? values + 1 : NULL);
			continue;
		}
		values = strsep(&text, "\n");
		group = strsep(&names, ":");
		strsep(&values, ":");
		while (names && values) {
			const char *name = strsep(&names, " ");

			if (*name)
				print_counter(stream, group, name, strsep(&values, " "));
			else
				strsep(&values, " ");
		}
	}
}

static ssize_t call_counters(struct step_context *context, const struct packed_step *step)
{
	char path[PATH_MAX], *text;
	FILE *stream;
	size_t len;

	text = read_file_at(
		AT_FDCWD, srv6_path(path, "/proc/thread-self/net/%s", (const char *)data_of(step)),
		&len);
	if (!text)
		return -1;
	stream = fmemopen(buffer, sizeof(buffer), "w");
	if (stream) {
		print_counters(stream, text);
		len = ftell(stream);
		fclose(stream);
		event_write(context->events, &(struct event){ EVENT_COUNTERS, len }, buffer);
	}
	free(text);
	return stream ? 0 : -1;
}

void step_call(struct step_context *context, const struct packed_step *step)
{
	static step_function *const functions[NSTEP_OPERATIONS] = {
		[STEP_SYSCTL] = call_sysctl,	     [STEP_ROUTE_NETLINK] = call_netlink,
		[STEP_SEG6_NETLINK] = call_netlink,  [STEP_RECEIVE] = call_observer,
		[STEP_FILTER] = call_observer,	     [STEP_SOCKET] = call_socket,
		[STEP_SETSOCKOPT] = call_setsockopt, [STEP_BIND] = call_bind,
		[STEP_CONNECT] = call_connect,	     [STEP_SEND] = call_send,
		[STEP_CLOSE] = call_close,	     [STEP_COUNTERS] = call_counters,
	};

	if (functions[step->operation](context, step) < 0)
		record_error(context, errno);
}

/*
 * Receives one message from a socket and records it as an event. Returns true if the socket may
 * have more messages.
 */
static bool read_one(const struct step_context *context, uint32_t number, int flags)
{
	static uint8_t payload[OBSERVER_MAX_DATA];
	struct sockaddr_storage name = {};
	uint8_t control[4096] __attribute__((aligned(8))) = {};
	struct iovec vector = { payload, sizeof(payload) };
	struct msghdr message = { &name, sizeof(name), &vector, 1, control, sizeof(control) };
	const ssize_t len = recvmsg(context->sockets[number], &message, flags);
	struct event event = { EVENT_DELIVERY };
	uint8_t *end;

	if (len < 0) {
		if (errno != EAGAIN)
			record_error(context, errno);
		return false;
	}
	end = mempcpy(buffer, control, message.msg_controllen);
	end = mempcpy(end, &name, message.msg_namelen);
	end = mempcpy(end, payload, len);
	event.len = end - buffer;
	event.values[DELIVERY_SOCKET] = number;
	event.values[DELIVERY_IS_ERROR] = flags == MSG_ERRQUEUE;
	event.values[DELIVERY_CONTROL_BYTES] = message.msg_controllen;
	event.values[DELIVERY_NAME_BYTES] = message.msg_namelen;
	event_write(context->events, &event, buffer);
	return event.len;
}

void step_read_sockets(const struct step_context *context)
{
	struct pollfd polled[STEP_SOCKETS];

	for (size_t i = 0; i < STEP_SOCKETS; i++)
		polled[i] = (struct pollfd){ context->sockets[i], POLLIN };
	if (poll(polled, STEP_SOCKETS, 0) <= 0)
		return;
	for (uint32_t i = 0; i < STEP_SOCKETS; i++) {
		while ((polled[i].revents & POLLERR) && read_one(context, i, MSG_ERRQUEUE))
			continue;
		while ((polled[i].revents & (POLLIN | POLLERR)) && read_one(context, i, 0))
			continue;
	}
}

static int open_netlink(int protocol)
{
	const int fd = socket(AF_NETLINK, SOCK_RAW | SOCKET_FLAGS, protocol), on = 1;
	/*
	 * Bind to a fixed netlink port ID. The kernel would otherwise derive the ID from the PID
	 * and put it into every reply, so replies would differ between runs.
	 */
	const struct sockaddr_nl address = { .nl_family = AF_NETLINK, .nl_pid = 1 };

	if (fd >= 0 && (setsockopt(fd, SOL_NETLINK, NETLINK_EXT_ACK, &on, sizeof(on)) ||
			setsockopt(fd, SOL_NETLINK, NETLINK_CAP_ACK, &on, sizeof(on)) ||
			bind(fd, (const struct sockaddr *)&address, sizeof(address)))) {
		close(fd);
		return -1;
	}
	return fd;
}

int step_context_open(struct step_context *context, struct srv6_error *err)
{
	for (size_t i = 0; i < STEP_SOCKETS; i++)
		context->sockets[i] = -1;
	context->route_netlink = open_netlink(NETLINK_ROUTE);
	context->generic_netlink = open_netlink(NETLINK_GENERIC);
	if (context->route_netlink < 0 || context->generic_netlink < 0)
		return srv6_refused(err, errno, "cannot open a netlink socket");
	return 0;
}

void step_context_close(struct step_context *context)
{
	for (size_t i = 0; i < STEP_SOCKETS; i++)
		close_if_open(context->sockets[i]);
	close_if_open(context->route_netlink);
	close_if_open(context->generic_netlink);
}
