/* SPDX-License-Identifier: GPL-2.0-only */
/* The lines of a configuration, split into words and kept in memory, since a file may be a pipe. */
#ifndef LIB_TRANSACTION_SAVED_H
#define LIB_TRANSACTION_SAVED_H

#include "transaction.h"

/* Zeroed, it has no line. Free `bytes` after a failure too. */
struct saved_lines {
	char *bytes;
	size_t size;
};

/* Reads the stream, or if that is NULL the transaction's files. A faulty file is marked as skipped. */
int saved_lines_read(struct saved_lines *lines, struct srv6_transaction *transaction, FILE *stream,
		     struct srv6_error *err);
/*
 * Visits the lines of the files that are used, or else of those that are skipped. A line that the handler
 * refuses as bad input is complained of, and later visits leave it out.
 */
int saved_lines_visit(struct saved_lines *lines, struct srv6_transaction *transaction,
		      bool of_skipped, line_handler *handle, void *arg, struct srv6_error *err);

#endif
