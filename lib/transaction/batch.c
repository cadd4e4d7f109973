// SPDX-License-Identifier: GPL-2.0-only
/*
 * A batch: each line is one step, in the file's order. All are read before any is sent, so a line
 * that names a device is checked against the devices as the earlier lines will leave them.
 */
#include "transaction.h"

static int add_line(struct srv6_words *words, uint32_t line, void *arg, struct srv6_error *err)
{
	struct srv6_transaction *transaction = arg;
	struct srv6_change change;

	if (line_parse(transaction, words, &change, err))
		return -1;
	if (change.object->track && change.object->track(&change, &transaction->devices, err))
		return -1;
	if (!steps_add(&transaction->steps, &change, line, err))
		return -1;
	return 0;
}

int srv6_transaction_read_batch(struct srv6_transaction *transaction, FILE *file,
				struct srv6_error *err)
{
	if (srv6_devices_load(transaction->nl, &transaction->devices, err))
		return -1;
	if (lines_read(transaction, file, add_line, transaction, err))
		return -1;
	return transaction_check(transaction, err);
}
