// SPDX-License-Identifier: GPL-2.0-only
/*
 * No one order of restoring would do: routes need nexthops, but nexthops need routes to their
 * gateways. So passes are made for as long as the kernel accepts something. Only a pass that finds
 * nothing to send shows that the earlier state is back.
 */
#include "undo.h"

/* Enough for the deepest stack of devices, each of which takes a few. */
#define MAX_PASSES 32
/* An address that was put back is of no use while it is tentative, nor a link without its carrier. */
#define MAX_WAITS 4
#define WAIT_MICROSECONDS 700000

int undo_note_outcome(struct undo *undo, int ret, const struct srv6_error *err)
{
	if (ret)
		srv6_refused(&undo->refusal, 0, "%.500s", err->text);
	else
		undo->accepted++;
	return ret;
}

/* What the transaction made goes last, when traffic has moved off it. */
static int run_pass(struct undo *undo, enum pass_kind kind, struct srv6_error *err)
{
	undo->kind = kind;
	undo->differences = 0;
	undo->accepted = 0;
	if (kind != PASS_REPORT)
		*undo->refusal.text = '\0';
	if (undo_follow_news(undo, NULL, err))
		return -1;
	if (undo_objects(undo, err))
		return -1;
	if (undo_routes(undo, err))
		return -1;
	undo->passes++;
	return undo_made(undo, false, err);
}

static int make_indexes(struct undo *undo, struct srv6_error *err)
{
	struct steps *const lists[] = { &undo->snapshot->transaction->steps,
					&undo->snapshot->routes, &undo->resent, &undo->lost_bases };

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		if (steps_index(lists[i], err))
			return -1;
	return 0;
}

static int restore(struct undo *undo, struct srv6_error *err)
{
	const bool may_be_early = undo->snapshot->addresses_at_risk ||
				  (undo->snapshot->sweeps.anywhere & SRV6_SWEEP_CARRIER);
	unsigned int waits = may_be_early ? MAX_WAITS : 0;

	if (make_indexes(undo, err))
		return -1;
	if (undo_follow_news(undo, NULL, err))
		return -1;
	if (undo_made(undo, true, err))
		return -1;
	while (undo->passes < MAX_PASSES) {
		if (run_pass(undo, PASS_RESTORE, err))
			return -1;
		if (undo->accepted)
			continue;
		if (!undo->differences)
			return 0;
		if (!waits)
			break;
		waits--;
		usleep(WAIT_MICROSECONDS);
	}
	if (run_pass(undo, PASS_SUBSTITUTE, err))
		return -1;
	undo_report_begin(undo);
	if (run_pass(undo, PASS_REPORT, err))
		return -1;
	return undo_report_end(undo, err);
}

int undo_transaction(struct snapshot *snapshot, struct srv6_error *err)
{
	struct undo undo = { snapshot, snapshot->transaction->nl };
	const int ret = restore(&undo, err);

	if (undo.mend)
		fclose(undo.mend);
	steps_free(&undo.resent);
	steps_free(&undo.lost_bases);
	if (!snapshot->journal || !srv6_journal_has_gap(snapshot->journal))
		return ret;
	if (!ret)
		srv6_refused(err, 0, "no difference is known");
	return srv6_hint(
		err,
		"other programs made changes too fast to follow, so a route that they withdrew may be back");
}
