// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fuzzes the readers of the files that `srv6ctl batch` and `srv6ctl apply` take. The resulting
 * transactions are printed, but never run.
 */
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

static int read_batch(struct srv6_transaction *transaction, const char *path,
		      struct srv6_error *err)
{
	FILE *file = fopen(path, "re");
	const int ret = srv6_transaction_read_batch(transaction, "input", file, err);

	fclose(file);
	return ret;
}

static void try(struct srv6_nl *nl, const char *path, bool is_batch, bool partial)
{
	const struct srv6_transaction_options options = { .partial = partial,
							  .complain = complain };
	const struct srv6_words paths = { (char *const *)&path, 1 };
	struct srv6_error err = {};
	struct srv6_transaction *transaction = srv6_transaction_new(nl, &options, &err);
	struct srv6_printer printer = { { stdout }, srv6_transaction_devices(transaction) };
	struct srv6_files files = {};

	require(!srv6_files_load(&files, paths, SRV6_COMMAND_WRITER_LIMITS, &err));
	if (is_batch ? read_batch(transaction, path, &err) :
		       srv6_transaction_read_files(transaction, &files, &err))
		require(*err.text);
	else
		require(!srv6_transaction_visit(transaction, print, &printer, &err));
	srv6_transaction_free(transaction);
	srv6_files_free(&files);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct srv6_nl *nl;
	const char *path = fuzz_file(data, size);
	struct srv6_error err;

	if (!nl)
		nl = srv6_nl_open(NETLINK_ROUTE, &err);
	require(nl);
	try(nl, path, true, false);
	try(nl, path, false, false);
	try(nl, path, false, true);
	return 0;
}
