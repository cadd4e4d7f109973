// SPDX-License-Identifier: GPL-2.0-only
/*
 * Checks whether packets get out of this host once the current path has added its segments. The
 * packets have already been followed with <srv6/forwarding.h>, and this file reports on the result.
 */
#include <srv6/fib.h>
#include <srv6/names.h>

#include "context.h"

/* Describes a first segment that some packets cannot reach. */
struct unreached {
	const struct srv6_forwarding *lookup; /* what happens to the packets that are lost */
	const struct srv6_device *vrf; /* the current route's VRF, or NULL */
	char segment[SRV6_ADDR_TEXT];
	char subject[SUBJECT_TEXT];
};

/*
 * Reports a first segment that this host's own packets can reach, but that packets forwarded in the
 * VRF cannot. The fix adds to the VRF the route that the host's own packets take.
 */
static void report_only_in_main(struct doctor *doctor, const struct unreached *unreached)
{
	const struct srv6_forwarding *local = &doctor->outcome.local;
	const struct srv6_device *vrf = unreached->vrf;
	char text[SRV6_ADDR_TEXT], table[SRV6_NUMBER_TEXT], via[SRV6_ADDR_TEXT + 8] = "";
	char quoted_dev[SHELL_WORD], quoted_vrf[SHELL_WORD];
	const char *what_it_does = "calls it unreachable";
	struct srv6_finding *finding;

	if (unreached->lookup->fate == SRV6_LOOP)
		what_it_does = "encapsulates them again in a loop";
	finding = doctor_fault(
		doctor, CHECK_VRF_SEGMENT, unreached->subject,
		"forwarded packets are dropped: they look first segment %s up in table %u of VRF %s, which %s; local ones pass, as they find %s in table %s",
		unreached->segment, vrf->table, vrf->name, what_it_does,
		srv6_prefix_format(&local->match, text),
		srv6_name_format(SRV6_NAMES_TABLE, local->table, table));

	if (local->via.family)
		snprintf(via, sizeof(via), "via %s ", srv6_addr_format(&local->via, text));
	doctor_fix(doctor, finding, "srv6ctl route add %s %sdev %s vrf %s", unreached->segment, via,
		   doctor_shell_word(doctor_device_name(doctor, local->ifindex), quoted_dev),
		   doctor_shell_word(vrf->name, quoted_vrf));
}

static struct srv6_finding *report_loop(struct doctor *doctor, const struct unreached *unreached)
{
	char match[SRV6_ADDR_TEXT];

	return doctor_fault(
		doctor, CHECK_LOOP, unreached->subject,
		"a loop: the best match for first segment %s is the seg6 route %s, so packets are encapsulated again and again",
		unreached->segment, srv6_prefix_format(&unreached->lookup->match, match));
}

static struct srv6_finding *report_no_route(struct doctor *doctor,
					    const struct unreached *unreached)
{
	char number[SRV6_NUMBER_TEXT];
	const char *vrf_table = "";

	if (unreached->lookup == &doctor->outcome.local)
		return doctor_note(
			doctor, CHECK_FIRST_SEGMENT, unreached->subject,
			"this host's own packets are dropped: they look first segment %s up in table main, and it is only in %s",
			unreached->segment,
			unreached->vrf ? "the VRF's table" : "a table that a rule selects");
	if (srv6_forwarding_uses_sid(unreached->lookup))
		return doctor_fault(
			doctor, CHECK_FIRST_SEGMENT, unreached->subject,
			"packets are dropped: this host's own SID passes them on to %s, to which there is no route",
			unreached->segment);
	if (unreached->vrf)
		vrf_table = srv6_name_format(SRV6_NAMES_TABLE, unreached->vrf->table, number);
	return doctor_fault(
		doctor, CHECK_FIRST_SEGMENT, unreached->subject,
		"packets are dropped: there is no route to first segment %s in table %s%smain",
		unreached->segment, vrf_table, unreached->vrf ? " or " : "");
}

static void report_unrouted(struct doctor *doctor, const struct unreached *unreached)
{
	struct srv6_finding *finding;
	char quoted[SHELL_WORD];

	if (unreached->vrf && doctor->outcome.local.fate == SRV6_SENT) {
		report_only_in_main(doctor, unreached);
		return;
	}
	if (unreached->lookup->fate == SRV6_LOOP)
		finding = report_loop(doctor, unreached);
	else
		finding = report_no_route(doctor, unreached);
	if (!(doctor->path->flags & RTNH_F_LINKDOWN))
		doctor_fix(doctor, finding, "srv6ctl route add %s via NEXT_HOP dev %s",
			   unreached->segment,
			   doctor_shell_word(doctor_device_name(doctor, doctor->path->ifindex),
					     quoted));
}

/* Returns true if the packet is lost at a SID of this host whose own checks report that loss. */
static bool is_reported_for_sid(struct doctor *doctor, const struct srv6_forwarding *way)
{
	const struct srv6_step *last = way->nsteps ? &way->steps[way->nsteps - 1] : NULL;
	const struct table_use *use = last && last->table ? doctor_table_use(doctor, last->table) :
							    NULL;

	if (!last || way->fate == SRV6_MISPLACED || way->fate == SRV6_LOOP)
		return false;
	return last->next_hop.family || (use && !use->has_routes6) ||
	       (last->mode->local && (last->mode->wraps || last->mode->inserts));
}

static void report_loss(struct doctor *doctor, const struct srv6_forwarding *way,
			const struct srv6_device *vrf, const char *loss)
{
	struct unreached unreached = { way, vrf };
	char neighbour[SRV6_ADDR_TEXT];

	srv6_addr_format(&way->segment, unreached.segment);
	snprintf(unreached.subject, sizeof(unreached.subject), "%s %u", unreached.segment,
		 doctor->route->table);
	if (way->fate == SRV6_NO_ROUTE || way->fate == SRV6_LOOP)
		report_unrouted(doctor, &unreached);
	else if (way->fate == SRV6_MISPLACED)
		doctor_fault(doctor, CHECK_LAST_SEGMENT, unreached.segment,
			     "packets are dropped: %s", loss);
	else if (way->silent_neighbour.family)
		doctor_fault(doctor, CHECK_NEXT_HOP,
			     srv6_addr_format(&way->silent_neighbour, neighbour),
			     "packets are dropped: %s", loss);
	else
		doctor_fault(doctor, CHECK_FIRST_SEGMENT, unreached.subject,
			     "packets are dropped: %s", loss);
}

/*
 * Checks the last segment, if it is a SID of this host. The forwarding look-up stops where the
 * packet leaves this host, so it does not cover a packet that comes back for its last segment.
 */
static void check_last_segment(struct doctor *doctor)
{
	const struct srv6_seg6 *seg6 = &doctor->path->seg6;
	const struct srv6_addr last = srv6_addr_from(AF_INET6, &seg6->segments[seg6->count - 1]);
	const struct srv6_seg6 *behaviour;
	char text[SRV6_ADDR_TEXT];
	struct srv6_error no_route;
	struct srv6_route match;

	if (!doctor_may_be_sid(doctor, &last) ||
	    srv6_fib_match(doctor->nl, &last, 0, &match, &no_route))
		return;
	behaviour = &match.paths->seg6;
	/* Skip a next-csid SID, since its address may contain further segments. */
	if (!behaviour->mode || !behaviour->mode->local || srv6_seg6_has(behaviour, SRV6_LBLEN) ||
	    behaviour->mode->decapsulates != seg6->mode->inserts)
		return;
	srv6_addr_format(&last, text);
	doctor_fault(doctor, CHECK_LAST_SEGMENT, text,
		     "packets are dropped: segment %s is this host's %s, which %s", text,
		     behaviour->mode->name, srv6_misplacement(behaviour->mode));
}

void doctor_check_segments(struct doctor *doctor, const struct srv6_device *vrf)
{
	const struct srv6_forwarding *forwarded = &doctor->outcome.forwarded,
				     *local = &doctor->outcome.local;
	char text[SRV6_LOSS_TEXT];
	const char *loss = srv6_forwarding_loss(&doctor->lookups, forwarded, text);

	if (!doctor->group.usable) {
		doctor->group.primary_loses_packets = loss;
		doctor->group.primary_exit = forwarded->ifindex;
	}
	/* Forwarded packets matter most. This host's own packets are checked only if those pass. */
	if (loss && !is_reported_for_sid(doctor, forwarded))
		report_loss(doctor, forwarded, vrf, loss);
	else if (!loss && local->fate == SRV6_NO_ROUTE)
		report_loss(doctor, local, vrf, NULL);
	else if (forwarded->fate == SRV6_DELIVERED)
		doctor_check_seg6_enabled(doctor, &forwarded->segment);
	else if (forwarded->may_pass)
		doctor_note(
			doctor, CHECK_NEXT_HOP, text,
			"%s, a next hop towards the first segment, did not answer when the kernel last asked for it",
			srv6_addr_format(&forwarded->silent_neighbour, text));
	check_last_segment(doctor);
}
