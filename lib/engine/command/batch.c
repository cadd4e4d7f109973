// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs a batch. It needs no planner, since its lines are its plan, in the file's order. All lines
 * are parsed before any is sent, so a device name is checked against the devices as the earlier
 * lines will leave them. The plan is applied to the state only to learn what it removes and, in a
 * dry run, what the kernel would refuse.
 */
#include <sys/stat.h>

#include "command/transaction.h"

static int add_line(struct srv6_words *words, uint32_t line, void *arg, struct srv6_error *err)
{
	struct srv6_transaction *transaction = arg;
	struct reading *reading = &transaction->reading;
	struct srv6_change change;
	struct srv6_facts facts;
	struct entry *op;

	if (line_parse(reading, words, line, &change, err) ||
	    srv6_devices_follow(&reading->devices, &change, err))
		return -1;
	op = line_add(reading, &transaction->plan.ops, &change, line, err);
	if (!op)
		return -1;
	srv6_change_describe(&change, &facts);
	op->is_search = facts.is_search;
	return 0;
}

/*
 * Returns true if the operations only add objects or set values, and so may be sorted. Somebody may
 * have added other lines to an export, such as deletes, whose order matters.
 */
static bool order_is_free(const struct store *ops)
{
	for_each_entry(op, ops)
		if (op->verb != SRV6_ADD && !entry_object(op)->singleton &&
		    !entry_object(op)->is_setting)
			return false;
	return true;
}

int srv6_transaction_read_batch(struct srv6_transaction *transaction, const char *name, FILE *file,
				struct srv6_error *err)
{
	struct reading *reading = &transaction->reading;
	struct store *ops = &transaction->plan.ops;
	const struct pass pass = { add_line, transaction, .is_first = true, .is_last = true, ops };
	struct input *input = reading_add_input(reading, name, err);
	struct stat before;

	if (!input || srv6_devices_load(transaction->nl, &reading->devices, err))
		return -1;
	input->is_beside_its_name = fileno(file) >= 0;
	if (srv6_writers_await(fileno(file), SRV6_COMMAND_WRITER_LIMITS, &before, err))
		return reading_locate(reading, 0, err);
	if (input_read(reading, input, file, &pass, err) ||
	    coverage_conclude(&input->coverage, name, err))
		return -1;
	if (srv6_writers_check(fileno(file), &before, err))
		return reading_locate(reading, 0, err);
	if (reading_check(reading, err))
		return -1;

	/*
	 * An export lists routes in the kernel's order, so a route may come before the route to its
	 * gateway. Sort the lines so that dependencies come first.
	 */
	if (input->coverage.is_export && order_is_free(ops))
		return plan_sort(ops, &transaction->state, err);
	return 0;
}

static bool adds_route(const struct entry *op)
{
	return op->verb == SRV6_ADD && entry_is_route(op);
}

static int expect_flushes(struct srv6_transaction *transaction, struct srv6_error *err)
{
	for_each_entry(op, &transaction->plan.ops)
		if (op->verb == SRV6_FLUSH && state_expect_flush(&transaction->state, op, err))
			return -1;
	return 0;
}

/*
 * Returns true if only root may read the operation's object. A dry run must work without privilege,
 * so it skips such operations.
 */
static bool is_private(const struct entry *op)
{
	struct srv6_facts facts;

	if (op->body->maker != SRV6_UNMARKED)
		return false;
	entry_describe(op, &facts);
	return entry_kind(op)->needs_privilege || facts.is_secret;
}

int srv6_transaction_dry_run(struct srv6_transaction *transaction, struct srv6_error *err)
{
	struct state *state = &transaction->state;

	transaction_note_unfinished(transaction);
	if (expect_flushes(transaction, err))
		return -1;
	for_each_entry(op, &transaction->plan.ops) {
		const int refusal = is_private(op) ? 0 : state_predict_refusal(state, op, err);

		if (refusal > 0)
			reading_complain(&transaction->reading, op->line, err);
		else if (refusal < 0 || (!is_private(op) && state_apply(state, op, NULL, err)))
			return -1;
	}
	if (!transaction->options.force && snapshot_check_recoverable(state, err))
		return -1;
	return reading_check(&transaction->reading, err);
}

/*
 * Saves the state that an undo of the batch would need. A route add succeeds only if the route does
 * not exist, and it removes nothing. So a batch whose only route operations are adds need not dump
 * the routes, which keeps loading a full table fast.
 */
static int save(struct srv6_transaction *transaction, struct srv6_error *err)
{
	bool only_adds_routes = true, alters_routes = false;

	for_each_entry(op, &transaction->plan.ops) {
		only_adds_routes &= adds_route(op);
		alters_routes |= !adds_route(op) && entry_object(op) == &srv6_route_object;
	}
	if (only_adds_routes) {
		transaction->has_snapshot = true;
		return 0;
	}

	if (snapshot_listen(&transaction->snapshot, err) || expect_flushes(transaction, err))
		return -1;
	for_each_entry(op, &transaction->plan.ops)
		if ((alters_routes || !adds_route(op)) &&
		    state_apply(&transaction->state, op, NULL, err))
			return -1;
	return snapshot_check_recoverable(&transaction->state, err) ?:
		       transaction_save(transaction, err);
}

static int complain(struct entry *op, struct srv6_error *err, void *arg)
{
	struct srv6_transaction *transaction = arg;

	reading_complain(&transaction->reading, op->line, err);
	return 0;
}

static int run_forced(struct srv6_transaction *transaction, struct srv6_error *err)
{
	struct run *run = &transaction->run;

	run->on_refusal = GO_ON;
	run->refused = complain;
	run->send_or_take_back = srv6_change_make;
	if (transaction_send(transaction, err) ||
	    (run->end < run->ops->count && transaction_check_run(transaction, err)))
		return srv6_hint(err, "with --force, the lines before it stay");
	if (run->refusals)
		return srv6_refused(err, 0, "%zu of %u changes failed; the others were made",
				    run->refusals, run->ops->count);
	return 0;
}

int transaction_run_batch(struct srv6_transaction *transaction, struct srv6_error *err)
{
	if (transaction->options.force)
		return run_forced(transaction, err);
	if (save(transaction, err))
		return srv6_hint(err, "nothing was changed");
	if (transaction_send(transaction, err) || transaction_check_run(transaction, err)) {
		transaction_undo(transaction, err);
		return -1;
	}
	transaction_forget_snapshot(transaction);
	return 0;
}
