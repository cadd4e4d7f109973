// SPDX-License-Identifier: GPL-2.0-only
/* Makes a single change, such as one from the command line, or shows its dry run. */
#include "command/transaction.h"

/* NOLINTNEXTLINE(misc-no-recursion): the transaction of one change does not call this again. */
int srv6_change_make(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	const struct srv6_transaction_options options = {};
	struct srv6_transaction *transaction;
	struct entry op = {};
	int ret;

	/*
	 * If the change has no feature that an older kernel could silently drop, it never has to be
	 * undone, so it is sent directly.
	 */
	if (!srv6_change_features(change) && !srv6_change_send(nl, change, err))
		return 0;
	transaction = srv6_transaction_new(nl, &options, err);
	if (!transaction)
		return -1;
	if (srv6_change_features(change)) {
		ret = store_add(&transaction->plan.ops, change, 0, err) ?
			      transaction_run_batch(transaction, err) :
			      -1;
	} else {
		ret = -1;
		transaction->run.recent = transaction->state;
		if (!entry_pack(&op, &transaction->pool, change, &(struct srv6_error){}))
			explain_refusal(&transaction->run, &op, err);
	}
	srv6_transaction_free(transaction);
	return ret;
}

/*
 * Unpacks the object that the operation deletes or overwrites, and returns false if there is none.
 * The state lists each path of an IPv6 multipath route as a separate loss, so the paths are joined
 * again.
 */
static bool unpack_victim(const struct state *state, struct srv6_change *victim)
{
	struct srv6_change path;
	bool has_any = false;

	srv6_for_each_item(struct loss, loss, &state->losses) {
		if (loss->cause != LOSS_NAMED)
			continue;
		entry_unpack(loss->object, has_any ? &path : victim);
		if (has_any && victim->route.npaths < SRV6_MAX_PATHS)
			victim->route.paths[victim->route.npaths++] = path.route.paths[0];
		has_any = true;
	}
	return has_any;
}

/*
 * Prints the dry run of a route or a nexthop as the object that is deleted and the object that is
 * added, since the command may give only some of the object's attributes.
 */
static int print_effect(struct state *state, const struct entry *op,
			const struct srv6_change *change, struct srv6_printer *printer,
			struct srv6_error *err)
{
	struct srv6_change victim;
	bool has_victim;

	if (state_apply(state, op, NULL, err))
		return -1;
	has_victim = unpack_victim(state, &victim);
	if (has_victim && change->verb != SRV6_DEL &&
	    change->object->compare(change, &victim) == SRV6_IDENTICAL) {
		srv6_print_item(printer, "keep", &victim);
		return 0;
	}
	if (has_victim)
		srv6_print_item(printer, "delete", &victim);
	if (change->verb != SRV6_DEL)
		srv6_print_item(printer, "add", change);
	return 0;
}

static int dry_run(struct state *state, const struct srv6_scope *scope, struct srv6_change *change,
		   struct srv6_printer *printer, struct srv6_error *err)
{
	struct entry op = {};

	if (change->verb == SRV6_FLUSH) {
		change->verb = SRV6_LIST;
		printer->action = "delete";
		return srv6_change_show(scope, change, printer, err);
	}
	if (entry_pack(&op, state->objects.pool, change, err))
		return -1;
	if (!change->object->is_setting && state_predict_refusal(state, &op, err))
		return -1;
	if (change->object->preview)
		return change->object->preview(scope, change, printer, err);
	if (change->object->encode)
		return print_effect(state, &op, change, printer, err);
	srv6_print_item(printer, srv6_verb_name(change->object, change->verb), change);
	return 0;
}

int srv6_change_dry_run(const struct srv6_scope *scope, struct srv6_change *change,
			struct srv6_printer *printer, struct srv6_error *err)
{
	struct pool pool = {};
	struct state state = { { &pool }, scope->nl };
	const int ret = dry_run(&state, scope, change, printer, err);

	state_free(&state);
	pool_free(&pool);
	return ret;
}
