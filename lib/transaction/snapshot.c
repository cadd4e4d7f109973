// SPDX-License-Identifier: GPL-2.0-only
/* Recording what a plan could disturb. */
#include <linux/lwtunnel.h>
#include <linux/neighbour.h>
#include <srv6/tunsrc.h>

#include "undo.h"

struct survey {
	struct snapshot *snapshot;
	struct srv6_plan *plan;
	struct srv6_devices all;
	struct steps flushes;
	struct steps doomed; /* routes that could go without a step that names them */
	bool moves_nexthops;
	bool groups; /* the nexthops being looked at */
	struct steps singles;
};

static bool is_at_risk(const struct survey *survey, unsigned int ifindex)
{
	return ifindex && srv6_devices_indexed(&survey->snapshot->devices, ifindex);
}

static int cannot_restore(const char *what, const char *name, struct srv6_error *err)
{
	return srv6_refused(
		err, 0,
		"this could remove %s %s, which could not be put back after a failure; remove it first, or use 'batch --force'",
		what, name);
}

/* Those on top of a device go down or away with it, and a VRF's members are restarted. */
static int record_device(struct survey *survey, const struct srv6_device *changed, bool deleted,
			 struct srv6_error *err)
{
	const struct srv6_device *found = srv6_devices_indexed(&survey->all,
							       changed->facts.ifindex);
	struct srv6_devices *risked = &survey->snapshot->devices;
	struct srv6_device copy;
	size_t before;

	if (!found)
		return 0;
	srv6_for_each_device(upper, &survey->all)
		if (deleted && upper->facts.parent == found->facts.ifindex &&
		    upper->kind != SRV6_DEVICE_VLAN)
			return cannot_restore("device", upper->name, err);
	do {
		before = risked->count;
		srv6_for_each_device(device, &survey->all) {
			copy = *device;
			if ((device == found || is_at_risk(survey, copy.facts.parent) ||
			     is_at_risk(survey, copy.facts.master)) &&
			    srv6_devices_put(risked, &copy, err))
				return -1;
		}
	} while (risked->count > before);
	return 0;
}

static int record_setting(struct survey *survey, struct srv6_change *change, struct srv6_error *err)
{
	if (change->object == SRV6_OBJECT_TUNSRC ? srv6_tunsrc_get(&change->tunsrc, err) :
						   srv6_hmac_get(change->key.id, &change->key, err))
		return -1;
	return steps_add(&survey->snapshot->settings, change, 0, err) ? 0 : -1;
}

static int survey_step(struct survey *survey, const struct step *step, struct srv6_error *err)
{
	struct srv6_change change;

	if (step->verb == SRV6_ADD)
		return 0;
	survey->snapshot->has_routes |= step->object == SRV6_OBJECT_ROUTE;
	survey->moves_nexthops |= step->object == SRV6_OBJECT_NEXTHOP;
	if (step->verb == SRV6_FLUSH)
		return steps_copy(&survey->flushes, step, err) ? 0 : -1;
	if (step->object <= SRV6_OBJECT_NEXTHOP)
		return 0;
	if (step_unpack(step, &change, err))
		return -1;
	if (!srv6_object_is_device(step->object))
		return record_setting(survey, &change, err);
	return (survey->all.count ? 0 : srv6_devices_load(survey->plan->nl, &survey->all, err)) ?:
		       record_device(survey, &change.device, step->verb == SRV6_DEL, err);
}

static int record_attachment(const struct nlmsghdr *reply, void *arg, struct srv6_error *err)
{
	const struct ifaddrmsg *address = nlmsg_data(reply);
	const struct ndmsg *neighbour = nlmsg_data(reply);
	const struct survey *survey = arg;

	if (reply->nlmsg_type == RTM_NEWADDR ? !is_at_risk(survey, address->ifa_index) :
					       neighbour->ndm_state != NUD_PERMANENT ||
						       !is_at_risk(survey, neighbour->ndm_ifindex))
		return 0;
	return steps_add_message(&survey->snapshot->attachments, SRV6_NOBJECTS, SRV6_ADD, reply,
				 err) ?
		       0 :
		       -1;
}

static int record_attachments(struct survey *survey, int type, size_t header_size,
			      struct srv6_error *err)
{
	struct nl_msg *request = nlmsg_alloc_simple(type, NLM_F_DUMP);

	if (request)
		nlmsg_append(request, &(struct ndmsg){}, header_size, NLMSG_ALIGNTO);
	return srv6_nl_ask(survey->plan->nl, request, record_attachment, survey, err);
}

static bool is_flushed(const struct survey *survey, enum srv6_object object, const void *model)
{
	struct srv6_change flush;
	struct srv6_error unused;

	for_each_step(step, &survey->flushes)
		if (step->object == object && !step_unpack(step, &flush, &unused) &&
		    (object == SRV6_OBJECT_ROUTE ? srv6_route_matches(&flush.route, model) :
						   srv6_nexthop_matches(&flush.nexthop, model)))
			return true;
	return false;
}

static int record_nexthop(const struct srv6_nexthop *nexthop, void *arg, struct srv6_error *err)
{
	struct survey *survey = arg;
	struct srv6_change change;
	char id[16];
	bool at_risk = steps_nexthop(&survey->plan->steps, nexthop->id) ||
		       is_at_risk(survey, nexthop->path.ifindex) ||
		       is_flushed(survey, SRV6_OBJECT_NEXTHOP, nexthop);

	if (survey->groups != (nexthop->nmembers > 0))
		return 0;
	for (unsigned int i = 0; i < nexthop->nmembers; i++)
		at_risk |= steps_nexthop(&survey->singles, nexthop->members[i].id) != NULL;
	if (!at_risk)
		return 0;
	snprintf(id, sizeof(id), "%u", nexthop->id);
	if (nexthop->undescribed)
		return cannot_restore("nexthop", id, err);
	change.object = SRV6_OBJECT_NEXTHOP;
	change.verb = SRV6_REPLACE;
	change.nexthop = *nexthop;
	return steps_add(&survey->snapshot->nexthops, &change, 0, err) &&
			       (survey->groups || steps_add(&survey->singles, &change, 0, err)) ?
		       0 :
		       -1;
}

/* Groups come second, since their members decide whether they are at risk. */
static int record_nexthops(struct survey *survey, struct srv6_error *err)
{
	if (srv6_nexthop_list(survey->plan->nl, NULL, record_nexthop, survey, err))
		return -1;
	survey->groups = true;
	return steps_index(&survey->singles, err) ?:
		       srv6_nexthop_list(survey->plan->nl, NULL, record_nexthop, survey, err);
}

static int find_doomed(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	struct survey *survey = arg;
	/* A route goes with its source address, too. */
	bool on_device = route->src.family && survey->snapshot->devices.count;

	for (unsigned int i = 0; i < route->npaths; i++)
		on_device |= is_at_risk(survey, route->paths[i].ifindex);
	/* The kernel's own come back with their address. */
	if (!(on_device && route->proto != RTPROT_KERNEL) &&
	    !is_flushed(survey, SRV6_OBJECT_ROUTE, route) &&
	    !(route->nhid && steps_nexthop(&survey->snapshot->nexthops, route->nhid)))
		return 0;
	return steps_add_message(&survey->doomed, SRV6_OBJECT_ROUTE, SRV6_ADD, route->message,
				 err) ?
		       0 :
		       -1;
}

/* The kernel lists a program by its id, and takes one by a descriptor. */
static bool runs_program(const struct srv6_route *route)
{
	for (unsigned int i = 0; !route->nhid && i < route->npaths; i++)
		if (route->paths[i].encap_type == LWTUNNEL_ENCAP_BPF ||
		    srv6_seg6_has(&route->paths[i].seg6, SRV6_PROGRAM))
			return true;
	return false;
}

static int record_route(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	const struct step_key key = route_key(route);
	struct survey *survey = arg;
	char text[SRV6_ADDR_TEXT];

	if (!steps_find(&survey->plan->steps, &key, NULL) &&
	    !steps_find(&survey->doomed, &key, NULL))
		return 0;
	if (runs_program(route))
		return cannot_restore("the BPF route", srv6_prefix_format(&route->dst, text), err);
	return steps_add_message(&survey->snapshot->routes, SRV6_OBJECT_ROUTE, SRV6_APPEND,
				 route->message, err) ?
		       0 :
		       -1;
}

static int record(struct survey *survey, struct srv6_error *err)
{
	struct snapshot *snapshot = survey->snapshot;
	struct srv6_plan *plan = survey->plan;
	bool wide;

	for_each_step(step, &plan->steps)
		if (survey_step(survey, step, err))
			return -1;
	wide = snapshot->devices.count || survey->moves_nexthops;
	snapshot->has_routes |= wide;
	if (!snapshot->has_routes)
		return 0;
	if (steps_index(&plan->steps, err) || (wide && record_nexthops(survey, err)) ||
	    steps_index(&snapshot->nexthops, err))
		return -1;
	if (snapshot->devices.count &&
	    (record_attachments(survey, RTM_GETADDR, sizeof(struct ifaddrmsg), err) ||
	     record_attachments(survey, RTM_GETNEIGH, sizeof(struct ndmsg), err)))
		return -1;
	if ((snapshot->devices.count || snapshot->nexthops.count || survey->flushes.count) &&
	    srv6_fib_list_all(plan->nl, AF_UNSPEC, find_doomed, survey, err))
		return -1;
	return steps_index(&survey->doomed, err) ?:
		       srv6_fib_list_all(plan->nl, AF_UNSPEC, record_route, survey, err);
}

int snapshot_take(struct snapshot *snapshot, struct srv6_plan *plan, struct srv6_error *err)
{
	struct survey survey = { snapshot, plan };
	const int ret = record(&survey, err);

	srv6_devices_free(&survey.all);
	steps_free(&survey.flushes);
	steps_free(&survey.doomed);
	steps_free(&survey.singles);
	return ret;
}

void snapshot_free(struct snapshot *snapshot)
{
	srv6_devices_free(&snapshot->devices);
	steps_free(&snapshot->attachments);
	steps_free(&snapshot->settings);
	steps_free(&snapshot->nexthops);
	steps_free(&snapshot->routes);
	steps_free(&snapshot->made);
}
