// SPDX-License-Identifier: GPL-2.0-only
/* The files of batch and apply. The transactions are printed, and never run. */
#include <srv6/print.h>
#include <srv6/transaction.h>

#include "fuzz.h"

static void complain(const struct srv6_error *err)
{
	require(*err->text);
}

static int print(const struct srv6_change *change, void *printer, struct srv6_error *err)
{
	srv6_print_change(printer, change);
	return 0;
}

static void try(struct srv6_nl *nl, const char *path, srv6_transaction_reader *read, bool partial)
{
	const struct srv6_transaction_options options = { "input", .partial = partial,
							  .complain = complain };
	struct srv6_error err = {};
	struct srv6_transaction *transaction = srv6_transaction_new(nl, &options, &err);
	struct srv6_printer printer = { { stdout }, srv6_transaction_devices(transaction) };
	FILE *file = fopen(path, "re");

	if (read(transaction, file, &err))
		require(*err.text);
	else
		require(!srv6_transaction_visit(transaction, print, &printer, &err));
	fclose(file);
	srv6_transaction_free(transaction);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct srv6_nl *nl;
	const char *path = fuzz_file(data, size);
	struct srv6_error err;

	if (!nl)
		nl = srv6_nl_open(NETLINK_ROUTE, &err);
	require(nl);
	try(nl, path, srv6_transaction_read_batch, false);
	try(nl, path, srv6_transaction_read_configuration, false);
	try(nl, path, srv6_transaction_read_configuration, true);
	return 0;
}
