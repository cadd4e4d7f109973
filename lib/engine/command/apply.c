// SPDX-License-Identifier: GPL-2.0-only
/*
 * An apply works in rounds. Each round reads the kernel, plans towards the configuration, and runs the plan.
 * It ends when a plan is empty, so a habit of the kernel's that the model lacks costs one more round, and
 * not a wrong result. Last, it puts back whatever else the kernel has changed along the way.
 *
 * A refusal ends a plain apply, which is then undone. With --partial it only blocks that operation, and the
 * next plan works around it. But some changes must delete before they make, as when a nexthop becomes a
 * group. If a line then waits that was to make up for such a delete, the apply is rolled back, and goes on
 * without deleting anything.
 */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include <srv6/sid.h>
#include <srv6/sysctl.h>
#include <srv6/udev.h>

#include "command/transaction.h"

/* So many rounds may send something again that the kernel has accepted before. */
#define MOST_REPEATS 5
/* udev and its like set the sysctls of a new device just after we have. */
#define QUIET_SECONDS 1.0
#define PAUSE_MICROSECONDS 50000

static const char *doubt_of(const struct entry *found, void *arg)
{
	const struct srv6_key key = entry_key(found);
	struct apply *apply = arg;
	const struct block *rollback = (const void *)apply->rollback->blocks.first;

	/* After a rollback the node is between two configurations, and may need all that it has. */
	if (rollback)
		return rollback->reason;
	return removal_doubt(&apply->configuration, entry_object(found), &key);
}

static bool is_device_sysctl(const struct entry *entry)
{
	return entry_object(entry) == &srv6_sysctl_object &&
	       entry->body->phase == SRV6_PHASE_DEVICES;
}

/* A watch does not wait for udev, since a later round repairs what udev overwrites. */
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

/* A SID drops every packet once its VRF has been made again, and no listing shows that. */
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

/* A plain apply can always be undone. A partial one saves the earlier state only if it can do harm. */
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

/* Reads the kernel, and plans the next round. A watch first tries without other programs' routes. */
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

/* The earlier value of a setting may no longer be possible, and must not hold up all the rest for good. */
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
	/* With CAP_NET_ADMIN, a line that needs more than that only waits. */
	if (err->errnum == EPERM && !srv6_nl_is_privileged(transaction->nl))
		return reading_locate(&transaction->reading, op->line, err);
	/* Another program's route has its key, and the next plan must see that one. */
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

/* Leaves the operations that have been sent in the plan, or else with those that no undo takes back. */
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

/* After a new device, or a sysctl that had to be written again, its sysctls must stay as written for a while. */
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

	/* What cannot be undone must get to the operations that make up for its deletes. */
	run->finishes = !can_be_undone(transaction);
	/* A watch's next round will do, unless a line that waits has this one undone. */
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

/* Blocks the deletes that cause these losses, for the reason in `err`. */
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

/* The kernel accepts these operations, and the next plan has them again. */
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

/* An undo could not bring back all that the plan removes. With --partial, its early deletes then wait. */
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

/* Plans the next round from a fresh listing. If nothing differs, it looks again once the quiet time is over. */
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

/* Sets `*is_read_back` if the state is a listing from after the last operation. */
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

/* Only a plan that removes more than routes can have side effects. Returns 1 if it has sent a repair. */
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

/* A repair has side effects of its own, so the configuration is read back after it too. */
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
		err, 0, "the kernel does not keep the configuration beside what was there before");
}

/* If the changes are not confirmed, the undo must leave alone what other programs have done since. */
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
	/* The undo file goes first, so that a kill between the two cannot undo what the record says is done. */
	undo_file_remove(&transaction->undo_file);
	if (store_record(transaction, SRV6_RECORD_AFTER, err)) {
		srv6_hint(err, "that is the record of what apply owns");
		return fail(transaction, err);
	}
	transaction_forget_snapshot(transaction);
	return 0;
}
