// SPDX-License-Identifier: GPL-2.0-only
/* The differences, put in an order in which each finds what it needs and traffic keeps flowing. */
#include "converge.h"

#include <stdarg.h>

/* A gateway must be on a link, a group's members must exist, and a first segment should be reachable. */
enum phase {
	SETTINGS,
	ON_LINK,
	NEXTHOPS,
	GROUPS,
	PLAIN,
	ENCAPSULATING,
	NPHASES
};

void conflict(struct convergence *c, uint32_t line, const char *format, ...)
{
	struct srv6_error err;
	char what[256];
	va_list args;

	if (c->plan->options.force)
		return;
	va_start(args, format);
	vsnprintf(what, sizeof(what), format, args);
	va_end(args);
	srv6_refused(&err, 0, "%s, and apply did not make it; --force allows that", what);
	plan_complain(c->plan, line, &err);
}

static enum phase phase_of(const struct srv6_change *change)
{
	const struct srv6_route *route = &change->route;

	if (change->object == SRV6_OBJECT_NEXTHOP)
		return change->nexthop.nmembers ? GROUPS : NEXTHOPS;
	if (change->object != SRV6_OBJECT_ROUTE)
		return SETTINGS;
	if (route->nhid || srv6_route_seg6(route))
		return ENCAPSULATING;
	return route->multipath || route->paths->via.family ? PLAIN : ON_LINK;
}

static int schedule(struct convergence *c, const struct step *step, struct srv6_error *err)
{
	struct step *copy = steps_copy(&c->plan->steps, step, err);

	if (!copy)
		return -1;
	copy->state = STEP_PENDING;
	copy->message.nlmsg_flags = srv6_verb_flags(copy->verb);
	return 0;
}

static int schedule_those(struct convergence *c, const struct steps *steps, enum step_state state,
			  struct srv6_error *err)
{
	for_each_step(step, steps)
		if (step->state == state && schedule(c, step, err))
			return -1;
	return 0;
}

static bool waits_for_parent(const struct convergence *c, const struct srv6_device *device)
{
	struct srv6_change other;
	struct srv6_error unused;

	for_each_step(step, &c->wanted_devices)
		if (step->state == STEP_PENDING && !step_unpack(step, &other, &unused) &&
		    other.device.facts.ifindex == device->facts.parent)
			return true;
	return false;
}

static int schedule_devices(struct convergence *c, struct srv6_error *err)
{
	struct srv6_change change;
	size_t before;

	do {
		before = c->plan->steps.count;
		for_each_step(step, &c->wanted_devices) {
			if (step->state || step_unpack(step, &change, err) ||
			    waits_for_parent(c, &change.device))
				continue;
			step->state = STEP_DONE;
			if (schedule(c, step, err))
				return -1;
		}
	} while (c->plan->steps.count > before);
	/* VLANs that stand on each other are left, for the kernel to refuse. */
	return schedule_those(c, &c->wanted_devices, STEP_PENDING, err);
}

static int schedule_wanted(struct convergence *c, struct srv6_error *err)
{
	struct srv6_change change;

	/* The index has served, so its link can hold the phase. */
	for_each_step(step, &c->wanted) {
		if (!step->state && step_unpack(step, &change, err))
			return -1;
		step->next = step->state ? NPHASES : phase_of(&change);
	}
	for (enum phase phase = 0; phase < NPHASES; phase++)
		for_each_step(step, &c->wanted)
			if (step->next == phase && schedule(c, step, err))
				return -1;
	return 0;
}

static int schedule_all(struct convergence *c, struct srv6_error *err)
{
	return schedule_those(c, &c->old_nexthops, STEP_AGAIN, err)	      ?:
		       schedule_those(c, &c->old_devices, STEP_AGAIN, err)    ?:
		       schedule_devices(c, err)				      ?:
		       schedule_those(c, &c->legs, STEP_PENDING, err)	      ?:
		       schedule_wanted(c, err)				      ?:
		       schedule_those(c, &c->old_routes, STEP_PENDING, err)   ?:
		       schedule_those(c, &c->old_nexthops, STEP_PENDING, err) ?:
		       schedule_those(c, &c->old_devices, STEP_PENDING, err);
}

static int converge(struct convergence *c, FILE *file, struct srv6_error *err)
{
	if (wanted_read(c, file, err) || plan_check(c->plan, err))
		return -1;
	if (compare_devices(c, err) || compare_settings(c, err) ||
	    steps_index(&c->old_nexthops, err) || compare_nexthops(c, err) ||
	    compare_routes(c, err))
		return -1;
	return plan_check(c->plan, err) ?: schedule_all(c, err);
}

int srv6_plan_converge(struct srv6_plan *plan, FILE *file, struct srv6_error *err)
{
	struct convergence c = { plan };
	int ret;

	plan->declared = true;
	ret = converge(&c, file, err);
	srv6_devices_free(&c.before);
	steps_free(&c.wanted);
	steps_free(&c.wanted_devices);
	steps_free(&c.old_devices);
	steps_free(&c.old_nexthops);
	steps_free(&c.old_routes);
	steps_free(&c.legs);
	return ret;
}
