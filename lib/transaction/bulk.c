// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sending routes many to a system call. A queued step counts as done until its refusal is heard,
 * and the kernel runs the rest of a send after refusing one of its requests. Two things need more:
 *
 *  - An encapsulation's memory can run short for a moment. Such a step is sent again, alone.
 *  - An IPv6 delete ignores the encap and the type, so it is "blind". One that names them is looked
 *    up in a listing first, and only the route that it describes is deleted.
 */
#include <errno.h>
#include <srv6/fib.h>

#include "run.h"

static int hear_refusal(uint32_t tag, void *arg, struct srv6_error *err)
{
	struct run *run = arg;
	struct step *step = steps_tagged(&run->transaction->steps, tag);
	struct srv6_change change;
	struct srv6_error unused;

	if (err->errnum == ENOMEM) {
		step->state = STEP_RETRY;
		run->first_retry = run->first_retry ?: step;
		return 0;
	}
	step->state = STEP_REFUSED;
	if (!step_unpack(step, &change, &unused))
		srv6_fib_explain(&change.route, err);
	run_refused(run, step, err);
	return 0;
}

int bulk_start(struct run *run, struct srv6_error *err)
{
	run->batch = srv6_batch_new(run->transaction->nl, hear_refusal, run, err);
	return run->batch ? 0 : -1;
}

void bulk_free(struct run *run)
{
	srv6_batch_free(run->batch);
	steps_free(&run->listing);
}

/* Whether a later step of the same key has run, so that this one would now come out of order. */
static bool is_overtaken(const struct steps *steps, const struct step *step)
{
	const struct srv6_key key = step_key(step);

	for_each_step_at(other, steps, &key)
		if (other > step && other->state == STEP_DONE)
			return true;
	return false;
}

/* A request that is sent alone waits for memory, which a batch cannot. */
static int send_again(struct run *run, const struct step *step, struct srv6_error *err)
{
	struct srv6_change change;

	if (is_overtaken(&run->transaction->steps, step))
		return srv6_refused(err, ENOMEM, "the kernel says");
	if (step_unpack(step, &change, err))
		return -1;
	return srv6_change_send(run->transaction->nl, &change, err);
}

int bulk_settle(struct run *run, struct srv6_error *err)
{
	struct steps *steps = &run->transaction->steps;
	struct step *step;

	if (srv6_batch_flush(run->batch, err))
		return -1;
	if (!run->first_retry)
		return 0;
	if (steps_index(steps, err))
		return -1;

	step = run->first_retry;
	run->first_retry = NULL;
	for (; step && step->state != STEP_PENDING; step = steps_after(steps, step)) {
		if (step->state != STEP_RETRY)
			continue;
		step->state = STEP_DONE;
		if (send_again(run, step, err)) {
			step->state = STEP_REFUSED;
			run_refused(run, step, err);
		}
	}
	return 0;
}

void bulk_forget_listing(struct run *run)
{
	run->listed_at = NULL;
}

static int keep_if_named(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(found);
	struct run *run = arg;

	if (!steps_have(&run->transaction->steps, &key))
		return 0;
	return steps_add_found(&run->listing, found, err);
}

/* A listing serves for a key until a step touches that key. */
static bool listing_serves(const struct run *run, const struct step *step,
			   const struct srv6_key *key)
{
	if (!run->listed_at)
		return false;
	for_each_step_at(other, &run->transaction->steps, key)
		if (other >= run->listed_at && other < step)
			return false;
	return true;
}

static int make_listing(struct run *run, const struct step *step, struct srv6_error *err)
{
	const struct srv6_scope scope = { run->transaction->nl, AF_INET6 };

	steps_free(&run->listing);
	run->listed_at = step;
	if (bulk_settle(run, err))
		return -1;
	if (steps_index(&run->transaction->steps, err))
		return -1;
	if (srv6_route_object.dump(&scope, keep_if_named, run, err))
		return -1;
	return steps_index(&run->listing, err);
}

/* The first route of the listing that the selector describes, or NULL. */
static const struct step *find_listed(const struct run *run, const struct srv6_route *selector,
				      const struct srv6_key *key)
{
	const struct step *first = NULL;
	struct srv6_change listed;
	struct srv6_error unused;

	for_each_step_at(step, &run->listing, key) {
		if (step_unpack(step, &listed, &unused))
			continue;
		if (listed.route.from.len == selector->from.len &&
		    srv6_route_matches(selector, &listed.route))
			first = step;
	}
	return first;
}

static int refuse_absent(struct run *run, struct step *step, struct srv6_error *err)
{
	/* An earlier step's refusal must be heard first. */
	if (bulk_settle(run, err))
		return -1;
	step->state = STEP_REFUSED;
	srv6_refused(err, 0, "no such route");
	run_refused(run, step, err);
	return 0;
}

static int queue_blind_delete(struct run *run, struct step *step, const struct srv6_route *selector,
			      struct srv6_error *err)
{
	const struct srv6_key key = step_key(step);
	const struct step *listed;
	struct srv6_change found;
	struct nl_msg *request;

	if (!listing_serves(run, step, &key) && make_listing(run, step, err))
		return -1;
	if (run->failed)
		return 0;
	listed = find_listed(run, selector, &key);
	if (!listed)
		return refuse_absent(run, step, err);

	if (step_unpack(listed, &found, err))
		return -1;
	srv6_delete_narrow(&found.route, selector);
	request = srv6_route_encode(&found.route, SRV6_DEL, err);
	if (!request)
		return -1;
	step->state = STEP_DONE;
	return srv6_batch_take(run->batch, request, steps_tag(&run->transaction->steps, step), err);
}

int bulk_queue(struct run *run, struct step *step, struct srv6_error *err)
{
	const uint32_t tag = steps_tag(&run->transaction->steps, step);
	struct srv6_change change;

	/* The other deletes were made from a dump, so they describe their routes already. */
	if (step->verb == SRV6_DEL && step->purpose == STEP_ASKED_FOR) {
		if (step_unpack(step, &change, err))
			return -1;
		if (srv6_delete_is_blind(&change.route))
			return queue_blind_delete(run, step, &change.route, err);
	}
	step->state = STEP_DONE;
	return srv6_batch_add(run->batch, &step->message, tag, err);
}
