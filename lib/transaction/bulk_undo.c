// SPDX-License-Identifier: GPL-2.0-only
/*
 * Undoing changes to routes, many to a system call.
 *
 * A pass dumps all routes, and ticks off the saved ones that are there. Any other route of a key
 * that the transaction has touched is a stray. Strays are then deleted, and the missing routes are
 * appended, from the kernel's own messages and in their old order.
 */
#include <errno.h>
#include <srv6/fib.h>

#include "undo.h"

struct pass {
	struct undo *undo;
	struct steps strays;
	struct srv6_batch *batch;
	struct srv6_change scratch; /* here, as it is too large for each call's stack */
};

/*
 * Of the routes in one place packets take the first, so their order matters. A route is therefore
 * only held against the first saved one in its place that is not ticked off yet. Returns 1 if it is
 * that one, 0 if not, or -1.
 */
static int tick_off(struct pass *pass, const struct srv6_change *found, const struct srv6_key *key,
		    struct srv6_error *err)
{
	struct srv6_change *was = &pass->scratch;
	struct step *first = NULL;
	bool same = false;

	for_each_step_at(step, &pass->undo->snapshot->routes, key) {
		if (step->state == STEP_DONE)
			continue;
		if (step_unpack(step, was, err))
			return -1;
		if (!srv6_change_same_place(was, found))
			continue;
		first = step;
		same = was->route.proto == found->route.proto &&
		       srv6_route_fulfils(&was->route, &found->route);
	}
	if (!same)
		return 0;
	first->state = STEP_DONE;
	return 1;
}

static bool is_touched(const struct undo *undo, const struct srv6_key *key)
{
	if (steps_have(&undo->snapshot->routes, key))
		return true;
	for_each_step_at(step, &undo->transaction->steps, key)
		if (step->state != STEP_PENDING)
			return true;
	return false;
}

static int examine_route(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(found);
	struct pass *pass = arg;
	const int saved = tick_off(pass, found, &key, err);

	if (saved < 0)
		return -1;
	if (saved || !is_touched(pass->undo, &key))
		return 0;
	if (srv6_change_maker(found) == SRV6_MADE_BY_KERNEL)
		return 0;
	return steps_add_found(&pass->strays, found, err);
}

/* Sends the step's message back to the kernel, unless the step is done. */
static int replay(struct pass *pass, struct step *step, enum srv6_verb verb, struct srv6_error *err)
{
	struct nl_msg *request;

	if (step->state == STEP_DONE)
		return 0;
	step->state = STEP_DONE;
	pass->undo->differences++;
	if (step_unpack(step, &pass->scratch, err))
		return -1;
	request = srv6_route_replay(&pass->scratch.route, verb, err);
	if (!request)
		return -1;
	return srv6_batch_take(pass->batch, request, 0, err);
}

/* A key at a time, so that no prefix is without a route for long. */
static int replay_all(struct pass *pass, struct srv6_error *err)
{
	for_each_step(saved, &pass->undo->snapshot->routes) {
		const struct srv6_key key = step_key(saved);

		for_each_step_at(stray, &pass->strays, &key)
			if (replay(pass, stray, SRV6_DEL, err))
				return -1;
		if (replay(pass, saved, SRV6_APPEND, err))
			return -1;
	}
	for_each_step(stray, &pass->strays)
		if (replay(pass, stray, SRV6_DEL, err))
			return -1;
	return srv6_batch_flush(pass->batch, err);
}

static int run_pass(struct pass *pass, struct srv6_error *err)
{
	const struct srv6_scope scope = { pass->undo->transaction->nl };
	struct steps *saved = &pass->undo->snapshot->routes;

	for_each_step(step, saved)
		step->state = STEP_PENDING;
	if (steps_index(saved, err))
		return -1;
	if (srv6_route_object.dump(&scope, examine_route, pass, err))
		return -1;
	if (steps_index(&pass->strays, err))
		return -1;
	return replay_all(pass, err);
}

static int keep_refusal(uint32_t tag, void *arg, struct srv6_error *err)
{
	struct undo *undo = arg;

	srv6_refused(&undo->refusal, 0, "%.500s", err->text);
	return 0;
}

int bulk_restore(struct undo *undo, struct srv6_error *err)
{
	struct pass pass = { undo };
	int ret;

	pass.batch = srv6_batch_new(undo->transaction->nl, keep_refusal, undo, err);
	if (!pass.batch)
		return -1;
	ret = run_pass(&pass, err);
	srv6_batch_free(pass.batch);
	steps_free(&pass.strays);
	return ret;
}

/* The add succeeded, so no other route had its prefix and metric, and those two find it. */
static int take_back(struct srv6_batch *batch, const struct step *step, struct srv6_error *err)
{
	struct srv6_change change;
	struct srv6_route *route = &change.route;
	struct nl_msg *request;

	if (step_unpack(step, &change, err))
		return -1;
	/* To a delete, metric 0 means any. */
	if (route->family == AF_INET6 && !route->metric)
		route->metric = SRV6_IPV6_METRIC;
	/* IPv4 compares the encap, of which the kernel may have dropped a part. */
	for (unsigned int i = 0; i < route->npaths; i++)
		route->paths[i].seg6.mode = NULL;
	route->has &= ~SRV6_HAS_TYPE;
	request = srv6_route_encode(route, SRV6_DEL, err);
	if (!request)
		return -1;
	return srv6_batch_take(batch, request, 0, err);
}

static int take_back_all(struct srv6_batch *batch, const struct steps *steps,
			 struct srv6_error *err)
{
	for_each_step(step, steps) {
		if (!step_object(step)->bulk || step->state != STEP_DONE)
			continue;
		if (take_back(batch, step, err))
			return -1;
	}
	return srv6_batch_flush(batch, err);
}

int bulk_take_back(struct srv6_transaction *transaction, struct srv6_error *err)
{
	struct srv6_batch *batch = srv6_batch_new(transaction->nl, srv6_fib_allow_absence, NULL,
						  err);
	int ret;

	if (!batch)
		return -1;
	ret = take_back_all(batch, &transaction->steps, err);
	srv6_batch_free(batch);
	return ret;
}
