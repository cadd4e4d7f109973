// SPDX-License-Identifier: GPL-2.0-only
/* The settings, nexthops and routes that a configuration wants, against the kernel's. */
#include <errno.h>
#include <srv6/tunsrc.h>

#include "converge.h"

int compare_settings(struct convergence *c, struct srv6_error *err)
{
	struct srv6_change wanted, is;

	for_each_step(step, &c->wanted) {
		const bool tunsrc = step->object == SRV6_OBJECT_TUNSRC;

		if (step->object <= SRV6_OBJECT_NEXTHOP)
			continue;
		if (step_unpack(step, &wanted, err) ||
		    (tunsrc ? srv6_tunsrc_get(&is.tunsrc, err) :
			      srv6_hmac_get(wanted.key.id, &is.key, err))) {
			plan_locate(c->plan, step->line, err);
			return srv6_hint(err, "its present value is unknown");
		}
		if (tunsrc ? IN6_ARE_ADDR_EQUAL(&wanted.tunsrc, &is.tunsrc) :
			     wanted.key.algorithm == is.key.algorithm &&
				     wanted.key.len == is.key.len &&
				     !memcmp(wanted.key.secret, is.key.secret, is.key.len))
			step->state = STEP_DONE;
	}
	return 0;
}

/* How soon something that it stands on goes: never (NULL), late or early. */
static const struct step *sooner(const struct step *a, const struct step *b)
{
	return !a || (b && b->state == STEP_AGAIN) ? b : a;
}

struct nexthop_walk {
	struct convergence *c;
	bool groups;
	struct steps old;
};

static int judge_nexthop(const struct srv6_nexthop *is, void *arg, struct srv6_error *err)
{
	struct nexthop_walk *walk = arg;
	struct convergence *c = walk->c;
	const struct step *base = old_device(c, is->path.ifindex);
	const bool ours = is->proto == SRV6_OWNER;
	struct step *step = NULL;
	struct srv6_change change;
	bool early = false;

	if (walk->groups != (is->nmembers > 0))
		return 0;
	for_each_step_at(same, &c->wanted, &(struct step_key){ is->id })
		step = same;
	for (unsigned int i = 0; i < is->nmembers; i++)
		base = sooner(base, steps_nexthop(&c->old_nexthops, is->members[i].id));
	if (step) {
		if (step_unpack(step, &change, err))
			return -1;
		step->verb = SRV6_REPLACE;
		step->state = !base && srv6_nexthop_equal(&change.nexthop, is) ? STEP_DONE :
										 STEP_PENDING;
		early = (base && base->state == STEP_AGAIN) ||
			!srv6_nexthop_can_become(is, &change.nexthop);
	}
	if (!ours && (base || (step && step->state != STEP_DONE)))
		conflict(c, step ? step->line : 0, "nexthop %u would be %s", is->id,
			 step ? "overwritten" : "lost or changed");
	if (step ? !early : !ours && (!base || is->nmembers))
		return 0;
	change.object = SRV6_OBJECT_NEXTHOP;
	change.verb = SRV6_DEL;
	change.nexthop = *is;
	step = steps_add(&walk->old, &change, 0, err);
	if (step)
		step->state = early || (base && base->state == STEP_AGAIN) ? STEP_AGAIN :
									     STEP_PENDING;
	return step ? 0 : -1;
}

int compare_nexthops(struct convergence *c, struct srv6_error *err)
{
	int ret = 0;

	for (int groups = 0; !ret && groups < 2; groups++) {
		struct nexthop_walk walk = { c, groups };

		ret = srv6_nexthop_list(c->plan->nl, NULL, judge_nexthop, &walk, err);
		for_each_step(step, &walk.old)
			if (!ret && !steps_copy(&c->old_nexthops, step, err))
				ret = -1;
		steps_free(&walk.old);
		ret = ret ?: steps_index(&c->old_nexthops, err);
	}
	return ret;
}

static bool loses_its_base(const struct convergence *c, const struct srv6_route *route)
{
	if (route->nhid)
		return steps_nexthop(&c->old_nexthops, route->nhid);
	for (unsigned int i = 0; c->old_devices.count && i < route->npaths; i++)
		if (old_device(c, route->paths[i].ifindex))
			return true;
	return false;
}

/* Of the kernel's own routes, this kind stands for an address that somebody gave. */
static bool is_address(const struct srv6_route *route)
{
	return route->type == RTN_LOCAL &&
	       (route->family == AF_INET || route->dst.addr.bytes[0] != 0xfe);
}

static int add_delete(struct steps *steps, struct srv6_change *change, uint32_t line,
		      struct srv6_error *err)
{
	change->object = SRV6_OBJECT_ROUTE;
	change->verb = SRV6_DEL;
	/* It shows the type of a blackhole nexthop, and is not found by it. */
	if (change->route.nhid)
		change->route.has &= ~SRV6_HAS_TYPE;
	return steps_add(steps, change, line, err) ? 0 : -1;
}

/*
 * IPv6 lists a multipath route with its first leg's protocol, and replaces all legs together. Only
 * a delete that names our protocol can tell whether another leg is ours.
 */
static int probe_legs(struct convergence *c, const struct srv6_route *is,
		      const struct srv6_route *wanted, uint32_t line, struct srv6_error *err)
{
	struct srv6_change probe;

	for (unsigned int i = 1;
	     is->family == AF_INET6 && !is->nhid && !c->plan->options.force && i < is->npaths;
	     i++) {
		bool kept = false;

		for (unsigned int j = 0; j < wanted->npaths; j++)
			kept |= srv6_addr_equal(&wanted->paths[j].via, &is->paths[i].via);
		if (kept)
			continue;
		srv6_route_copy(&probe.route, is);
		probe.route.paths[0] = is->paths[i];
		probe.route.npaths = 1;
		probe.route.multipath = false;
		if (add_delete(&c->legs, &probe, line, err))
			return -1;
	}
	return 0;
}

static int judge_route(const struct srv6_route *is, void *arg, struct srv6_error *err)
{
	struct convergence *c = arg;
	const struct step_key key = route_key(is);
	const bool ours = is->proto == SRV6_OWNER, lost = loses_its_base(c, is);
	struct step *step = NULL;
	char text[SRV6_ADDR_TEXT];
	struct srv6_change change;
	bool fulfils = false;

	if (lost && !ours && (is->proto != RTPROT_KERNEL || is_address(is)))
		conflict(c, 0, "%s %s would go with its device or nexthop",
			 is->proto == RTPROT_KERNEL ? "address" : "route",
			 srv6_prefix_format(&is->dst, text));
	for_each_step_at(same, &c->wanted, &key) {
		if (step_unpack(same, &change, err))
			return -1;
		if (change.route.metric == is->metric &&
		    !memcmp(&change.route.from, &is->from, sizeof(is->from))) {
			step = same;
			fulfils = !lost && srv6_route_fulfils(&change.route, is);
		}
	}
	/* Of routes with one prefix and metric, packets take the first, and so does a replace. */
	if (step && step->verb == SRV6_ADD) {
		step->verb = SRV6_REPLACE;
		step->state = fulfils ? STEP_DONE : STEP_PENDING;
		if (fulfils)
			return 0;
		if (!ours && !lost)
			conflict(c, step->line, "route %s would be overwritten",
				 srv6_prefix_format(&is->dst, text));
		return lost			       ? 0 :
		       step_unpack(step, &change, err) ?:
			      probe_legs(c, is, &change.route, step->line, err);
	}
	if (!ours || step)
		return 0;
	srv6_route_copy(&change.route, is);
	return add_delete(&c->old_routes, &change, 0, err);
}

int compare_routes(struct convergence *c, struct srv6_error *err)
{
	return srv6_fib_list_all(c->plan->nl, AF_UNSPEC, judge_route, c, err);
}
