/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The library behind `srv6ctl apply --watch`, which keeps the kernel matching a configuration.
 * Whenever the kernel's state changes, it runs a partial transaction, which is called a "round".
 */
#ifndef SRV6_WATCH_H
#define SRV6_WATCH_H

#include <srv6/transaction.h>

struct srv6_watch {
	struct srv6_nl *nl;
	struct srv6_words paths; /* the configuration's files and directories */
	struct srv6_transaction_options options; /* `stop`, `complain` and `note` must be set */
	/* When this flag is set, the watch clears it and reads the files again. */
	volatile sig_atomic_t *reload;

	const char *netns; /* the name by which the namespace was entered, or NULL */

	/*
	 * Called after a round that loaded the files, changed something, or ended with a different
	 * list of postponed changes. `skips_errors` is true if the round skipped lines that have
	 * errors.
	 */
	void (*report)(struct srv6_transaction *round, bool skips_errors, void *arg);
	/*
	 * Called when the files have been read and applied, and also when a reload has been
	 * rejected.
	 */
	void (*loaded)(void *arg);
	void *arg;
};

/*
 * Runs the watch until it is stopped or its namespace is deleted, and then returns 0. It fails if
 * the first round fails or finds no usable configuration line. Failures in later rounds are
 * reported, but do not end the watch.
 */
int srv6_watch(const struct srv6_watch *watch, struct srv6_error *err);

#endif
