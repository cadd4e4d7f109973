/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Declarations that batch, diff and apply share. Each of them reads its input into a transaction,
 * and then prints or runs that transaction.
 */
#ifndef CLI_TRANSACTION_H
#define CLI_TRANSACTION_H

#include <srv6/transaction.h>

#include "cli.h"

/* A callback that prints or runs a subcommand's transaction. It returns an exit status, or -1. */
typedef int transaction_user(struct cli *cli, struct srv6_transaction *transaction);

struct file_command {
	const char *name;
	const char *default_path; /* the default input; NULL if the user must name a file */
	/* The input is a configuration of one or more files, and not a batch. */
	bool is_configuration;
	transaction_user *show; /* prints the transaction, for diff and --dry-run */
	transaction_user *run; /* runs the transaction; NULL if the command only prints */
	/* These two members are copied into struct srv6_transaction_options. */
	int (*confirm)(struct srv6_transaction *transaction, void *arg, struct srv6_error *err);
	void *confirm_arg;
};

/*
 * Reads the files that the remaining arguments name into a transaction, and passes it to the
 * command's `run` or `show`.
 */
int file_command_run(struct cli *cli, const struct file_command *command);

/* Prints the transaction's changes as batch commands. */
transaction_user show_changes;
/* Like show_changes(), but omits the ownership marks that apply puts on its objects. */
transaction_user show_differences;
/*
 * Runs the transaction with srv6_transaction_run(). A signal interrupts the transaction instead of
 * killing the process.
 */
transaction_user run_changes;
/* Prints the postponed changes, and the number of objects that were added, changed and deleted. */
transaction_user print_summary;
/* Prints the postponed changes as notes on stderr, and returns their number. */
size_t note_waits(struct srv6_transaction *transaction);

/*
 * Returns the transaction options that the command line asks for. After catch_signals() has been
 * called, a signal sets their `stop` flag.
 */
struct srv6_transaction_options transaction_options(const struct cli *cli);
void catch_signals(void);
/* Calls srv6_recover(), and prints an error if some objects could not be restored. */
int recover(struct cli *cli, bool *was_unconfirmed);

int watch_run(struct cli *cli);
int confirm_run(struct cli *cli, const struct file_command *apply);

#endif
