// SPDX-License-Identifier: GPL-2.0-only
/* A configuration becomes a transaction. Errors of the file are all told before any conflict is. */
#include "diff.h"

static int fill_transaction(struct diff *diff, FILE *file, struct srv6_error *err)
{
	if (diff_read_wanted(diff, file, err))
		return -1;
	if (transaction_check(diff->transaction, err))
		return -1;
	if (diff_compare(diff, err))
		return -1;
	if (transaction_check(diff->transaction, err))
		return -1;
	return diff_schedule(diff, err);
}

int srv6_transaction_read_configuration(struct srv6_transaction *transaction, FILE *file,
					struct srv6_error *err)
{
	struct diff diff = { transaction };
	int ret;

	transaction->from_configuration = true;
	ret = fill_transaction(&diff, file, err);
	srv6_devices_free(&diff.present_devices);
	steps_free(&diff.wanted);
	steps_free(&diff.early);
	steps_free(&diff.late_bases);
	steps_free(&diff.late_others);
	steps_free(&diff.probes);
	return ret;
}
