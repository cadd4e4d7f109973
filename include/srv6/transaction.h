/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A transaction is a list of changes that is first checked as a whole, and then applied completely
 * or not at all. The exceptions are `partial`, and a batch with `force`. A transaction is filled
 * from a batch or from a configuration, and can then be printed or run.
 */
#ifndef SRV6_TRANSACTION_H
#define SRV6_TRANSACTION_H

#include <signal.h>
#include <srv6/change.h>
#include <srv6/files.h>
#include <srv6/print.h>

#define SRV6_MAX_LINES 20000000
/*
 * The default `timeout`. It is long enough for duplicate address detection, and for a NIC to get
 * carrier.
 */
#define SRV6_TIMEOUT_SECONDS 15

struct srv6_transaction;

struct srv6_transaction_options {
	int family;
	/*
	 * With this option, a batch continues after the kernel refuses a line, and a configuration
	 * may overwrite or remove other programs' objects.
	 */
	bool force;
	/*
	 * How many seconds to wait for a source address to finish duplicate address detection, or
	 * for carrier on a link that the transaction has brought up.
	 */
	unsigned int timeout;
	/* The next four options apply only to a configuration. */
	bool adopts; /* take ownership of existing objects that equal a configuration line */
	bool partial; /* apply the changes that are possible now, and list the rest as waiting */
	/*
	 * Report through `note` the objects that apply does not own, and the routes that shadow
	 * apply's routes.
	 */
	bool remarks;
	bool is_dry_run; /* fail on a line that the kernel is certain to refuse */
	/*
	 * An optional callback that runs after all changes have been made. If it fails, the changes
	 * are undone.
	 */
	int (*confirm)(struct srv6_transaction *transaction, void *arg, struct srv6_error *err);
	void *confirm_arg;
	/*
	 * Setting this flag interrupts the transaction. `stop`, `note` and `progress` may each be
	 * NULL.
	 */
	const volatile sig_atomic_t *stop;
	/* Reports an error in a single line or object, when there may be more errors to come. */
	void (*complain)(const struct srv6_error *err);
	srv6_notifier *note;
	void (*progress)(size_t done, size_t total);
};

struct srv6_transaction *srv6_transaction_new(struct srv6_nl *nl,
					      const struct srv6_transaction_options *options,
					      struct srv6_error *err);
void srv6_transaction_free(struct srv6_transaction *transaction);

/*
 * Waits until no other transaction in the namespace holds the lock, and then holds it until this
 * transaction is freed. It also finishes or undoes the work of a transaction that was killed. Call
 * it before filling the transaction, because filling reads the kernel's state.
 */
int srv6_transaction_lock(struct srv6_transaction *transaction, bool is_configuration,
			  struct srv6_error *err);

/*
 * Fill a transaction only once, with one of the next two functions.
 *
 * srv6_transaction_read_batch() adds a change for each line of the file. The file is in the syntax
 * of `ip -batch`, or is an export.
 */
int srv6_transaction_read_batch(struct srv6_transaction *transaction, const char *name, FILE *file,
				struct srv6_error *err);
/*
 * Fills the transaction with the fewest changes that make the kernel match the configuration.
 * `files` must stay valid until the transaction is freed.
 */
int srv6_transaction_read_files(struct srv6_transaction *transaction, struct srv6_files *files,
				struct srv6_error *err);

/* A change that a partial transaction cannot make yet, and so has postponed. */
struct srv6_wait {
	const char *file; /* the configuration file; NULL if no line asks for the change */
	const char *unit; /* what `line` counts: "line" in a text file, or "entry" in JSON */
	uint32_t line;
	const char *object, *reason;
};

/*
 * Returns the postponed changes, in the order of their lines. The array is valid until the
 * transaction is freed.
 */
const struct srv6_wait *srv6_transaction_waits(const struct srv6_transaction *transaction,
					       size_t *count);
/* Formats a postponed change as "FILE, line 2: nexthop 5 waits: ...". Returns `text`. */
const char *srv6_wait_format(const struct srv6_wait *wait, char *text, size_t size);

/* Returns the devices as they will be after the transaction has run. */
const struct srv6_devices *srv6_transaction_devices(const struct srv6_transaction *transaction);
int srv6_transaction_visit(const struct srv6_transaction *transaction, srv6_change_visitor *visit,
			   void *arg, struct srv6_error *err);
/*
 * These return the number of changes, in total or with the given verb. Postponed changes are not
 * counted.
 */
size_t srv6_transaction_size(const struct srv6_transaction *transaction);
size_t srv6_transaction_count(const struct srv6_transaction *transaction, enum srv6_verb verb);

/*
 * Checks a batch without changing anything, and fails if it can predict that running the batch
 * would fail.
 */
int srv6_transaction_dry_run(struct srv6_transaction *transaction, struct srv6_error *err);
/*
 * Makes the changes. If the kernel refuses one, or `stop` is set, it undoes the changes that it has
 * made. With `partial`, or for a batch with `force`, the changes that succeeded normally stay.
 */
int srv6_transaction_run(struct srv6_transaction *transaction, struct srv6_error *err);
/*
 * Makes a single change. If the kernel silently ignores a part of the encapsulation, as older
 * kernels do, the change is undone and the call fails.
 */
int srv6_change_make(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err);
/*
 * Prints what the change would do, and fails if it can predict that the kernel would refuse the
 * change.
 */
int srv6_change_dry_run(const struct srv6_scope *scope, struct srv6_change *change,
			struct srv6_printer *printer, struct srv6_error *err);

/*
 * Undoes the work of a transaction that was killed, if there is one. Returns 0 on success, 1 if
 * some objects could not be restored, or -1 on an error. It sets `*was_unconfirmed` if the killed
 * transaction was an `apply --confirm` that had not been confirmed.
 */
int srv6_recover(struct srv6_nl *nl, const struct srv6_transaction_options *options,
		 bool *was_unconfirmed, struct srv6_error *err);

#endif
