/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Locks that coordinate the srv6ctl processes of one network namespace. A lock is released when its
 * process ends, even by a crash. Each lock has two parts:
 *
 *  - An abstract Unix socket. It belongs to the network namespace, so it also works between
 *    processes that see different /run directories or cannot write to /run. But any user can bind
 *    its name first.
 *  - A lock on one byte of a file under /run, which only root can take.
 *
 * The holder of a lock takes both parts if it can, and always has at least one.
 */
#ifndef SRV6_LOCK_H
#define SRV6_LOCK_H

#include <signal.h>
#include <srv6/change.h>
#include <sys/socket.h>

enum srv6_lock_name {
	/*
	 * A batch takes the transaction lock, and an apply takes both the configuration lock and
	 * the transaction lock. A round of `apply --watch` takes only the configuration lock, so
	 * that the watch keeps working while a batch loads a large table.
	 */
	SRV6_LOCK_CONFIGURATION,
	SRV6_LOCK_TRANSACTION,
	SRV6_LOCK_WATCH, /* held for as long as `apply --watch` runs */
	/*
	 * Held while `apply --confirm` waits for confirmation. `srv6ctl confirm` connects to this
	 * lock's socket.
	 */
	SRV6_LOCK_CONFIRM,
	SRV6_NLOCKS,
};

/* The file descriptors of the lock's two parts. Each is -1 if that part is not held. */
struct srv6_lock {
	int socket, file;
};

#define SRV6_UNLOCKED ((struct srv6_lock){ -1, -1 })

/*
 * Tries to take the lock without waiting. Returns 0 on success, 1 if another process holds the
 * lock, or -1 on an error. On success the socket is bound but not yet listening. If the lock is
 * busy, `*holder` is the pid of its holder, or 0 if that is unknown.
 */
int srv6_lock_try(enum srv6_lock_name name, struct srv6_lock *lock, pid_t *holder,
		  struct srv6_error *err);
/*
 * Waits for the lock and takes it, but gives up if `*stop` is set. On success the lock's socket is
 * listening. `stop` and `note` may be NULL.
 */
int srv6_lock_take(enum srv6_lock_name name, struct srv6_lock *lock,
		   const volatile sig_atomic_t *stop, srv6_notifier *note, struct srv6_error *err);
void srv6_lock_release(struct srv6_lock *lock);

/*
 * Returns a socket that is connected to the holder of the lock, or -1 if no holder is listening. It
 * stores the holder's pid in `*holder`, unless `holder` is NULL.
 */
int srv6_lock_connect(enum srv6_lock_name name, pid_t *holder);
/*
 * Returns true if the process at the other end of the socket runs as root or as our own user. It
 * stores the pid of that process in `*peer`, unless `peer` is NULL.
 */
bool srv6_peer_is_trusted(int socket, pid_t *peer);

#endif
