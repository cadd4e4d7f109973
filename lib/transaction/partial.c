// SPDX-License-Identifier: GPL-2.0-only
/*
 * A partial run goes on after a refusal, and lists the step as waiting. Most steps that need it are
 * then refused too, by the kernel. Those that the kernel would take, and that would do harm without
 * it, are held back here.
 */
#include <errno.h>
#include <srv6/obstacle.h>

#include "fights.h"
#include "run.h"

static int defer(struct run *run, struct step *step, const struct srv6_change *change,
		 const char *reason, struct srv6_error *err)
{
	if (trial_check_wait(run, step, change, reason, err))
		return -1;
	step->state = STEP_WAITING;
	/* What stays for now may need any of them. */
	run->transaction->waits.keeps_bases |= step->is_stranded || step->verb == SRV6_DEL;
	return waits_add(run->transaction, change, step->line, reason, err);
}

/* These two return NULL if it may be sent. */
static const char *reason_to_hold_delete(const struct run *run, const struct srv6_change *delete)
{
	const struct srv6_transaction *transaction = run->transaction;
	const struct waits *waits = &transaction->waits;

	if (transaction->round && transaction->round->needs_all_routes)
		return "other programs' routes have not been read";
	if (run->done < transaction->early_deletes)
		return NULL;
	if (waits->keeps_bases && (delete->object->is_base || delete->object->address))
		return "what still uses it cannot be moved yet";
	return waits_for_successor(waits, delete);
}

static const char *reason_to_hold(struct run *run, const struct step *step,
				  const struct srv6_change *change, char text[SRV6_LABEL_TEXT])
{
	const struct srv6_key key = srv6_change_key(change);
	const struct srv6_key table = { .number = key.number };
	const struct waits *waits = &run->transaction->waits;
	const struct round *round = run->transaction->round;
	const char *reason = NULL;

	if (step->purpose == STEP_CLEANUP && step->verb == SRV6_DEL)
		reason = reason_to_hold_delete(run, change);
	else if (sweeps_under(&waits->unplaced, change))
		reason = "its device is missing, or not in its VRF yet";
	else if (change->object->bulk && srv6_keymap_find(&waits->taken_tables, &table))
		reason = "two VRFs name its table, and one of them waits";
	else if (srv6_keymap_find(&run->unproven_places, &key))
		reason = change->object->probe_failure;
	return reason || !round ? reason : fights_hold(round->fights, change, text);
}

int partial_check(struct run *run, struct step *step, struct srv6_error *err)
{
	char text[SRV6_LABEL_TEXT];
	struct srv6_change change;
	const char *reason;

	if (step->purpose == STEP_PROBE)
		return 0;
	/* Whether it may be sent depends on the routes before it. */
	if (step->purpose == STEP_CLEANUP && run->queued && bulk_settle(run, err))
		return -1;
	if (step_unpack(step, &change, err))
		return -1;
	reason = reason_to_hold(run, step, &change, text);
	run->has_deleted |= !reason && step->verb == SRV6_DEL;
	if (reason && defer(run, step, &change, reason, err))
		return transaction_locate(run->transaction, step->line, err);
	return 0;
}

struct user {
	struct srv6_nl *nl;
	const struct srv6_object *object;
};

static bool is_usable(const struct srv6_key *base, void *arg)
{
	const struct user *user = arg;

	return srv6_base_is_usable(user->nl, base, user->object);
}

/* As the kernel leaves a route or a group when one of its links goes down. */
static bool send_usable_part(struct srv6_nl *nl, struct srv6_change *change)
{
	struct user user = { nl, change->object };
	struct srv6_error unused;

	if (!change->object->narrow || !change->object->narrow(change, is_usable, &user))
		return false;
	return !srv6_change_make(nl, change, &unused);
}

int partial_refused(struct run *run, struct step *step, struct srv6_error *err)
{
	struct srv6_transaction *transaction = run->transaction;
	const struct srv6_key key = step_key(step);
	struct round *round = transaction->round;
	struct srv6_obstacle obstacle;
	struct srv6_change change;
	char reason[512];

	if (step->purpose == STEP_PROBE) {
		step->state = STEP_WAITING;
		return srv6_keymap_put(&run->unproven_places, &key, err);
	}
	if (err->errnum == EEXIST && step_object(step)->bulk && round && round->is_quick) {
		/* It then counts as no change, and is not listed. */
		if (srv6_keymap_find(round->equals, &key)) {
			step->state = STEP_WAITING;
			return 0;
		}
		round->needs_all_routes = true;
	}
	snprintf(reason, sizeof(reason), "%.400s", err->text);
	if (step_unpack(step, &change, err))
		return -1;
	obstacle = srv6_change_obstacle(transaction->nl, &transaction->devices, &change);
	if (obstacle.kind)
		snprintf(reason, sizeof(reason), "%s", obstacle.text);
	if (trial_note_refusal(run, &change, err))
		return -1;
	/* An undo would not know of that part. */
	if (obstacle.kind && run->keeps_going && send_usable_part(transaction->nl, &change)) {
		srv6_append(reason, sizeof(reason), "; the rest of it is installed");
		step->is_stranded = false;
	}
	return defer(run, step, &change, reason, err);
}
