// SPDX-License-Identifier: GPL-2.0-only
/* One long-lived guest behind a private socket, for one client after another. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "base/progress.h"
#include "lab/machine.h"

static struct sockaddr_un served;

static int open_socket(const char *path, struct sockaddr_un *address, struct srv6_error *err)
{
	int fd;

	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	if (!*path || strlen(path) >= sizeof(address->sun_path))
		return srv6_bad_input(err, "a socket's path takes 1 to %zu bytes",
				      sizeof(address->sun_path) - 1);
	memcpy(address->sun_path, path, strlen(path));
	fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	return fd < 0 ? srv6_refused(err, errno, "cannot make a socket") : fd;
}

int attach_start(struct machine *machine, struct machine_options *options, struct srv6_error *err)
{
	struct sockaddr_un address;

	machine->channel = open_socket(options->attach, &address, err);
	if (machine->channel < 0)
		return -1;
	if (connect(machine->channel, (const void *)&address, sizeof(address)))
		return srv6_refused(err, errno, "no 'srv6bench lab --serve' answers at %s",
				    options->attach);
	return 0;
}

/* Returns 0 when the client has gone, and -1 if the machine has. */
static int relay(struct machine *machine, int client, struct srv6_error *err)
{
	bool connected = !wire_send(client, &(struct message){ WIRE_HELLO, machine->hello }, err);
	bool busy = false;

	while (connected) {
		struct pollfd ready[] = { { machine->channel, POLLIN }, { client, POLLIN } };
		struct message message;
		int ret;

		poll(ready, ARRAY_SIZE(ready), busy ? machine->timeout_ms : -1);
		if (ready[1].revents) {
			connected = !wire_receive(client, -1, &message, err) &&
				    message.type != WIRE_EOF;
			busy |= message.type == WIRE_REQUEST || message.type == WIRE_RESET;
			ret = connected ? machine_send(machine, &message, err) : 0;
		} else {
			ret = machine_receive(machine, &message, err);
			busy &= message.type != WIRE_REPLY && message.type != WIRE_ERROR &&
				message.type != WIRE_HELLO;
			connected = ret || !wire_send(client, &message, err);
		}
		wire_release(&message);
		if (ret)
			return -1;
	}
	return machine_reset(machine, err);
}

static int serve_clients(struct machine *machine, int listener, struct srv6_error *err)
{
	int ret = 0;

	note("the guest is ready; use it with --attach %s", served.sun_path);
	while (!ret) {
		const int client = accept4(listener, NULL, NULL, SOCK_CLOEXEC);

		if (client < 0)
			return srv6_refused(err, errno, "cannot accept a client");
		ret = relay(machine, client, err);
		if (ret)
			wire_send_error(client, err);
		close(client);
	}
	return ret;
}

static void stop_serving(int number)
{
	unlink(served.sun_path);
	_exit(SRV6_DONE);
}

/* A server that was killed leaves a socket on which nobody listens. Anything else is left alone. */
static void remove_if_stale(const struct sockaddr_un *address)
{
	struct stat info;
	int probe;

	if (lstat(address->sun_path, &info) || !S_ISSOCK(info.st_mode))
		return;
	/* Without waiting, since a live server's queue may be full. */
	probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (probe < 0)
		return;
	if (connect(probe, (const void *)address, sizeof(*address)) && errno == ECONNREFUSED)
		unlink(address->sun_path);
	close(probe);
}

int machine_serve(struct machine_options *options, const char *socket_path, struct srv6_error *err)
{
	const int listener = open_socket(socket_path, &served, err);
	struct machine *machine;
	mode_t mask;
	int ret;

	if (listener < 0)
		return -1;
	remove_if_stale(&served);
	/* Whoever connects reads all that we can. */
	mask = umask(0077);
	ret = bind(listener, (const void *)&served, sizeof(served)) ?: listen(listener, 64);
	umask(mask);
	if (ret) {
		srv6_bad_file(err, errno, "cannot serve at %s", socket_path);
		close(listener);
		return -1;
	}
	signal(SIGINT, stop_serving);
	signal(SIGTERM, stop_serving);
	signal(SIGHUP, stop_serving);

	machine = machine_start(options, err);
	ret = machine ? machine_stop(machine, serve_clients(machine, listener, err), err) : -1;
	unlink(socket_path);
	close(listener);
	return ret;
}
