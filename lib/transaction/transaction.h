/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the parts of a transaction share. It goes through them in this order:
 *
 *   lines.c, entries.c                  a file becomes lines of words
 *   batch.c, patterns.c                 each line of a batch becomes a step
 *   wanted.c, compare.c, schedule.c     or a configuration becomes the steps that lead to it
 *   rehearse.c                          a dry run foretells what would be refused
 *   snapshot.c                          all that the steps could disturb is saved
 *   run.c, reorder.c, bulk.c, mirror.c  the steps are sent
 *   undo*.c                             after a failure, the snapshot is brought back
 *
 * A bad line does not end the reading. It is complained of and counted, so that the user sees all
 * of them, and transaction_check() then refuses the whole.
 */
#ifndef LIB_TRANSACTION_TRANSACTION_H
#define LIB_TRANSACTION_TRANSACTION_H

#include <srv6/transaction.h>

#include "steps.h"

struct srv6_transaction {
	struct srv6_nl *nl;
	struct srv6_transaction_options options;
	struct srv6_devices devices; /* as the lines so far will leave them */
	struct steps steps;
	bool from_configuration;
	bool from_export; /* its file has the header of one, or is JSON */
	int lock; /* a descriptor, or -1 */
	const char *unit; /* what a step's `line` counts: "line" or "entry" */
	size_t complaints;
	enum srv6_status complaint_status; /* that of the last one */
};

/* Adds to an error where in the file it is; line 0 is the whole file. Returns -1. */
int transaction_locate(const struct srv6_transaction *transaction, uint32_t line,
		       struct srv6_error *err);
void transaction_complain(struct srv6_transaction *transaction, uint32_t line,
			  struct srv6_error *err);
/* For a line that failed. Bad input is complained of, and gives 0. Any other error gives -1. */
int transaction_skip_line(struct srv6_transaction *transaction, uint32_t line,
			  struct srv6_error *err);
/* Fails if there were complaints. */
int transaction_check(const struct srv6_transaction *transaction, struct srv6_error *err);

/* Takes a line's -4 or -6. Returns that family, or AF_UNSPEC. */
int line_take_family(struct srv6_words *words);
/* Reads a line, whose devices are those of the transaction. */
int line_parse(const struct srv6_transaction *transaction, struct srv6_words *words,
	       struct srv6_change *change, struct srv6_error *err);

/* Is given a line that has at least one word. If it fails, transaction_skip_line() is called. */
typedef int line_handler(struct srv6_words *words, uint32_t line, void *arg,
			 struct srv6_error *err);

/* A file may be JSON, whose entries then reach the handler as lines would. */
int lines_read(struct srv6_transaction *transaction, FILE *file, line_handler *handle, void *arg,
	       struct srv6_error *err);
int entries_read(struct srv6_transaction *transaction, FILE *file, line_handler *handle, void *arg,
		 struct srv6_error *err);

#endif
