// SPDX-License-Identifier: GPL-2.0-only
/*
 * udev, and other programs that react to a new device, set its sysctls just after we have. A watch
 * repairs that in a later round. A single apply has no later round, so before it ends it reads back the
 * sysctls of devices, and writes again any that differ, until they have stayed as written for a while.
 */
#include <srv6/udev.h>

#include "transaction.h"

#define QUIET_SECONDS 1.0
#define PAUSE_MICROSECONDS 50000
#define MOST_REWRITES 5

/* The device whose sysctl it is, or 0 for any other change. Only sysctls have a `read` operation. */
static unsigned int device_of(const struct srv6_change *change)
{
	struct srv6_bases bases;

	if (!change->object->read)
		return 0;
	srv6_change_bases(change, &bases);
	return bases.count ? bases.all[0].key.number : 0;
}

int settle_note_steps(struct srv6_transaction *transaction, const struct steps *steps,
		      enum step_state state, struct srv6_error *err)
{
	struct srv6_change change;

	for_each_step(step, steps) {
		if (step->state != state || step->purpose != STEP_ASKED_FOR ||
		    !step_object(step)->read)
			continue;
		if (step_unpack(step, &change, err))
			return -1;
		if (device_of(&change) && !steps_copy(&transaction->device_sysctls, step, err))
			return -1;
	}
	return 0;
}

static bool has_made_device(const struct steps *steps)
{
	for_each_step(step, steps)
		if (step->state == STEP_DONE && step->verb == SRV6_ADD &&
		    step_object(step)->declare)
			return true;
	return false;
}

struct reading {
	struct srv6_change wanted;
	bool differs;
};

static int compare(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	struct reading *reading = arg;

	reading->differs = !found->object->fulfils(&reading->wanted, found);
	return 0;
}

/* Leaves the label of the last one that it wrote again in `rewritten`, or else "". */
static int rewrite(const struct srv6_transaction *transaction, bool awaits_udev,
		   char rewritten[SRV6_LABEL_TEXT], struct srv6_error *err)
{
	struct reading reading;
	struct srv6_change *wanted = &reading.wanted;

	*rewritten = '\0';
	for_each_step(step, &transaction->device_sysctls) {
		reading.differs = false;
		if (step_unpack(step, wanted, err) ||
		    (awaits_udev && srv6_udev_await(device_of(wanted), err)) ||
		    wanted->object->read(wanted, false, compare, &reading, err) ||
		    (reading.differs && srv6_change_send(transaction->nl, wanted, err)))
			return transaction_locate(transaction, step->line, err);
		if (reading.differs)
			srv6_change_label(wanted, rewritten);
	}
	return 0;
}

int settle_sysctls(struct srv6_transaction *transaction, struct srv6_error *err)
{
	char rewritten[SRV6_LABEL_TEXT];
	unsigned int rewrites = 0;
	double end = 0;

	if (settle_note_steps(transaction, &transaction->steps, STEP_DONE, err))
		return -1;
	if (!transaction->device_sysctls.count)
		return 0;
	if (has_made_device(&transaction->steps))
		end = srv6_seconds() + QUIET_SECONDS;
	for (bool is_first = true;; is_first = false) {
		if (rewrite(transaction, is_first, rewritten, err))
			return -1;
		if (*rewritten && ++rewrites > MOST_REWRITES)
			return srv6_refused(err, 0, "another program keeps changing %s", rewritten);
		if (*rewritten)
			end = srv6_seconds() + QUIET_SECONDS;
		if (srv6_seconds() >= end || transaction_must_stop(transaction))
			return 0;
		usleep(PAUSE_MICROSECONDS);
	}
}
