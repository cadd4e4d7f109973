/* SPDX-License-Identifier: GPL-2.0-only */
/* What batch, diff and apply share: a file is read into a transaction, which is shown or run. */
#ifndef CLI_TRANSACTION_H
#define CLI_TRANSACTION_H

#include <srv6/transaction.h>

#include "cli.h"

/* What a subcommand does with its transaction. Returns an exit status, or -1. */
typedef int transaction_user(struct cli *cli, struct srv6_transaction *transaction);

struct file_command {
	const char *name;
	const char *default_path; /* NULL if a file must be named */
	bool is_configuration; /* and no batch; it may then be several files */
	transaction_user *show; /* for --dry-run */
	transaction_user *run; /* NULL if it only ever shows */
	/* As in struct srv6_transaction_options. */
	int (*confirm)(struct srv6_transaction *transaction, void *arg, struct srv6_error *err);
	void *confirm_arg;
};

/* Takes the rest of the words, which name the files, and carries the command out. */
int file_command_run(struct cli *cli, const struct file_command *command);

/* Prints the changes, as lines of a batch. */
transaction_user show_changes;
/* The same, without the marks that apply puts on its objects. */
transaction_user show_differences;
/* Makes the changes. A signal stops that, and undoes them. */
transaction_user run_changes;
/* Says what waits, and how many objects were added, changed and deleted. */
transaction_user print_summary;
/* Says on stderr what would wait, and returns how many. */
size_t note_waits(struct srv6_transaction *transaction);

/* From the command line. Its `stop` is set by a signal, once catch_signals() has been called. */
struct srv6_transaction_options transaction_options(const struct cli *cli);
void catch_signals(void);
/* As srv6_recover(), and reports any differences that remain. */
int recover(struct cli *cli, bool *was_unconfirmed);

/* apply --watch */
int watch_run(struct cli *cli);
/* apply --confirm */
int confirm_run(struct cli *cli, const struct file_command *apply);

#endif
