/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The locks of a network namespace. Each has two parts, and goes with its process however that ends.
 *
 *  - An abstract socket belongs to the namespace, so it also works between processes that see different
 *    /run directories, or can write to none. But any user can take its name first.
 *  - A byte of a file under /run can be locked only by root.
 *
 * A lock is held with both parts if possible, and never with neither.
 */
#ifndef SRV6_LOCK_H
#define SRV6_LOCK_H

#include <signal.h>
#include <srv6/change.h>
#include <sys/socket.h>

enum srv6_lock_name {
	/* A watch takes only the first of these two, so that it goes on while a batch loads a table. */
	SRV6_LOCK_CONFIGURATION,
	SRV6_LOCK_TRANSACTION,
	SRV6_LOCK_WATCH, /* held for the life of a watch */
	SRV6_LOCK_CONFIRM, /* held while an apply is not confirmed; its socket takes the answer */
	SRV6_NLOCKS,
};

/* Descriptors, or -1. */
struct srv6_lock {
	int socket, file;
};

#define SRV6_UNLOCKED ((struct srv6_lock){ -1, -1 })

/*
 * Returns 0 with the lock, 1 if another process holds it, or -1. The socket is bound, and does not listen
 * yet. `holder` is set to that process, or to 0 if it is not known.
 */
int srv6_lock_try(enum srv6_lock_name name, struct srv6_lock *lock, pid_t *holder,
		  struct srv6_error *err);
/* Waits for the lock, until `*stop` is set. Its socket listens. `stop` and `note` may be NULL. */
int srv6_lock_take(enum srv6_lock_name name, struct srv6_lock *lock,
		   const volatile sig_atomic_t *stop, srv6_notifier *note, struct srv6_error *err);
void srv6_lock_release(struct srv6_lock *lock);

/* A socket that is connected to the lock's holder, or -1 if none listens. `holder` may be NULL. */
int srv6_lock_connect(enum srv6_lock_name name, pid_t *holder);
/* Whether root or our own user is at the other end of the socket. `peer` may be NULL. */
bool srv6_peer_is_trusted(int socket, pid_t *peer);

#endif
