// SPDX-License-Identifier: GPL-2.0-only
/*
 * Retries operations that the kernel refuses for a temporary reason. An address that the run has
 * just added is tentative for a second or more, and a link that it has just brought up has no
 * carrier yet. An operation that is refused for either reason is sent again once the cause has
 * passed, within the run's timeout.
 */
#include <errno.h>
#include <unistd.h>

#include "run/run.h"

#define PAUSE_MICROSECONDS 50000
#define MAX_DEPTH 8 /* the most levels of stacked devices that are followed */

int retry_note_change(struct run *run, const struct entry *op, struct srv6_error *err)
{
	struct srv6_facts facts;
	struct srv6_key device;

	if (entry_is_route(op))
		return 0;
	state_free(&run->recent);
	/* Any change to a device may bring it up, and some drivers reset the link for a new MTU. */
	if (entry_kind(op) != &srv6_device_object && entry_kind(op) != &srv6_link_object)
		return 0;
	entry_describe(op, &facts);
	device = srv6_device_key(facts.ifindex);
	return srv6_keymap_put(&run->raised, &device, err);
}

static bool was_raised(const struct run *run, unsigned int ifindex)
{
	const struct srv6_key key = srv6_device_key(ifindex);

	return srv6_keymap_find(&run->raised, &key);
}

/*
 * Returns true if the device may soon gain a carrier, because this run has changed the device or
 * one that its carrier comes from: its parent, its veth peer or one of its ports.
 */
static bool awaits_carrier(struct run *run, unsigned int ifindex)
{
	struct srv6_device device, port;

	for (int depth = 0; depth < MAX_DEPTH && state_get_device(&run->recent, ifindex, &device);
	     depth++, ifindex = device.facts.parent) {
		if (was_raised(run, ifindex) || was_raised(run, device.facts.peer))
			return true;
		srv6_for_each_keyed(struct srv6_keyed, raised, &run->raised)
			if (state_get_device(&run->recent, raised->key.number, &port) &&
			    port.facts.master == ifindex)
				return true;
	}
	return false;
}

static bool has_source(const struct srv6_facts *facts)
{
	srv6_for_each_dependency(dependency, facts)
		if (dependency->key.aspect == SRV6_SOURCE_ADDRESS)
			return true;
	return false;
}

static struct unmet find_unmet(struct run *run, const struct srv6_facts *facts)
{
	struct unmet unmet;
	struct srv6_error unused;

	return state_find_unmet(&run->recent, facts, &unmet, &unused) ? (struct unmet){} : unmet;
}

static bool passes(struct run *run, const struct unmet *unmet)
{
	if (unmet->kind == UNMET_NO_CARRIER)
		return awaits_carrier(run, unmet->ifindex);
	return unmet->kind == UNMET_SOURCE_TENTATIVE;
}

bool retry_waits(struct run *run, const struct entry *op, unsigned int tries)
{
	struct srv6_facts facts;

	if (!run->timeout || !srv6_verb_makes(op->verb))
		return false;
	entry_describe(op, &facts);
	if (!has_source(&facts) && !run->raised.first)
		return false;

	for (bool has_waited = false;; has_waited = true) {
		const struct unmet unmet = find_unmet(run, &facts);

		/*
		 * Nothing is unmet now, but the cause may have passed just after the refusal. So
		 * retry after a first refusal, or after a wait.
		 */
		if (!unmet.kind)
			return has_waited || tries == 1;
		if (!passes(run, &unmet) || (run->stop && *run->stop))
			return false;
		if (!run->deadline) {
			run->deadline = srv6_seconds() + run->timeout;
			if (run->note && run->show_progress)
				run->note("waiting: %s", unmet.text);
		}
		if (srv6_seconds() > run->deadline)
			return false;
		usleep(PAUSE_MICROSECONDS);
		state_free(&run->recent);
	}
}

unsigned int explain_refusal(struct run *run, const struct entry *op, struct srv6_error *err)
{
	struct unmet unmet;
	struct srv6_facts facts;

	if (!srv6_verb_makes(op->verb) || err->errnum == EPERM)
		return 0;
	entry_describe(op, &facts);
	unmet = find_unmet(run, &facts);
	/* For any other cause than the source address, the kernel's own message is clear enough. */
	if (unmet.kind && err->errnum == EINVAL && has_source(&facts))
		srv6_hint(err, "%s", unmet.text);
	return unmet.kind ? unmet.ifindex : 0;
}
