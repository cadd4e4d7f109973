// SPDX-License-Identifier: GPL-2.0-only
/* Sending a plan's steps: routes in batches, the rest one by one. */
#include <errno.h>

#include "undo.h"

#define PROGRESS_STEPS 4096

struct run {
	struct srv6_plan *plan;
	bool goes_on; /* after a refusal, and so never undoes */
	struct snapshot snapshot;
	struct srv6_batch *batch;
	unsigned int kept, dropped; /* features that this kernel is known to have, and to lack */
	struct step *again; /* the first that wants another try */
	struct steps listed; /* the IPv6 routes that the plan names, for blind deletes */
	const struct step *listed_at; /* NULL: they must be listed again */
	bool failed;
	struct srv6_error *failure;
};

static int fail(struct run *run, struct step *step, struct srv6_error *err)
{
	const bool removes = run->plan->declared && step->verb == SRV6_DEL;

	if (step->state != STEP_DONE || !(step->features & run->dropped))
		step->state = STEP_FAILED;
	/* What a configuration no longer wants may have gone with something else. */
	if (removes && !step->line &&
	    (err->errnum == ESRCH || err->errnum == ENOENT || err->errnum == ENODEV))
		return 0;
	if (removes && err->errnum == ESRCH)
		srv6_refused(
			err, 0,
			"another tool has added a next hop to this route; --force overwrites it");
	err->status = SRV6_REFUSED;
	if (run->goes_on)
		return plan_complain(run->plan, step->line, err);
	if (!run->failed) {
		plan_locate(run->plan, step->line, err);
		*run->failure = *err;
	}
	run->failed = true;
	return 0;
}

static int hear_refusal(uint32_t tag, void *arg, struct srv6_error *err)
{
	struct run *run = arg;
	struct step *step = steps_tagged(&run->plan->steps, tag);
	struct srv6_change change;
	struct srv6_error unused;

	if (err->errnum == ENOMEM) {
		step->state = STEP_AGAIN;
		run->again = run->again ?: step;
		return 0;
	}
	if (!step_unpack(step, &change, &unused))
		srv6_fib_explain(&change.route, err);
	return fail(run, step, err);
}

static bool is_overtaken(const struct steps *steps, const struct step *step)
{
	const struct step_key key = step_key(step);

	for_each_step_at(other, steps, &key)
		if (other > step && other->state == STEP_DONE)
			return true;
	return false;
}

/* Leaves nothing in flight. A single request waits for memory, which a batch cannot. */
static int settle(struct run *run, struct srv6_error *err)
{
	struct steps *steps = &run->plan->steps;
	struct srv6_change change;

	if (srv6_batch_flush(run->batch, err) || (run->again && steps_index(steps, err)))
		return -1;
	for (struct step *step = run->again; step && step->state; step = steps_after(steps, step)) {
		if (step->state != STEP_AGAIN)
			continue;
		step->state = STEP_DONE;
		if (is_overtaken(steps, step) ?
			    srv6_refused(err, ENOMEM, "the kernel says") :
			    step_unpack(step, &change, err) ||
				    srv6_change_send(run->plan->nl, &change, NULL, err))
			fail(run, step, err);
	}
	run->again = NULL;
	return 0;
}

static int keep_named(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	const struct step_key key = route_key(route);
	struct run *run = arg;

	if (!steps_find(&run->plan->steps, &key, NULL))
		return 0;
	return steps_add_message(&run->listed, SRV6_OBJECT_ROUTE, SRV6_ADD, route->message, err) ?
		       0 :
		       -1;
}

/* One listing serves until a step touches the prefix. */
static int refresh_listing(struct run *run, const struct step *step, const struct step_key *key,
			   struct srv6_error *err)
{
	if (steps_index(&run->plan->steps, err))
		return -1;
	for_each_step_at(other, &run->plan->steps, key)
		if (run->listed_at && other >= run->listed_at && other < step)
			run->listed_at = NULL;
	if (run->listed_at)
		return 0;
	steps_free(&run->listed);
	run->listed_at = step;
	return settle(run, err)								?:
		       srv6_fib_list_all(run->plan->nl, AF_INET6, keep_named, run, err) ?:
		       steps_index(&run->listed, err);
}

static int queue_blind_delete(struct run *run, struct step *step, const struct srv6_route *selector,
			      struct srv6_error *err)
{
	const struct step_key key = route_key(selector);
	const struct step *first = NULL;
	struct srv6_change found;
	struct nl_msg *request;
	int ret;

	if (refresh_listing(run, step, &key, err))
		return -1;
	if (run->failed)
		return 0;
	for_each_step_at(listed, &run->listed, &key)
		if (!step_unpack(listed, &found, err) &&
		    found.route.from.len == selector->from.len &&
		    srv6_route_matches(selector, &found.route))
			first = listed;
	if (!first) {
		if (settle(run, err))
			return -1;
		srv6_refused(err, 0, "no such route");
		return fail(run, step, err);
	}
	if (step_unpack(first, &found, err))
		return -1;
	srv6_delete_narrow(&found.route, selector);
	request = srv6_route_encode(&found.route, SRV6_DEL, err);
	step->state = STEP_DONE;
	ret = request ? srv6_batch_add(run->batch, nlmsg_hdr(request),
				       steps_tag(&run->plan->steps, step), err) :
			-1;
	nlmsg_free(request);
	return ret;
}

static int queue(struct run *run, struct step *step, struct srv6_error *err)
{
	struct srv6_change change;

	if (step->verb == SRV6_DEL && !run->plan->declared) {
		if (step_unpack(step, &change, err))
			return -1;
		if (srv6_delete_is_blind(&change.route))
			return queue_blind_delete(run, step, &change.route, err);
	}
	step->state = STEP_DONE;
	return srv6_batch_add(run->batch, &step->message, steps_tag(&run->plan->steps, step), err);
}

/* NOLINTBEGIN(misc-no-recursion): under --force, a step that is read back is a plan of its own. */

/* The first use of a feature is read back. */
static int try_step(struct run *run, struct step *step, struct srv6_change *change,
		    struct srv6_error *err)
{
	const unsigned int untried = step->features & ~run->kept;
	unsigned int kept = step->features;

	if (srv6_features_verify(untried, ~run->dropped, err))
		return -1;
	if (run->goes_on ? srv6_change_make(run->plan->nl, change, err) :
			   srv6_change_send(run->plan->nl, change, untried ? &kept : NULL, err))
		return -1;
	step->state = STEP_DONE;
	run->kept |= kept;
	run->dropped |= untried & ~kept;
	if (step->object != SRV6_OBJECT_ROUTE && !run->goes_on &&
	    (step->verb == SRV6_ADD ||
	     (step->object == SRV6_OBJECT_NEXTHOP && step->verb == SRV6_REPLACE &&
	      !steps_nexthop(&run->snapshot.nexthops, change->nexthop.id))) &&
	    !steps_add(&run->snapshot.made, change, 0, err))
		return -1;
	return srv6_features_verify(untried, kept, err);
}

static int send_alone(struct run *run, struct step *step, struct srv6_error *err)
{
	struct srv6_change change;

	if (settle(run, err) || step_unpack(step, &change, err))
		return -1;
	if (step->object != SRV6_OBJECT_ROUTE || step->verb == SRV6_FLUSH)
		run->listed_at = NULL;
	return !run->failed && try_step(run, step, &change, err) ? fail(run, step, err) : 0;
}

/* Such a delete asks whether a leg is ours, and what follows must wait for the answer. */
static bool is_question(const struct run *run, const struct step *step)
{
	return run->plan->declared && step->verb == SRV6_DEL && step->line;
}

static int send_all(struct run *run, struct srv6_error *err)
{
	const struct srv6_plan_options *options = &run->plan->options;
	size_t done = 0;

	for_each_step(step, &run->plan->steps) {
		const bool batched = step->object == SRV6_OBJECT_ROUTE &&
				     step->verb != SRV6_FLUSH && !(step->features & ~run->kept);

		if (options->stop && *options->stop) {
			if (settle(run, err))
				return -1;
			run->goes_on = false;
			srv6_refused(err, 0, "interrupted");
			return fail(run, &(struct step){ step->line }, err);
		}
		if ((batched ? queue(run, step, err) : send_alone(run, step, err)) ||
		    ((run->again || is_question(run, step)) && settle(run, err)))
			return -1;
		if (run->failed)
			break;
		if (options->progress && !(++done % PROGRESS_STEPS))
			options->progress(done, run->plan->steps.count);
	}
	return settle(run, err);
}

static int conclude(struct run *run, struct srv6_error *err)
{
	struct srv6_plan *plan = run->plan;
	struct srv6_error why;
	bool any = false;

	if (plan->options.force && !plan->declared) {
		if (run->failed)
			return srv6_hint(err, "with --force, the lines before it stay");
		return plan->complaints ?
			       srv6_refused(err, 0,
					    "%zu of %zu changes failed; the others were made",
					    plan->complaints, plan->steps.count) :
			       0;
	}
	if (!run->failed)
		return 0;
	for_each_step(step, &plan->steps)
		any |= step->state == STEP_DONE;
	/* A refused step too can leave a mark, as on an IPv6 multipath route. */
	if (err->errnum != EPERM || any) {
		if (plan_undo(plan, &run->snapshot, &why))
			return srv6_hint(err, "UNDOING FAILED: %.2000s", why.text);
	}
	return srv6_hint(err, "%s", any ? "the earlier state is restored" : "nothing was changed");
}

int srv6_plan_run(struct srv6_plan *plan, struct srv6_error *err)
{
	struct run run = { plan, plan->options.force && !plan->declared, .failure = err };
	struct srv6_error scratch;
	int ret;

	run.batch = srv6_batch_new(plan->nl, hear_refusal, &run, err);
	ret = !run.batch ? -1 : run.goes_on ? 0 : snapshot_take(&run.snapshot, plan, err);
	if (!ret && send_all(&run, &scratch) && !run.failed) {
		*err = scratch;
		run.failed = true;
	}
	ret = ret ?: conclude(&run, err);
	srv6_batch_free(run.batch);
	steps_free(&run.listed);
	snapshot_free(&run.snapshot);
	return ret;
}

int srv6_change_make(struct srv6_nl *nl, struct srv6_change *change, struct srv6_error *err)
{
	struct srv6_plan plan = { nl };
	int ret;

	if (!srv6_change_features(change))
		return srv6_change_send(nl, change, NULL, err);
	ret = steps_add(&plan.steps, change, 0, err) ? srv6_plan_run(&plan, err) : -1;
	steps_free(&plan.steps);
	return ret;
}
/* NOLINTEND(misc-no-recursion) */
