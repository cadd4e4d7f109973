// SPDX-License-Identifier: GPL-2.0-only
/*
 * The server of `srv6bench lab --serve`. It relays messages between a client and the guest's agent
 * without interpreting their contents. It sends each client the greeting that the agent would send,
 * and resets the agent when the client disconnects.
 */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "base/progress.h"
#include "lab/machine.h"
#include "lab/serve.h"

#define MAX_WAITING_CLIENTS 64

/*
 * The address of the listening socket. It is global so that the signal handler can unlink the
 * socket.
 */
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
	if (fd < 0)
		return srv6_refused(err, errno, "cannot make a socket");
	return fd;
}

int serve_connect(const char *socket_path, struct srv6_error *err)
{
	struct sockaddr_un address;
	const int fd = open_socket(socket_path, &address, err);

	if (fd < 0)
		return -1;
	if (connect(fd, (const void *)&address, sizeof(address))) {
		srv6_refused(err, errno, "no 'srv6bench lab --serve' answers at %s", socket_path);
		close(fd);
		return -1;
	}
	return fd;
}

struct relay {
	struct machine *machine;
	int client;
	bool connected;
	/* A reply from the agent is due, so a long silence means that the guest hangs. */
	bool answer_owed;
};

/*
 * Relays one message from the client to the agent. This function and pass_to_client() fail only if
 * the machine fails. A problem with the client just ends the connection.
 */
static int pass_to_agent(struct relay *relay, struct srv6_error *err)
{
	struct message message;
	int ret;

	if (wire_receive(relay->client, WIRE_FOREVER, &message, err) || message.type == WIRE_EOF) {
		relay->connected = false;
		return 0;
	}
	if (message.type == WIRE_REQUEST || message.type == WIRE_RESET)
		relay->answer_owed = true;
	ret = machine_send(relay->machine, &message, err);
	wire_release(&message);
	return ret;
}

static int pass_to_client(struct relay *relay, struct srv6_error *err)
{
	struct message message;

	if (machine_receive(relay->machine, &message, err))
		return -1;
	if (message.type == WIRE_REPLY || message.type == WIRE_ERROR || message.type == WIRE_HELLO)
		relay->answer_owed = false;
	relay->connected = wire_send(relay->client, &message, err) == 0;
	wire_release(&message);
	return 0;
}

/*
 * Serves one client. Returns 0 when the client disconnects, or -1 if the machine has died or hangs.
 */
static int serve_client(struct machine *machine, int client, struct srv6_error *err)
{
	const struct message hello = { WIRE_HELLO, &machine->description,
				       sizeof(machine->description) };
	struct relay relay = { machine, client };

	relay.connected = wire_send(client, &hello, err) == 0;
	while (relay.connected) {
		struct pollfd ready[] = { { client, POLLIN }, { machine->channel, POLLIN } };
		int ret;

		poll(ready, ARRAY_SIZE(ready), relay.answer_owed ? machine->timeout_ms : -1);
		if (ready[0].revents)
			ret = pass_to_agent(&relay, err);
		else
			ret = pass_to_client(&relay, err);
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
		ret = serve_client(machine, client, err);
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

/*
 * Removes a socket that nobody listens on, which a killed server leaves behind. Any other file at
 * that path is left alone.
 */
static void remove_if_stale(const struct sockaddr_un *address)
{
	struct stat info;
	int probe;

	if (lstat(address->sun_path, &info) || !S_ISSOCK(info.st_mode))
		return;
	/* The probe does not block, since a running server's listen queue may be full. */
	probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (probe < 0)
		return;
	if (connect(probe, (const void *)address, sizeof(*address)) && errno == ECONNREFUSED)
		unlink(address->sun_path);
	close(probe);
}

static int listen_privately(int listener, struct srv6_error *err)
{
	/* Only our user may connect, since a client can read all our files through the guest. */
	const mode_t mask = umask(0077);
	const int ret = bind(listener, (const void *)&served, sizeof(served));

	umask(mask);
	if (ret || listen(listener, MAX_WAITING_CLIENTS))
		return srv6_bad_file(err, errno, "cannot serve at %s", served.sun_path);
	return 0;
}

static int boot_and_serve(struct machine_options *options, int listener, struct srv6_error *err)
{
	struct machine *machine = machine_start(options, err);
	int ret;

	if (!machine)
		return -1;
	ret = serve_clients(machine, listener, err);
	return machine_stop(machine, ret, err);
}

int serve_machine(struct machine_options *options, const char *socket_path, struct srv6_error *err)
{
	const int listener = open_socket(socket_path, &served, err);
	int ret;

	if (listener < 0)
		return -1;
	remove_if_stale(&served);
	ret = listen_privately(listener, err);
	if (!ret) {
		signal(SIGINT, stop_serving);
		signal(SIGTERM, stop_serving);
		signal(SIGHUP, stop_serving);
		ret = boot_and_serve(options, listener, err);
		unlink(socket_path);
	}
	close(listener);
	return ret;
}
