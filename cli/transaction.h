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
	srv6_transaction_reader *read;
	transaction_user *show; /* for --dry-run */
	transaction_user *run; /* NULL if it only ever shows */
};

/* Takes the rest of the words, which name the file, and carries the command out. */
int file_command_run(struct cli *cli, const struct file_command *command);

/* Prints the changes, as lines of a batch. */
transaction_user show_changes;
/* The same, without the marks that apply puts on its objects. */
transaction_user show_differences;
/* Makes the changes. A signal stops that, and undoes them. */
transaction_user run_changes;
/* Says how many objects were added, changed and deleted. */
transaction_user print_summary;

#endif
