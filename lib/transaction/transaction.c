// SPDX-License-Identifier: GPL-2.0-only
/* Making a transaction, asking what is in it, and keeping count of the errors in its file. */
#include "transaction.h"

struct srv6_transaction *srv6_transaction_new(struct srv6_nl *nl,
					      const struct srv6_transaction_options *options,
					      struct srv6_error *err)
{
	struct srv6_transaction *transaction = malloc(sizeof(*transaction));

	if (!transaction) {
		srv6_no_memory(err);
		return NULL;
	}
	*transaction = (struct srv6_transaction){ nl, *options, .lock = -1, .unit = "line" };
	return transaction;
}

void srv6_transaction_free(struct srv6_transaction *transaction)
{
	if (!transaction)
		return;
	if (transaction->lock >= 0)
		close(transaction->lock);
	steps_free(&transaction->steps);
	srv6_devices_free(&transaction->devices);
	free(transaction);
}

const struct srv6_devices *srv6_transaction_devices(const struct srv6_transaction *transaction)
{
	return &transaction->devices;
}

int srv6_transaction_visit(const struct srv6_transaction *transaction, srv6_change_visitor *visit,
			   void *arg, struct srv6_error *err)
{
	struct srv6_change change;

	for_each_step(step, &transaction->steps) {
		if (step_unpack(step, &change, err))
			return -1;
		if (visit(&change, arg, err))
			return -1;
	}
	return 0;
}

size_t srv6_transaction_size(const struct srv6_transaction *transaction)
{
	return transaction->steps.count;
}

size_t srv6_transaction_count(const struct srv6_transaction *transaction, enum srv6_verb verb)
{
	size_t count = 0;

	for_each_step(step, &transaction->steps)
		if (step->verb == verb)
			count++;
	return count;
}

int transaction_locate(const struct srv6_transaction *transaction, uint32_t line,
		       struct srv6_error *err)
{
	const char *file = transaction->options.file;

	if (!file)
		return -1;
	if (!line)
		return srv6_context(err, "%s", file);
	return srv6_context(err, "%s, %s %u", file, transaction->unit, line);
}

void transaction_complain(struct srv6_transaction *transaction, uint32_t line,
			  struct srv6_error *err)
{
	transaction_locate(transaction, line, err);
	transaction->options.complain(err);
	transaction->complaints++;
	transaction->complaint_status = err->status;
}

int transaction_skip_line(struct srv6_transaction *transaction, uint32_t line,
			  struct srv6_error *err)
{
	if (err->status != SRV6_BAD_INPUT)
		return -1;
	transaction_complain(transaction, line, err);
	return 0;
}

int transaction_check(const struct srv6_transaction *transaction, struct srv6_error *err)
{
	const size_t count = transaction->complaints;

	if (!count)
		return 0;
	srv6_error_set(err, transaction->complaint_status, 0, "%zu error%s; nothing was changed",
		       count, count == 1 ? "" : "s");
	return -1;
}
