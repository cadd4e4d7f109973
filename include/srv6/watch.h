/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeping the kernel in line with a configuration: a partial transaction, a "round", after each change. */
#ifndef SRV6_WATCH_H
#define SRV6_WATCH_H

#include <srv6/transaction.h>

struct srv6_watch {
	struct srv6_nl *nl;
	struct srv6_words paths; /* as for srv6_files_load() */
	struct srv6_transaction_options options; /* needs `stop`, `complain` and `note` */
	/* The files are read again when it is set, and it is cleared. */
	volatile sig_atomic_t *reload;

	const char *netns; /* the name by which the namespace was entered, or NULL */

	/* Is told of each round that has changed something, or after which something else waits. */
	void (*report)(struct srv6_transaction *round, bool skips_errors, void *arg);
	/* Is told when the files have been read and put in force, or have been refused. */
	void (*loaded)(void *arg);
	void *arg;
};

/*
 * Returns 0 once it is stopped, or its namespace is deleted. It fails if the first round does, or finds
 * no usable line. Later failures are only reported.
 */
int srv6_watch(const struct srv6_watch *watch, struct srv6_error *err);

#endif
