// SPDX-License-Identifier: GPL-2.0-only
/*
 * Rivals, such as the rules of one priority, must end in the order of their lines, as after a boot. An
 * object can only be put last. So from the first that is new or out of place, all are put last in turn.
 */
#include "diff.h"

/* Of one object; or of the last so far among some rivals, by the key that they share. */
struct position {
	struct srv6_keyed keyed;
	size_t at; /* from 1; SIZE_MAX once one has been put last */
};

int rivals_note_found(struct diff *diff, const struct srv6_change *found, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(found);
	struct position *position = srv6_keymap_add(&diff->plan.positions, &key, sizeof(*position),
						    err);

	if (!position)
		return -1;
	position->at = srv6_keymap_count(&diff->plan.positions);
	return 0;
}

static int put_in_order(struct diff *diff, struct step *step, struct srv6_error *err)
{
	struct srv6_key key = step_key(step), shared = { key.object };
	const struct position *own = srv6_keymap_find(&diff->plan.positions, &key);
	struct srv6_change wanted;
	struct position *last;

	if (step_unpack(step, &wanted, err))
		return -1;
	wanted.object->rivals(&wanted, &shared);
	last = srv6_keymap_add(&diff->plan.positions, &shared, sizeof(*last), err);
	if (!last)
		return -1;
	if (own && own->at < last->at) {
		step->state = STEP_PENDING;
		step->verb = SRV6_APPEND;
	}
	if (step->state == STEP_PENDING && step->verb != SRV6_REPLACE)
		last->at = SIZE_MAX;
	else if (own)
		last->at = own->at;
	return 0;
}

int rivals_put_in_order(struct diff *diff, const struct srv6_object *object, struct srv6_error *err)
{
	if (!object->rivals || !diff_wants(diff, object))
		return 0;
	for_each_step(step, &diff->wanted)
		if (step_is_of(step, object) && step->state != STEP_DUPLICATE &&
		    put_in_order(diff, step, err))
			return -1;
	return 0;
}
