// SPDX-License-Identifier: GPL-2.0-only
/* The routes of a snapshot, brought back. */
#include <errno.h>

#include "undo.h"

struct pass {
	struct mending *mending;
	struct steps strays; /* routes that are there and were not */
	struct srv6_batch *batch;
	struct srv6_change scratch;
};

static bool same_rank(const struct srv6_route *a, const struct srv6_route *b)
{
	return a->metric == b->metric && !memcmp(&a->from, &b->from, sizeof(a->from));
}

/*
 * Of routes with one prefix and metric the first wins, so a route counts as present only if it is
 * the first of its rank that has not been seen yet.
 */
static int sort_route(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	struct pass *pass = arg;
	const struct step_key key = route_key(route);
	struct srv6_route *was = &pass->scratch.route;
	struct step *first = NULL;
	bool ours = false, same = false;

	for_each_step_at(step, &pass->mending->snapshot->routes, &key) {
		ours = true;
		if (step->state == STEP_DONE)
			continue;
		if (step_unpack(step, &pass->scratch, err))
			return -1;
		if (same_rank(was, route)) {
			first = step;
			same = was->proto == route->proto && srv6_route_fulfils(was, route);
		}
	}
	if (same) {
		first->state = STEP_DONE;
		return 0;
	}
	for_each_step_at(step, &pass->mending->plan->steps, &key)
		ours |= step->state != STEP_PENDING;
	if (!ours || route->proto == RTPROT_KERNEL)
		return 0;
	return steps_add_message(&pass->strays, SRV6_OBJECT_ROUTE, SRV6_DEL, route->message, err) ?
		       0 :
		       -1;
}

static int replay(struct pass *pass, struct step *step, struct srv6_error *err)
{
	struct nl_msg *request;
	int ret;

	if (step->state == STEP_DONE)
		return 0;
	step->state = STEP_DONE;
	pass->mending->differences++;
	request = step_unpack(step, &pass->scratch, err) ?
			  NULL :
			  srv6_route_replay(&pass->scratch.route, step->verb, err);
	ret = request ? srv6_batch_add(pass->batch, nlmsg_hdr(request), 0, err) : -1;
	nlmsg_free(request);
	return ret;
}

/* A prefix at a time, so that none is without a route for long. */
static int replay_all(struct pass *pass, struct srv6_error *err)
{
	for_each_step(missing, &pass->mending->snapshot->routes) {
		const struct step_key key = step_key(missing);

		for_each_step_at(stray, &pass->strays, &key)
			if (replay(pass, stray, err))
				return -1;
		if (replay(pass, missing, err))
			return -1;
	}
	for_each_step(stray, &pass->strays)
		if (replay(pass, stray, err))
			return -1;
	return srv6_batch_flush(pass->batch, err);
}

static int keep_reason(uint32_t tag, void *why, struct srv6_error *err)
{
	srv6_refused(why, 0, "%.500s", err->text);
	return 0;
}

int mend_routes(struct mending *mending, struct srv6_error *err)
{
	struct srv6_nl *nl = mending->plan->nl;
	struct pass pass = { mending, .batch = srv6_batch_new(nl, keep_reason, mending->why, err) };
	int ret;

	for_each_step(step, &mending->snapshot->routes)
		step->state = STEP_PENDING;
	ret = !pass.batch || steps_index(&mending->snapshot->routes, err) ||
	      srv6_fib_list_all(nl, AF_UNSPEC, sort_route, &pass, err) ||
	      steps_index(&pass.strays, err) || replay_all(&pass, err);
	srv6_batch_free(pass.batch);
	steps_free(&pass.strays);
	return -ret;
}

static int allow_absence(uint32_t tag, void *arg, struct srv6_error *err)
{
	return err->errnum == ESRCH ? 0 : -1;
}

static int take_back(struct srv6_batch *batch, const struct step *step, struct srv6_error *err)
{
	struct srv6_change change;
	struct nl_msg *request;
	int ret;

	if (step_unpack(step, &change, err))
		return -1;
	/* No route shared its prefix and metric, and to a delete, metric 0 is any. */
	if (change.route.family == AF_INET6 && !change.route.metric)
		change.route.metric = SRV6_IPV6_METRIC;
	/* IPv4 compares the encap, of which the kernel may have dropped a part. */
	for (unsigned int i = 0; i < change.route.npaths; i++)
		change.route.paths[i].seg6.mode = NULL;
	change.route.has &= ~SRV6_HAS_TYPE;
	request = srv6_route_encode(&change.route, SRV6_DEL, err);
	ret = request ? srv6_batch_add(batch, nlmsg_hdr(request), 0, err) : -1;
	nlmsg_free(request);
	return ret;
}

int take_back_routes(struct srv6_plan *plan, struct srv6_error *err)
{
	struct srv6_batch *batch = srv6_batch_new(plan->nl, allow_absence, NULL, err);
	int ret = batch ? 0 : -1;

	for_each_step(step, &plan->steps)
		if (!ret && step->object == SRV6_OBJECT_ROUTE && step->state == STEP_DONE)
			ret = take_back(batch, step, err);
	ret = ret ?: srv6_batch_flush(batch, err);
	srv6_batch_free(batch);
	return ret;
}
