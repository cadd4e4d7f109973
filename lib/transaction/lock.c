// SPDX-License-Identifier: GPL-2.0-only
/*
 * One transaction at a time in a network namespace. The lock is an abstract socket, since those
 * belong to the namespace, need no file, and go with their process however it ends. Whoever finds
 * its name taken connects, and is woken when the holder closes it.
 *
 * A watch must not wait while a batch loads a full table, and to a batch it is only one more daemon.
 * So configurations have a second lock, which a watch takes alone. A third name only says that a
 * watch runs.
 */
#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "transaction.h"

#define STOP_MILLISECONDS 200
#define RETRY_MICROSECONDS 10000
/* A holder listens just after it has bound, so one that does not for this long is none of ours. */
#define MAX_RETRIES 300

static const struct sockaddr_un addresses[NLOCKS] = {
	[LOCK_CONFIGURATION] = { AF_UNIX, "\0srv6ctl/configuration" },
	[LOCK_TRANSACTION] = { AF_UNIX, "\0srv6ctl/transaction" },
};

static const struct sockaddr_un watch_address = { AF_UNIX, "\0srv6ctl/watch" };

enum holder {
	HOLDER_GONE,
	HOLDER_THERE,
	HOLDER_SILENT,
	HOLDER_UNTRUSTED, /* any user can take the name, and must not hold up the router by that */
};

static enum holder find_holder(int fd, const struct sockaddr_un *address, pid_t *pid)
{
	struct ucred holder;
	socklen_t len = sizeof(holder);

	if (connect(fd, (const struct sockaddr *)address, sizeof(*address)))
		return HOLDER_SILENT;
	if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &holder, &len))
		return HOLDER_SILENT;
	*pid = holder.pid;
	return holder.uid != 0 && holder.uid != geteuid() ? HOLDER_UNTRUSTED : HOLDER_THERE;
}

static enum holder wait_for_holder(int fd, const struct sockaddr_un *address,
				   const struct srv6_transaction *transaction)
{
	struct pollfd closed = { fd, POLLIN };
	pid_t pid = 0;
	const enum holder holder = find_holder(fd, address, &pid);

	if (holder != HOLDER_THERE)
		return holder;
	if (transaction->options.note)
		transaction->options.note("waiting for the transaction of process %d", pid);
	while (poll(&closed, 1, STOP_MILLISECONDS) <= 0 && !transaction_must_stop(transaction))
		continue;
	return HOLDER_GONE;
}

static int open_socket(void)
{
	return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

static bool find_watch(pid_t *pid)
{
	const int fd = open_socket();
	const bool is_there = fd >= 0 && find_holder(fd, &watch_address, pid) == HOLDER_THERE;

	if (fd >= 0)
		close(fd);
	return is_there;
}

int watch_announce(int *announcement, struct srv6_error *err)
{
	const int fd = open_socket();
	pid_t pid;

	*announcement = -1;
	if (fd < 0)
		return srv6_refused(err, errno, "cannot make a socket");
	if (!bind(fd, (const struct sockaddr *)&watch_address, sizeof(watch_address)) &&
	    !listen(fd, SOMAXCONN)) {
		*announcement = fd;
		return 0;
	}
	close(fd);
	if (find_watch(&pid))
		return srv6_refused(
			err, 0,
			"process %d already watches this namespace; give one watch all the files",
			pid);
	return 0;
}

int transaction_take_lock(struct srv6_transaction *transaction, enum lock lock,
			  struct srv6_error *err)
{
	const struct sockaddr_un *address = &addresses[lock];
	srv6_notifier *note = transaction->options.note;

	for (int retries = 0; retries < MAX_RETRIES;) {
		const int fd = open_socket();
		enum holder holder;

		if (fd < 0)
			return srv6_refused(err, errno, "cannot take the namespace's lock");
		if (!bind(fd, (const struct sockaddr *)address, sizeof(*address))) {
			listen(fd, SOMAXCONN);
			transaction->locks[lock] = fd;
			return 0;
		}
		holder = wait_for_holder(fd, address, transaction);
		close(fd);
		if (transaction_must_stop(transaction))
			return srv6_refused(err, 0, "interrupted; nothing was changed");
		if (holder == HOLDER_UNTRUSTED)
			break;
		if (holder == HOLDER_SILENT) {
			retries++;
			usleep(RETRY_MICROSECONDS);
		}
	}
	if (note)
		note("the socket @%s is held by another user or program; going on without that lock",
		     address->sun_path + 1);
	return 0;
}

int srv6_transaction_lock(struct srv6_transaction *transaction, bool is_configuration,
			  struct srv6_error *err)
{
	pid_t watch;

	if (is_configuration && transaction->options.note && find_watch(&watch))
		transaction->options.note(
			"process %d watches this namespace, and will undo whatever its own files lack",
			watch);
	if (is_configuration && transaction_take_lock(transaction, LOCK_CONFIGURATION, err))
		return -1;
	return transaction_take_lock(transaction, LOCK_TRANSACTION, err);
}

void transaction_unlock(struct srv6_transaction *transaction)
{
	for (enum lock lock = 0; lock < NLOCKS; lock++) {
		if (transaction->locks[lock] >= 0)
			close(transaction->locks[lock]);
		transaction->locks[lock] = -1;
	}
}
