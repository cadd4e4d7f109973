/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A transaction is a list of changes that is checked whole, and then made whole or not at all.
 * It is filled from a batch or from a configuration, and can then be shown or run.
 */
#ifndef SRV6_TRANSACTION_H
#define SRV6_TRANSACTION_H

#include <signal.h>
#include <srv6/change.h>
#include <srv6/files.h>
#include <srv6/print.h>

#define SRV6_MAX_LINES 20000000
/* Enough for duplicate address detection, and for a NIC to find its link. */
#define SRV6_TIMEOUT_SECONDS 15

struct srv6_transaction;

struct srv6_transaction_options {
	int family;
	/* A batch goes on after a refusal; a configuration overwrites other tools' work. */
	bool force;
	/* It waits so long for a tentative source, or for the carrier of a link that it has brought up. */
	unsigned int timeout;
	/* These four are for a configuration. */
	bool adopts; /* it takes over what equals a line */
	bool partial; /* it makes what it can, and lists what waits */
	bool remarks; /* `note` is told of what it does not own, and of routes that shadow its own */
	bool is_dry_run; /* a line that the kernel would surely refuse is an error */
	/* Is called once all is made, and may fail, which undoes it. May be NULL. */
	int (*confirm)(struct srv6_transaction *transaction, void *arg, struct srv6_error *err);
	void *confirm_arg;
	const volatile sig_atomic_t *stop; /* may be NULL, as may note and progress */
	void (*complain)(const struct srv6_error *err); /* of one line or object among many */
	srv6_notifier *note;
	void (*progress)(size_t done, size_t total);
};

struct srv6_transaction *srv6_transaction_new(struct srv6_nl *nl,
					      const struct srv6_transaction_options *options,
					      struct srv6_error *err);
void srv6_transaction_free(struct srv6_transaction *transaction);

/*
 * Waits until no other transaction of the namespace is locked, and keeps the others waiting until
 * this one is freed. Call it before filling, which reads the kernel's state. It also finishes or
 * undoes the work of a transaction that was killed.
 */
int srv6_transaction_lock(struct srv6_transaction *transaction, bool is_configuration,
			  struct srv6_error *err);

/* A transaction is filled once, by one of these two functions. */
/* With a change for each line, in the syntax of `ip -batch`, or for each line of an export. */
int srv6_transaction_read_batch(struct srv6_transaction *transaction, const char *name, FILE *file,
				struct srv6_error *err);
/* With the fewest changes that lead to a configuration. The files must outlast the transaction. */
int srv6_transaction_read_files(struct srv6_transaction *transaction, struct srv6_files *files,
				struct srv6_error *err);

/* A change that a partial transaction has left for later. */
struct srv6_wait {
	const char *file; /* NULL if no line asks for it */
	const char *unit; /* "line" or "entry" */
	uint32_t line;
	const char *object, *reason;
};

/* In the order of their lines. They last as long as the transaction. */
const struct srv6_wait *srv6_transaction_waits(const struct srv6_transaction *transaction,
					       size_t *count);
/* As "FILE, line 2: nexthop 5 waits: ...". Returns text. */
const char *srv6_wait_format(const struct srv6_wait *wait, char *text, size_t size);

/* The devices as the transaction will leave them. */
const struct srv6_devices *srv6_transaction_devices(const struct srv6_transaction *transaction);
int srv6_transaction_visit(const struct srv6_transaction *transaction, srv6_change_visitor *visit,
			   void *arg, struct srv6_error *err);
/* How many changes it has, and how many of them have a verb. Those that wait do not count. */
size_t srv6_transaction_size(const struct srv6_transaction *transaction);
size_t srv6_transaction_count(const struct srv6_transaction *transaction, enum srv6_verb verb);

/* Changes nothing, and fails where it can tell that running a batch would. */
int srv6_transaction_dry_run(struct srv6_transaction *transaction, struct srv6_error *err);
/* After a refusal or a stop, undoes what it did. */
int srv6_transaction_run(struct srv6_transaction *transaction, struct srv6_error *err);
/* A transaction of one change, which is taken back if the kernel dropped a part of it. */
int srv6_change_make(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err);
/* Prints what the change would do, and fails where it can tell that the kernel would refuse it. */
int srv6_change_dry_run(const struct srv6_scope *scope, struct srv6_change *change,
			struct srv6_printer *printer, struct srv6_error *err);

/*
 * Undoes the work of a transaction that was killed, if there is any. Returns 0, 1 if some differences
 * remain, or -1. It sets `was_unconfirmed` if that was an apply that waited for its confirmation.
 */
int srv6_recover(struct srv6_nl *nl, const struct srv6_transaction_options *options,
		 bool *was_unconfirmed, struct srv6_error *err);

#endif
