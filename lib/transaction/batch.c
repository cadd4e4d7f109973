// SPDX-License-Identifier: GPL-2.0-only
/*
 * A batch: each line is one step, in the file's order. All are read before any is sent, so a line
 * that names a device is checked against the devices as the earlier lines will leave them.
 *
 * An export lists routes as the kernel does, so a gateway may come before the route to it. Its lines
 * are run in the phases of an apply.
 */
#include "patterns.h"

struct reading {
	struct srv6_transaction *transaction;
	struct patterns patterns;
};

static struct step *make_step(struct srv6_words *words, uint32_t line, void *arg,
			      struct srv6_error *err)
{
	struct srv6_transaction *transaction = arg;
	const struct srv6_scope scope = { transaction->nl, .devices = &transaction->devices };
	struct srv6_change change;
	struct step *step;

	if (line_parse(transaction, words, line, &change, err))
		return NULL;
	if (change.object->track && change.object->track(&change, &transaction->devices, err))
		return NULL;
	step = steps_add_line(&transaction->steps, &change, &scope, line, err);
	if (!step)
		return NULL;
	if (change.object->searches && change.object->searches(&change))
		step->purpose = STEP_SEARCH;
	return step;
}

static int add_line(struct srv6_words *words, uint32_t line, void *arg, struct srv6_error *err)
{
	struct reading *reading = arg;
	struct srv6_transaction *transaction = reading->transaction;

	return patterns_add_line(&reading->patterns, &transaction->steps, words, line, make_step,
				 transaction, err);
}

/* Somebody may have added lines to an export whose meaning depends on their order. */
static bool order_is_free(const struct steps *steps)
{
	for_each_step(step, steps)
		if (step->verb != SRV6_ADD && !step_object(step)->singleton &&
		    !step_object(step)->is_setting)
			return false;
	return true;
}

static int sort_by_phase(struct steps *steps, const struct srv6_devices *devices,
			 struct srv6_error *err)
{
	struct steps sorted = {};

	for (enum srv6_phase phase = 0; phase < SRV6_NPHASES; phase++) {
		if (steps_copy_phase(&sorted, steps, phase, devices, err)) {
			steps_free(&sorted);
			return -1;
		}
	}
	steps_free(steps);
	*steps = sorted;
	return 0;
}

int srv6_transaction_read_batch(struct srv6_transaction *transaction, FILE *file,
				struct srv6_error *err)
{
	struct reading reading = { transaction };
	int ret;

	if (srv6_devices_load(transaction->nl, &transaction->devices, err))
		return -1;
	ret = lines_read(transaction, transaction->options.file, file, add_line, &reading, err);
	patterns_free(&reading.patterns);
	if (ret || transaction_check(transaction, err))
		return -1;
	if (transaction->inputs->coverage.is_export && order_is_free(&transaction->steps))
		return sort_by_phase(&transaction->steps, &transaction->devices, err);
	return 0;
}
