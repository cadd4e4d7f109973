// SPDX-License-Identifier: GPL-2.0-only
/*
 * A dry run of a batch. It makes the checks of a snapshot, and follows through the lines which
 * places are taken. It complains only where it is sure: of an add to a place that is taken, and of
 * a change or a delete of nothing. Whether a gateway can be reached is for the kernel alone to say.
 */
#include "snapshot.h"

/* What is known of a place, or of all metrics of a prefix. Times count the steps, from 1. */
struct tally {
	struct srv6_keyed keyed;
	size_t most; /* no more objects than these can be there */
	size_t taken_at; /* when one surely was; 0 for never */
	size_t deleted_at; /* when a delete last took one of them */
	bool is_made; /* by an earlier line */
};

struct rehearsal {
	struct srv6_transaction *transaction;
	struct srv6_keymap tallies;
	size_t now;
	size_t swept_at; /* when a line last removed objects that it does not name */
	bool has_unnamed; /* a line may have made objects that it does not name */
};

static struct tally *tally_of(struct rehearsal *rehearsal, struct srv6_key key,
			      struct srv6_error *err)
{
	return srv6_keymap_add(&rehearsal->tallies, &key, sizeof(struct tally), err);
}

/* The same one, for a delete that names no metric. */
struct tallies {
	struct tally *place, *prefix;
};

static int find_tallies(struct rehearsal *rehearsal, const struct srv6_change *change,
			struct tallies *tallies, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(change);

	tallies->place = tally_of(rehearsal, key, err);
	tallies->prefix = tally_of(rehearsal, srv6_key_any_metric(key), err);
	return tallies->place && tallies->prefix ? 0 : -1;
}

/* Each path of an IPv6 route can be deleted by itself. */
static void count_object(const struct rehearsal *rehearsal, const struct srv6_change *change,
			 const struct tallies *tallies)
{
	const size_t count = change->object->bulk ? change->route.npaths : 1;

	tallies->place->most += count;
	tallies->prefix->most += count;
	tallies->place->taken_at = rehearsal->now;
}

static void mark_deletes(const struct steps *steps, const struct srv6_key *key,
			 const struct srv6_change *found)
{
	struct srv6_change selector;
	struct srv6_error unused;

	for_each_step_at(step, steps, key)
		if (step->verb == SRV6_DEL && !step->matched &&
		    !step_unpack(step, &selector, &unused))
			step->matched = !found->object->bulk ||
					srv6_change_matches(&selector, found);
}

static int count_found(const struct srv6_change *found, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(found), any = srv6_key_any_metric(key);
	struct rehearsal *rehearsal = arg;
	const struct steps *steps = &rehearsal->transaction->steps;
	struct tallies tallies;

	if (!found->object->is_base && !steps_reach(steps, &key))
		return 0;
	if (find_tallies(rehearsal, found, &tallies, err))
		return -1;
	count_object(rehearsal, found, &tallies);
	mark_deletes(steps, &key, found);
	mark_deletes(steps, &any, found);
	return 0;
}

/* The other kinds are set, and not added, or a delete of one need not name its key. */
static bool is_rehearsed(const struct srv6_object *object)
{
	return srv6_object_general(object)->maker && !object->is_saved_whole;
}

static int count_all(struct rehearsal *rehearsal, struct srv6_error *err)
{
	const struct srv6_scope scope = { rehearsal->transaction->nl };

	for (size_t row = 0; row < srv6_nobjects; row++) {
		const struct srv6_object *object = srv6_objects[row];

		if (!object->variant_of && is_rehearsed(object) &&
		    object->dump(&scope, count_found, rehearsal, err))
			return -1;
	}
	return 0;
}

static bool is_surely_taken(const struct rehearsal *rehearsal, const struct tallies *tallies)
{
	const size_t taken_at = tallies->place->taken_at;

	return taken_at > rehearsal->swept_at && taken_at > tallies->prefix->deleted_at;
}

static bool is_surely_absent(const struct rehearsal *rehearsal, const struct step *step,
			     const struct tallies *tallies)
{
	if (rehearsal->has_unnamed)
		return false;
	if (step->verb == SRV6_DEL && !step->matched && !tallies->prefix->is_made)
		return true;
	return tallies->place->most == 0;
}

static int check_bases(struct rehearsal *rehearsal, const struct srv6_change *change,
		       struct srv6_error *err)
{
	struct srv6_bases bases;

	srv6_change_bases(change, &bases);
	for (size_t i = 0; i < bases.count && !rehearsal->has_unnamed; i++) {
		const struct srv6_key *key = &bases.all[i].key;
		const struct tally *base = tally_of(rehearsal, *key, err);

		if (!base)
			return -1;
		if (!base->most)
			return srv6_refused(err, 0, "there is no %s %u", key->object->name,
					    key->number);
	}
	return 0;
}

static int check_change(struct rehearsal *rehearsal, const struct step *step,
			const struct srv6_change *change, const struct tallies *tallies,
			struct srv6_error *err)
{
	const bool needs_one = step->verb == SRV6_DEL || step->verb == SRV6_CHANGE;
	char label[SRV6_LABEL_TEXT];

	if (step->verb == SRV6_ADD && is_surely_taken(rehearsal, tallies))
		return srv6_refused(err, 0, "%s exists", srv6_change_label(change, label));
	if (needs_one && is_surely_absent(rehearsal, step, tallies))
		return srv6_refused(err, 0, "no such %s", change->object->name);
	if (step->verb == SRV6_DEL)
		return 0;
	if (change->object->check && change->object->check(change, err))
		return -1;
	return check_bases(rehearsal, change, err);
}

static void note_change(struct rehearsal *rehearsal, const struct srv6_change *change,
			const struct tallies *tallies)
{
	const struct srv6_object *object = change->object;

	if ((object->is_base || object->address) && change->verb != SRV6_ADD)
		rehearsal->swept_at = rehearsal->now;
	/* The kernel gives an address or a device that comes up its routes, and a nexthop an id. */
	if (object->address || (object->holds_addresses && change->verb == SRV6_CHANGE))
		rehearsal->has_unnamed = true;
	if (object->is_base && !tallies->place->keyed.key.number) {
		rehearsal->has_unnamed = true;
		return;
	}
	if (change->verb != SRV6_DEL) {
		count_object(rehearsal, change, tallies);
		tallies->prefix->is_made = true;
		return;
	}
	tallies->prefix->deleted_at = rehearsal->now;
	if (tallies->place->most)
		tallies->place->most--;
	if (tallies->prefix != tallies->place && tallies->prefix->most)
		tallies->prefix->most--;
}

static int rehearse_step(struct rehearsal *rehearsal, const struct step *step,
			 struct srv6_error *err)
{
	struct srv6_change change;
	struct tallies tallies;

	rehearsal->now++;
	if (step->verb == SRV6_FLUSH || (step_object(step)->is_setting && step_object(step)->sweep))
		rehearsal->swept_at = rehearsal->now;
	/* A device that comes up gets its routes. */
	rehearsal->has_unnamed |= step_object(step)->is_setting;
	if (step->verb == SRV6_FLUSH || !is_rehearsed(step_object(step)))
		return 0;
	if (step_unpack(step, &change, err))
		return -1;
	if (find_tallies(rehearsal, &change, &tallies, err))
		return -1;
	if (check_change(rehearsal, step, &change, &tallies, err))
		transaction_complain(rehearsal->transaction, step->line, err);
	else
		note_change(rehearsal, &change, &tallies);
	return 0;
}

static int rehearse_steps(struct rehearsal *rehearsal, struct srv6_error *err)
{
	struct srv6_transaction *transaction = rehearsal->transaction;

	if (steps_index(&transaction->steps, err))
		return -1;
	if (count_all(rehearsal, err))
		return -1;
	for_each_step(step, &transaction->steps)
		if (rehearse_step(rehearsal, step, err))
			return -1;
	return transaction_check(transaction, err);
}

int srv6_transaction_rehearse(struct srv6_transaction *transaction, struct srv6_error *err)
{
	struct rehearsal rehearsal = { transaction, .now = 1 };
	struct snapshot snapshot = { transaction };
	int ret = 0;

	if (!transaction->options.force)
		ret = snapshot_rehearse(&snapshot, err);
	snapshot_free(&snapshot);
	if (!ret)
		ret = rehearse_steps(&rehearsal, err);
	srv6_keymap_free(&rehearsal.tallies);
	return ret;
}
