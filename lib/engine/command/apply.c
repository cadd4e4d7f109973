// SPDX-License-Identifier: GPL-2.0-only
/*
 * Applies a configuration in rounds. Each round reads the kernel, plans towards the configuration,
 * and runs the plan. The apply ends when a plan is empty. So a kernel side effect that the model
 * does not predict costs one more round, but does not give a wrong result. Finally, the apply
 * restores any other objects that the kernel has changed as a side effect.
 *
 * A refusal by the kernel ends a plain apply, which is then undone. With --partial, a refusal only
 * blocks that operation, and the next plan works around it. But some changes must delete an object
 * before creating its replacement, as when a nexthop becomes a group. If the line for such a
 * replacement then has to wait, the apply is rolled back, and continues without deleting anything.
 */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include <srv6/sid.h>
#include <srv6/sysctl.h>
#include <srv6/udev.h>

#include "command/transaction.h"

/* The most rounds in which to resend changes that the kernel has accepted but not kept. */
#define MOST_REPEATS 5
/*
 * How long to wait before checking a new device's sysctls again, since udev and similar programs
 * may set them just after we do.
 */
#define QUIET_SECONDS 1.0
#define PAUSE_MICROSECONDS 50000

static const char *doubt_of(const struct entry *found, void *arg)
{
	const struct srv6_key key = entry_key(found);
	struct apply *apply = arg;
	const struct block *rollback = (const void *)apply->rollback->blocks.first;

	/*
	 * After a rollback, remove nothing: the node is between two configurations, and may need
	 * every object that it has.
	 */
	if (rollback)
		return rollback->reason;
	return removal_doubt(&apply->configuration, entry_object(found), &key);
}

static bool is_device_sysctl(const struct entry *entry)
{
	return entry_object(entry) == &srv6_sysctl_object &&
	       entry->body->phase == SRV6_PHASE_DEVICES;
}

/*
 * Waits until udev has finished with each device that has a sysctl in the configuration. A watch
 * does not wait, since a later round repairs whatever udev overwrites.
 */
static int await_udev(struct srv6_transaction *transaction, struct srv6_error *err)
{
	if (!transaction->is_locked || transaction->round)
		return 0;
	for_each_entry(line, &transaction->apply->configuration.wanted)
		if (is_device_sysctl(line) && !line->is_unusable &&
		    srv6_udev_await(entry_key(line).number, err))
			return reading_locate(&transaction->reading, line->line, err);
	return 0;
}

/*
 * Marks SIDs as stale if their VRF has been recreated since they were installed, so that they are
 * sent again. Such a SID drops every packet, but looks normal in a dump.
 */
static void mark_stale_sids(struct state *state)
{
	struct srv6_change sid;

	srv6_for_each_device(vrf, &state->devices) {
		if (!srv6_vrf_is_newer_than_sids(vrf))
			continue;
		for_each_entry(route, &state->objects) {
			if (!entry_is_route(route) || route->body->phase != SRV6_PHASE_ENCAP_ROUTES)
				continue;
			entry_unpack(route, &sid);
			route->is_stale |= srv6_route_uses_vrf(&sid.route, vrf) &&
					   srv6_sid_is_known_older(&sid.route, vrf);
		}
	}
}

static int read_kernel(struct srv6_transaction *transaction, struct srv6_error *err)
{
	struct apply *apply = transaction->apply;
	struct state *state = &transaction->state;

	state_free(state);
	if (transaction->is_locked && !state->has_only_own_routes &&
	    snapshot_listen(&transaction->snapshot, err))
		return -1;
	if (await_udev(transaction, err))
		return -1;
	for_each_entry(line, &apply->configuration.wanted) {
		if (line->body->maker != SRV6_UNMARKED || !state_load_for(state, line, err))
			continue;
		reading_locate(&transaction->reading, line->line, err);
		return srv6_hint(err, "its present value is unknown");
	}
	if (plan_load(state, &apply->goal, err))
		return -1;
	mark_stale_sids(state);
	return 0;
}

static int copy_blocks(struct srv6_keymap *to, const struct srv6_keymap *from,
		       struct srv6_error *err)
{
	srv6_for_each_keyed(struct block, block, from) {
		struct block *copy = blocks_add(to, &block->keyed.key, block->reason, err);

		if (!copy)
			return -1;
		copy->refusals = block->refusals;
	}
	return 0;
}

/*
 * Returns true if the earlier state must be saved before the plan is run. A plain apply always
 * saves it, so that it can be undone. A partial apply saves it only if the plan has early deletes,
 * reorders rules or may have side effects.
 */
static bool needs_snapshot(const struct srv6_transaction *transaction)
{
	const struct plan *plan = &transaction->plan;

	if (!transaction->options.partial || transaction->has_snapshot ||
	    utarray_len(&plan->early_losses) ||
	    (transaction->state.indexed_rows & row_bit(&srv6_route_object)))
		return true;
	for_each_entry_from(op, &plan->ops, plan->first)
		if (op->is_hidden)
			return true;
	return false;
}

static int report_errors(struct srv6_transaction *transaction, struct srv6_error *err)
{
	srv6_for_each_item(struct problem, problem, &transaction->plan.errors) {
		srv6_error_set(err, problem->status, 0, "%s", problem->reason);
		if (problem->line || problem->status != SRV6_BAD_INPUT)
			reading_locate(&transaction->reading, problem->line, err);
		reading_count_error(&transaction->reading, err);
	}
	if (transaction->plan.first && transaction->reading.complaints)
		return srv6_refused(err, 0, "the kernel has changed meanwhile");
	return reading_check(&transaction->reading, err);
}

/*
 * Reads the kernel, and plans the next round. A watch first tries with only apply's own routes, and
 * reads all routes only if the plan needs them.
 */
static int plan_round(struct srv6_transaction *transaction, struct srv6_error *err)
{
	struct apply *apply = transaction->apply;
	struct state *state = &transaction->state;
	struct goal *goal = &apply->goal;

	blocks_free(&goal->blocks);
	if (copy_blocks(&goal->blocks, &apply->rollback->blocks, err) ||
	    copy_blocks(&goal->blocks, &apply->refused, err) ||
	    (transaction->round && copy_blocks(&goal->blocks, transaction->round->paused, err)))
		return -1;
	for (;; state->has_only_own_routes = false) {
		if (read_kernel(transaction, err) ||
		    plan_make(&transaction->plan, state, goal, err))
			return -1;
		if (!state->has_only_own_routes ||
		    (!state->lacks_routes && !needs_snapshot(transaction)))
			break;
	}
	return report_errors(transaction, err)		  ?:
		       ownership_update(transaction, err) ?:
							    transaction_list_waits(transaction, err);
}

static void set_goal(struct srv6_transaction *transaction)
{
	static const struct srv6_object *const marked[] = {
		&srv6_route_object,	&srv6_nexthop_object, &srv6_rule_object,
		&srv6_neighbour_object, &srv6_address_object, &srv6_device_object,
	};
	const struct srv6_transaction_options *options = &transaction->options;
	struct apply *apply = transaction->apply;

	apply->goal = (struct goal){
		.objects = &apply->configuration.wanted,
		.adopts = options->adopts,
		.force = options->force,
		.partial = options->partial,
		.predicts = options->is_dry_run || (options->partial && !transaction->is_locked),
		.owner = ownership_of,
		.doubt = doubt_of,
		.arg = apply,
		.cut_off_reason = apply->configuration.cut_off_reason,
		.skipped = &apply->configuration.skipped,
	};
	for (size_t i = 0; i < ARRAY_SIZE(marked); i++)
		apply->goal.rows |= row_bit(marked[i]);
}

int srv6_transaction_read_files(struct srv6_transaction *transaction, struct srv6_files *files,
				struct srv6_error *err)
{
	struct apply *apply = calloc(1, sizeof(*apply));
	const struct round *round = transaction->round;

	if (!apply)
		return srv6_no_memory(err);
	transaction->apply = apply;
	apply->configuration =
		(struct configuration){ &transaction->reading, files, { &transaction->pool } };
	apply->rollback = round ? round->rollback : &apply->own_rollback;
	transaction->reading.key_files = &files->keys;
	transaction->reading.skips_errors = round && round->skips_errors;
	transaction->state.has_only_own_routes = round != NULL;
	transaction->snapshot.is_of_apply = true;
	transaction->undo_file.kind = transaction->options.confirm ? UNDO_FILE_UNCONFIRMED :
								     UNDO_FILE_APPLY;

	if (configuration_read(&apply->configuration, err))
		return -1;
	remarks_name_skipped(transaction);
	if (reading_check(&transaction->reading, err))
		return -1;
	if (!round)
		srv6_files_drop_texts(files);
	if (!transaction->is_locked)
		transaction_note_unfinished(transaction);

	set_goal(transaction);
	if (ownership_load(transaction, err) || plan_round(transaction, err))
		return -1;
	remarks_tell(transaction);
	return 0;
}

void apply_free(struct apply *apply)
{
	if (!apply)
		return;
	configuration_free(&apply->configuration);
	blocks_free(&apply->goal.blocks);
	blocks_free(&apply->own_rollback.blocks);
	blocks_free(&apply->refused);
	srv6_record_free(&apply->record);
	srv6_array_free(&apply->early_losses);
	free(apply);
}

/*
 * Drops a reset that the kernel has refused, and returns true if it did. A setting's earlier value
 * may no longer be valid, and that must not make every later apply fail.
 */
static bool gives_up_reset(struct srv6_transaction *transaction, const struct entry *op,
			   const struct srv6_error *err)
{
	const struct srv6_key key = entry_key(op);
	struct entry *reset = store_find(&transaction->apply->configuration.wanted, &key, NULL);
	char label[SRV6_LABEL_TEXT];

	if (!reset || !reset->is_reset || err->errnum == EPERM ||
	    (!key.object->is_setting && !srv6_error_is_absence(err)))
		return false;
	reset->is_removed = true;
	if (transaction->options.note && !srv6_error_is_absence(err))
		transaction->options.note("%s stays as it is: %s", entry_label(op, label),
					  err->text);
	return true;
}

static int hear_refusal(struct entry *op, struct srv6_error *err, void *arg)
{
	struct srv6_transaction *transaction = arg;
	const struct srv6_key key = entry_key(op);
	struct block *block;

	if (gives_up_reset(transaction, op, err))
		return 1;
	if (!transaction->options.partial)
		return 0;
	/*
	 * Without CAP_NET_ADMIN, EPERM is fatal. With it, a line that needs more privilege only
	 * waits.
	 */
	if (err->errnum == EPERM && !srv6_nl_is_privileged(transaction->nl))
		return reading_locate(&transaction->reading, op->line, err);
	/* Another program has a route with this key, so the next plan must read all routes. */
	if (err->errnum == EEXIST && entry_is_route(op) && transaction->state.has_only_own_routes) {
		transaction->state.lacks_routes = true;
		return 0;
	}
	err->text[400] = '\0';
	block = blocks_add(&transaction->apply->refused, &key, err->text, err);
	if (!block)
		return -1;
	block->refusals++;
	return 0;
}

static int store_record(struct srv6_transaction *transaction, enum srv6_record_state state,
			struct srv6_error *err)
{
	return srv6_record_store(&transaction->apply->record, state, &transaction->reading.devices,
				 err);
}

/*
 * Ends a round, and drops the operations that were not sent. If there is a snapshot, the sent
 * operations stay in the plan for a possible undo. Otherwise the accepted ones move to
 * `transaction->kept`.
 */
static int close_round(struct srv6_transaction *transaction, struct srv6_error *err)
{
	struct plan *plan = &transaction->plan;

	for_each_entry_from(op, &plan->ops, plan->first)
		op->is_removed = op->status == OP_PENDING;
	plan->first = plan->ops.count;
	if (transaction->has_snapshot)
		return 0;
	for_each_entry(op, &plan->ops)
		if (op->status == OP_DONE && !op->is_hidden &&
		    !store_copy(&transaction->kept, op, err))
			return -1;
	store_truncate(&plan->ops, plan->first = 0);
	return 0;
}

/*
 * Sets `quiet_until` if this round has created a device or, in a repeated round, has had to write a
 * device's sysctl again. Another program may be about to overwrite such sysctls, so they are
 * checked again after a delay.
 */
static void expect_interference(struct srv6_transaction *transaction, bool is_repeat)
{
	struct apply *apply = transaction->apply;
	bool has_sysctls = false, is_new = false;

	for_each_entry_from(op, &transaction->plan.ops, transaction->plan.first)
		is_new |= op->status == OP_DONE &&
			  (is_repeat ?
				   is_device_sysctl(op) :
				   op->verb == SRV6_ADD && entry_kind(op) == &srv6_device_object);
	if (!is_new || transaction->round)
		return;
	for_each_entry(line, &apply->configuration.wanted)
		has_sysctls |= is_device_sysctl(line);
	if (has_sysctls)
		apply->quiet_until = srv6_seconds() + QUIET_SECONDS;
}

static bool can_be_undone(const struct srv6_transaction *transaction)
{
	return !transaction->options.partial || utarray_len(&transaction->apply->early_losses);
}

static int run_round(struct srv6_transaction *transaction, struct srv6_error *err)
{
	struct apply *apply = transaction->apply;
	struct run *run = &transaction->run;

	srv6_for_each_item(struct early_loss, loss, &transaction->plan.early_losses)
		if (srv6_push(&apply->early_losses, *loss, err))
			return -1;
	if (needs_snapshot(transaction) && transaction_save(transaction, err))
		return -1;
	if (store_record(transaction, SRV6_RECORD_DURING, err))
		return srv6_hint(err, "that is the record of what apply owns");

	/*
	 * A run that cannot be undone must not stop halfway, since it may not yet have replaced
	 * what it has deleted.
	 */
	run->finishes = !can_be_undone(transaction);
	/*
	 * A watch normally does not wait for a carrier or an address, since its next round will
	 * retry. But if this round has early deletes, a refused line would make it roll back, so it
	 * waits as a plain apply does.
	 */
	run->timeout = transaction->round && run->finishes ? 0 : transaction->options.timeout;
	if (transaction_send(transaction, err) || transaction_check_run(transaction, err))
		return -1;
	if (run->refusals) {
		apply->refusal = run->refusal;
		reading_locate(&transaction->reading, run->first_refused->line, &apply->refusal);
		apply->rollback->ifindex = apply->rollback->blocks.first ?
						   apply->rollback->ifindex :
						   run->unready_ifindex;
		apply->goal.predicts = true;
		transaction->state.has_only_own_routes &= !transaction->state.lacks_routes;
	}
	return 0;
}

static bool has_unreplaced_loss(const struct srv6_transaction *transaction)
{
	srv6_for_each_item(struct early_loss, loss, &transaction->apply->early_losses)
		if (plan_fails_to_replace(&transaction->plan, loss))
			return true;
	return false;
}

/* Blocks the early deletes that cause these losses, giving the text of `err` as the reason. */
static int block_early_deletes(struct srv6_transaction *transaction, const UT_array *early_losses,
			       struct srv6_error *err)
{
	char reason[640];

	snprintf(reason, sizeof(reason), "it was tried and taken back, for this: %.570s",
		 err->text);
	srv6_for_each_item(struct early_loss, loss, early_losses)
		if (!blocks_add(&transaction->apply->rollback->blocks, &loss->delete, reason, err))
			return -1;
	return 0;
}

static int roll_back(struct srv6_transaction *transaction, struct srv6_error *err)
{
	struct apply *apply = transaction->apply;
	const struct srv6_wait *wait = srv6_items(&transaction->waits);

	*err = apply->refusal;
	if (!*err->text && wait)
		srv6_wait_format(wait, err->text, sizeof(err->text));
	if (block_early_deletes(transaction, &apply->early_losses, err))
		return -1;
	store_truncate(&transaction->plan.ops, transaction->plan.first);
	transaction_undo(transaction, err);
	transaction->options.complain(err);

	srv6_array_clear(&apply->early_losses);
	blocks_free(&apply->refused);
	store_truncate(&transaction->plan.ops, transaction->plan.first = 0);
	return plan_round(transaction, err);
}

/*
 * Gives up on operations that the kernel keeps accepting, but that each new plan needs again. A
 * plain apply fails. A partial apply blocks the operations, and plans again.
 */
static int give_up(struct srv6_transaction *transaction, struct srv6_error *err)
{
	char label[SRV6_LABEL_TEXT];

	for_each_entry_from(op, &transaction->plan.ops, transaction->plan.first) {
		const struct srv6_key key = entry_key(op);

		srv6_refused(
			err, 0,
			"the kernel stores it in another form, or another program keeps changing %s",
			entry_label(op, label));
		if (!transaction->options.partial &&
		    (op->line || op_position == transaction->plan.ops.count))
			return reading_locate(&transaction->reading, op->line, err);
		if (!blocks_add(&transaction->apply->refused, &key, err->text, err))
			return -1;
	}
	return plan_round(transaction, err);
}

/*
 * Checks that an undo could restore everything that the plan removes. If not, a plain apply fails,
 * and a partial apply blocks its early deletes and plans again.
 */
static int check_recoverable(struct srv6_transaction *transaction, struct srv6_error *err)
{
	const struct plan *plan = &transaction->plan;

	if ((transaction->options.partial && !utarray_len(&plan->early_losses)) ||
	    !snapshot_check_recoverable(&transaction->state, err))
		return 0;
	if (!transaction->options.partial)
		return -1;
	return block_early_deletes(transaction, &plan->early_losses, err) ?:
		       plan_round(transaction, err);
}

/*
 * Reads the kernel again, and plans the next round. If nothing differs but `quiet_until` has not
 * passed, it waits until then and checks once more.
 */
static int read_back(struct srv6_transaction *transaction, struct srv6_error *err)
{
	const struct plan *plan = &transaction->plan;
	const double until = transaction->apply->quiet_until;

	if (close_round(transaction, err) || plan_round(transaction, err))
		return -1;
	if (has_unreplaced_loss(transaction))
		return roll_back(transaction, err);
	if (plan->ops.count > plan->first || srv6_seconds() >= until)
		return 0;
	while (srv6_seconds() < until && !transaction_must_stop(transaction))
		usleep(PAUSE_MICROSECONDS);
	return plan_round(transaction, err);
}

static void note_sids_renewed(struct srv6_transaction *transaction)
{
	if (kinds_have(transaction->apply->configuration.covered, SRV6_OBJECT_ROUTE, AF_INET6))
		srv6_sids_note_vrfs(&transaction->reading.devices);
}

/*
 * Runs rounds until the kernel matches the configuration. Sets `*is_read_back` to true if the state
 * was read from the kernel after the last operation.
 */
static int converge(struct srv6_transaction *transaction, bool *is_read_back,
		    struct srv6_error *err)
{
	const struct plan *plan = &transaction->plan;
	const struct run *run = &transaction->run;
	unsigned int repeats = 0;

	*is_read_back = true;
	while (plan->ops.count > plan->first) {
		if (check_recoverable(transaction, err) || run_round(transaction, err))
			return -1;
		if (!run->refusals)
			note_sids_renewed(transaction);
		*is_read_back = run->needs_read_back;
		if (!*is_read_back)
			return 0;

		expect_interference(transaction, repeats > 0);
		repeats += !run->refusals;
		if (read_back(transaction, err))
			return -1;
		if (repeats > MOST_REPEATS && plan->ops.count > plan->first &&
		    give_up(transaction, err))
			return -1;
	}
	note_sids_renewed(transaction);
	return 0;
}

/*
 * Restores the objects that the apply has removed or changed unintentionally. That can happen only
 * if the plan affects something other than routes. Returns 1 if it has sent a repair, 0 if none was
 * needed, or -1 on error.
 */
static int repair_side_effects(struct srv6_transaction *transaction, bool is_read_back,
			       struct srv6_error *err)
{
	struct snapshot *snapshot = &transaction->snapshot;
	bool can_have_any = false;
	int ret;

	for_each_entry(saved, &snapshot->saved.objects)
		can_have_any |= !entry_is_route(saved) && (saved->is_changed || saved->is_at_risk);
	if (!transaction->has_snapshot || !can_have_any)
		return 0;
	if (is_read_back)
		state_rewind(&transaction->state);
	else
		state_free(&transaction->state);
	ret = undo_side_effects(snapshot, &transaction->state, err);
	if (ret >= 0 || (!transaction->options.partial && !transaction->options.force))
		return ret;
	if (transaction->options.note && !transaction->options.force)
		transaction->options.note("%s", err->text);
	return 1;
}

/*
 * Alternates between applying the configuration and repairing side effects. A repair has side
 * effects of its own, so the kernel is compared with the configuration again after each repair.
 */
static int converge_and_repair(struct srv6_transaction *transaction, struct srv6_error *err)
{
	const struct plan *plan = &transaction->plan;
	bool is_read_back;

	for (int turn = 0; turn < MOST_REPEATS; turn++) {
		const int ret = converge(transaction, &is_read_back, err) ?:
					repair_side_effects(transaction, is_read_back, err);

		if (ret <= 0)
			return ret;
		if (read_back(transaction, err))
			return -1;
		if (plan->ops.count == plan->first)
			return 0;
	}
	return srv6_refused(
		err, 0,
		"the kernel does not keep the configuration together with the objects that were there before");
}

/*
 * Waits for the user to confirm the changes. If they are not confirmed, this updates the snapshot
 * and fails, so that the undo preserves what other programs have done meanwhile.
 */
static int await_confirmation(struct srv6_transaction *transaction, struct srv6_error *err)
{
	const struct srv6_transaction_options *options = &transaction->options;
	struct srv6_error why;

	state_free(&transaction->state);
	if (snapshot_mark_changes(&transaction->snapshot, err))
		return -1;
	if (!options->confirm(transaction, options->confirm_arg, err))
		return 0;
	if (snapshot_refresh(&transaction->snapshot, &why))
		srv6_hint(err, "%.2000s", why.text);
	return -1;
}

static int fail(struct srv6_transaction *transaction, struct srv6_error *err)
{
	struct srv6_error why;

	if (!can_be_undone(transaction)) {
		transaction_forget_snapshot(transaction);
		return srv6_hint(err, "with --partial, what was made stays");
	}
	if (transaction_undo(transaction, err) && !transaction->kept.count &&
	    store_record(transaction, SRV6_RECORD_BEFORE, &why))
		srv6_hint(err, "%.2000s", why.text);
	return -1;
}

int transaction_run_apply(struct srv6_transaction *transaction, struct srv6_error *err)
{
	struct run *run = &transaction->run;

	run->checks_echoes = true;
	run->refused = hear_refusal;
	if (transaction->options.partial) {
		run->on_refusal = FINISH_GROUP;
		run->send_or_take_back = srv6_change_make;
	}
	if (transaction_must_stop(transaction))
		return srv6_refused(err, 0, "interrupted; nothing was changed");

	if (converge_and_repair(transaction, err) ||
	    (transaction->options.confirm && await_confirmation(transaction, err)))
		return fail(transaction, err);
	/*
	 * Delete the undo file before writing the final ownership record. In the other order, a
	 * kill between the two steps would leave both files. The next srv6ctl would then undo the
	 * changes, while the record still described them as made.
	 */
	undo_file_remove(&transaction->undo_file);
	if (store_record(transaction, SRV6_RECORD_AFTER, err)) {
		srv6_hint(err, "that is the record of what apply owns");
		return fail(transaction, err);
	}
	transaction_forget_snapshot(transaction);
	return 0;
}
