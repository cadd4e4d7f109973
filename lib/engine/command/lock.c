// SPDX-License-Identifier: GPL-2.0-only
/*
 * Implements the locks of <srv6/lock.h>. Each lock consists of one byte of the file
 * /run/srv6ctl/.locks and an abstract Unix socket; the header explains why. A process that waits
 * for a lock connects to the socket, and wakes when the holder closes it. If another user has taken
 * the abstract name, the holder listens on a spare socket under /run instead.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <srv6/lock.h>
#include <srv6/netns.h>
#include <sys/un.h>

#define STOP_MILLISECONDS 200
#define RETRY_MICROSECONDS 10000
/*
 * How many times to retry while the socket's name is bound but no trusted process answers. srv6ctl
 * listens just after it binds, so after this many retries the name must belong to some other
 * program.
 */
#define MAX_RETRIES 300
/*
 * The number of retries if we already hold the file lock. It is lower, because another srv6ctl can
 * then have the socket's name only if it sees a different /run, which is rare.
 */
#define RETRIES_WITH_FILE 2

static const char *const lock_names[SRV6_NLOCKS] = {
	[SRV6_LOCK_CONFIGURATION] = "configuration",
	[SRV6_LOCK_TRANSACTION] = "transaction",
	[SRV6_LOCK_WATCH] = "watch",
	[SRV6_LOCK_CONFIRM] = "confirm",
};

static struct sockaddr_un abstract_address(enum srv6_lock_name name)
{
	struct sockaddr_un address = { AF_UNIX };

	snprintf(address.sun_path + 1, sizeof(address.sun_path) - 1, "srv6ctl/%s",
		 lock_names[name]);
	return address;
}

static struct sockaddr_un spare_address(enum srv6_lock_name name)
{
	struct sockaddr_un address = { AF_UNIX };

	snprintf(address.sun_path, sizeof(address.sun_path), SRV6_RUN_DIR "/%s-%" PRIu64,
		 lock_names[name], srv6_netns_inode());
	return address;
}

/*
 * Returns a socket that is connected to the address if `connects` is set, and otherwise bound to
 * it. Returns -1 on failure.
 */
static int open_at(struct sockaddr_un address, bool connects)
{
	const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	const struct sockaddr *general = (const void *)&address;

	if (fd < 0)
		return -1;
	if (!(connects ? connect(fd, general, sizeof(address)) :
			 bind(fd, general, sizeof(address))))
		return fd;
	close(fd);
	return -1;
}

bool srv6_peer_is_trusted(int socket, pid_t *peer)
{
	struct ucred credentials;
	socklen_t len = sizeof(credentials);

	if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &credentials, &len) ||
	    (credentials.uid != 0 && credentials.uid != geteuid()))
		return false;
	if (peer)
		*peer = credentials.pid;
	return true;
}

int srv6_lock_connect(enum srv6_lock_name name, pid_t *holder)
{
	const struct sockaddr_un addresses[] = { abstract_address(name), spare_address(name) };

	for (size_t i = 0; i < ARRAY_SIZE(addresses); i++) {
		const int fd = open_at(addresses[i], true);

		if (fd >= 0 && srv6_peer_is_trusted(fd, holder))
			return fd;
		if (fd >= 0)
			close(fd);
	}
	return -1;
}

/*
 * Tries to lock this lock's byte of the lock file. Returns false if another process holds it. If we
 * may not use the file, it returns true with `*fd` set to -1.
 */
static bool try_file(enum srv6_lock_name name, int *fd)
{
	const struct flock byte = {
		.l_type = F_WRLCK,
		.l_start = (off_t)(srv6_netns_inode() * SRV6_NLOCKS + name),
		.l_len = 1,
	};

	srv6_run_dir_make();
	*fd = open(SRV6_RUN_DIR "/.locks", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	if (*fd < 0 || fcntl(*fd, F_OFD_SETLK, &byte) == 0)
		return true;
	if (errno == EAGAIN || errno == EACCES)
		return false;
	close(*fd);
	*fd = -1;
	return true;
}

static bool has_trusted_holder(enum srv6_lock_name name, pid_t *holder)
{
	const int fd = srv6_lock_connect(name, holder);

	if (fd >= 0)
		close(fd);
	return fd >= 0;
}

/*
 * Tries to bind the lock's socket. Returns false if a trusted process holds it. Otherwise returns
 * true, with `lock->socket` set to -1 if no socket could be bound.
 */
static bool try_socket(enum srv6_lock_name name, struct srv6_lock *lock, pid_t *holder)
{
	const struct sockaddr_un spare = spare_address(name);

	for (int retries = 0; retries < MAX_RETRIES; retries++) {
		lock->socket = open_at(abstract_address(name), false);
		if (lock->socket >= 0)
			return true;
		if (has_trusted_holder(name, holder))
			return false;
		if (lock->file >= 0 && retries >= RETRIES_WITH_FILE) {
			unlink(spare.sun_path);
			lock->socket = open_at(spare, false);
			return true;
		}
		usleep(RETRY_MICROSECONDS);
	}
	return true;
}

int srv6_lock_try(enum srv6_lock_name name, struct srv6_lock *lock, pid_t *holder,
		  struct srv6_error *err)
{
	*lock = SRV6_UNLOCKED;
	*holder = 0;
	if (!try_file(name, &lock->file) || !try_socket(name, lock, holder)) {
		srv6_lock_release(lock);
		has_trusted_holder(name, holder);
		return 1;
	}
	if (lock->socket >= 0)
		return 0;
	srv6_lock_release(lock);
	return srv6_refused(
		err, 0,
		"cannot take the namespace's lock: another user or program has the socket @srv6ctl/%s, and " SRV6_RUN_DIR
		" cannot be written",
		lock_names[name]);
}

static void wait_for_holder(enum srv6_lock_name name, const volatile sig_atomic_t *stop)
{
	struct pollfd closed = { srv6_lock_connect(name, NULL), POLLIN };

	if (closed.fd < 0) {
		usleep(RETRY_MICROSECONDS);
		return;
	}
	while (poll(&closed, 1, STOP_MILLISECONDS) <= 0 && !(stop && *stop))
		continue;
	close(closed.fd);
}

int srv6_lock_take(enum srv6_lock_name name, struct srv6_lock *lock,
		   const volatile sig_atomic_t *stop, srv6_notifier *note, struct srv6_error *err)
{
	pid_t holder, told = 0;
	int ret;

	for (;;) {
		ret = srv6_lock_try(name, lock, &holder, err);
		if (ret <= 0)
			break;
		if (note && holder && holder != told)
			note("waiting for the transaction of process %d", holder);
		told = holder ?: told;
		wait_for_holder(name, stop);
		if (stop && *stop)
			return srv6_refused(err, 0, "interrupted; nothing was changed");
	}
	if (!ret)
		listen(lock->socket, SOMAXCONN);
	return ret;
}

void srv6_lock_release(struct srv6_lock *lock)
{
	if (lock->socket >= 0)
		close(lock->socket);
	if (lock->file >= 0)
		close(lock->file);
	*lock = SRV6_UNLOCKED;
}
