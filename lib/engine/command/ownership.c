// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decides which objects belong to apply. An object is ours if it has apply's mark in the kernel, or
 * if it is in the ownership record (<srv6/record.h>). One of our objects that has no line is
 * deleted. A setting cannot be deleted, so the goal gets a "reset" instead: an entry that restores
 * the earlier value from the record.
 *
 * Writing some sysctls overwrites others. For example, net.ipv4.ip_forward overwrites each device's
 * forwarding sysctl, and a link's MTU overwrites its IPv6 MTU. The record keeps the earlier values
 * of the overwritten sysctls too, marked as side effects, for as long as a line overwrites them.
 */
#include <srv6/sysctl.h>

#include "command/transaction.h"

static bool is_in_record(const struct apply *apply, const struct entry *found,
			 const struct srv6_key *key)
{
	const struct srv6_recorded *recorded = srv6_record_find(&apply->record, key);
	struct srv6_facts facts;

	if (!recorded || !recorded->was_stored)
		return false;
	entry_describe(found, &facts);
	return !facts.is_transient;
}

enum ownership ownership_of(const struct entry *found, void *arg)
{
	const bool has_mark = found->body->maker == SRV6_MADE_BY_APPLY;
	const struct apply *apply = arg;
	struct srv6_key key;

	if (!has_mark && !entry_object(found)->earlier_value)
		return FOREIGN;
	key = entry_key(found);
	if (!has_mark && !is_in_record(apply, found, &key))
		return FOREIGN;
	return removal_is_covered(&apply->configuration, entry_object(found), key.family) ?
		       OURS :
		       UNCOVERED;
}

static bool is_deletable(const struct srv6_object *object)
{
	return !object->is_setting && !object->singleton;
}

/*
 * Sets `sysctl` to the value that the wanted lines give it as a side effect, as they would after a
 * fresh boot. Returns true if any line may overwrite the sysctl.
 */
static bool follow_lines(const struct store *wanted, struct srv6_change *sysctl)
{
	const unsigned int ifindex = srv6_change_key(sysctl).number;
	struct srv6_change other;
	bool follows = false;

	if (sysctl->object != &srv6_sysctl_object)
		return false;
	for_each_entry(line, wanted) {
		const bool is_of_its_link = entry_object(line) == &srv6_link_object &&
					    line->body->key->number == ifindex;

		if (line->is_reset || (line->body->phase != SRV6_PHASE_SYSCTLS && !is_of_its_link))
			continue;
		entry_unpack(line, &other);
		follows |= srv6_sysctl_follow(sysctl, &other);
	}
	return follows;
}

static bool has_its_devices(const struct reading *reading, const struct srv6_change *reset)
{
	struct srv6_facts facts;

	srv6_change_describe(reset, &facts);
	srv6_for_each_dependency(dependency, &facts)
		if (!srv6_devices_indexed(&reading->devices, dependency->key.number))
			return false;
	return true;
}

static int want_reset(struct configuration *configuration, struct srv6_recorded *recorded,
		      struct srv6_error *err)
{
	struct reading *reading = configuration->reading;
	char label[SRV6_LABEL_TEXT], reason[PATH_MAX];
	struct srv6_change reset;
	struct entry *entry;
	const char *doubt;

	srv6_recorded_unpack(recorded, &reset);
	if (!has_its_devices(reading, &reset))
		return 0;
	recorded->is_side_effect = recorded->is_kept = follow_lines(&configuration->wanted, &reset);
	if (recorded->is_side_effect && recorded->was_side_effect)
		return 0;

	doubt = removal_doubt(configuration, recorded->object, &recorded->keyed.key);
	if (missing_check_readable(configuration, &reset, err))
		doubt = err->text;
	snprintf(reason, sizeof(reason), "%.4000s", doubt ?: "");
	entry = line_add(reading, &configuration->wanted, &reset, 0, err);
	if (!entry)
		return -1;
	entry->is_reset = true;
	if (!doubt)
		return 0;

	entry->is_removed = recorded->is_kept = true;
	recorded->is_side_effect = recorded->was_side_effect;
	if (reading->options->partial)
		return problems_add_wait(&reading->waits, entry, 0, reason, err);
	srv6_bad_input(err, "%s would be reset, but %s", entry_label(entry, label), reason);
	if (!reading->complaints)
		reading_count_error(reading, err);
	return 0;
}

int ownership_load(struct srv6_transaction *transaction, struct srv6_error *err)
{
	struct apply *apply = transaction->apply;
	struct configuration *configuration = &apply->configuration;
	const struct srv6_scope scope = { transaction->nl, .devices = &configuration->present };

	if (srv6_record_load(&apply->record, &scope, err))
		return -1;
	srv6_for_each_recorded(recorded, &apply->record) {
		const struct srv6_key *key = &recorded->keyed.key;

		if (is_deletable(recorded->object))
			apply->goal.rows |= row_bit(recorded->object);
		if (store_find(&configuration->wanted, key, NULL))
			recorded->is_side_effect = false;
		else if (!removal_is_covered(configuration, recorded->object, key->family))
			recorded->is_kept = true;
		else if (!is_deletable(recorded->object) &&
			 want_reset(configuration, recorded, err))
			return -1;
	}
	return 0;
}

/* Returns true if an entry that an earlier apply put in the ownership record must stay there. */
static bool stays(struct srv6_transaction *transaction, const struct srv6_recorded *recorded)
{
	struct apply *apply = transaction->apply;
	const struct srv6_key *key = &recorded->keyed.key;
	const struct entry *line = store_find(&apply->configuration.wanted, key, NULL), *left;

	if (recorded->is_kept)
		return true;
	if (line)
		return !line->is_reset || line->is_waiting;
	left = is_deletable(recorded->object) ? state_find(&transaction->state, key) : NULL;
	return left && ownership_of(left, apply) != FOREIGN;
}

/*
 * Corrects the earlier value that is about to be recorded for a sysctl. A previous apply may have
 * overwritten the sysctl as a side effect, by setting one such as `all`. The value to record is
 * then the one that resetting that other sysctl gives.
 */
static void follow_record(const struct srv6_record *record, struct srv6_change *sysctl)
{
	struct srv6_change other;

	srv6_for_each_recorded(recorded, record) {
		if (!recorded->was_stored || recorded->object != &srv6_sysctl_object ||
		    sysctl->object != &srv6_sysctl_object || recorded->keyed.key.number)
			continue;
		srv6_recorded_unpack(recorded, &other);
		srv6_sysctl_follow(sysctl, &other);
	}
}

static int record_line(struct srv6_transaction *transaction, const struct entry *line,
		       struct srv6_error *err)
{
	struct srv6_record *record = &transaction->apply->record;
	const struct srv6_key key = entry_key(line);
	const struct entry *original = state_find_original(&transaction->state, &key);
	struct srv6_recorded *recorded = srv6_record_find(record, &key);
	struct srv6_change earlier, found;

	if (!recorded) {
		entry_unpack(line, &earlier);
		if (original)
			entry_unpack(original, &found);
		if (!earlier.object->earlier_value(&earlier, original ? &found : NULL,
						   transaction->options.adopts,
						   &transaction->reading.devices))
			return 0;
		follow_record(record, &earlier);
		recorded = srv6_record_add(record, &earlier, err);
	}
	if (!recorded)
		return -1;
	recorded->is_due = true;
	return 0;
}

/*
 * Records the earlier value of a sysctl that a line overwrites as a side effect. That is not needed
 * if resetting the line's own setting would restore the value anyway.
 */
static int record_side_effect(struct srv6_transaction *transaction, const struct loss *loss,
			      struct srv6_error *err)
{
	struct srv6_record *record = &transaction->apply->record;
	const struct srv6_key key = entry_key(loss->object), op_key = entry_key(loss->op);
	const struct srv6_recorded *of_line = srv6_record_find(record, &op_key);
	struct srv6_change earlier, after_reset, reset;
	struct srv6_recorded *recorded;

	if (!of_line || of_line->was_stored || srv6_record_find(record, &key) ||
	    store_find(&transaction->apply->configuration.wanted, &key, NULL))
		return 0;
	entry_unpack(loss->object, &earlier);
	entry_unpack(loss->object, &after_reset);
	srv6_recorded_unpack(of_line, &reset);
	srv6_sysctl_follow(&after_reset, &reset);
	if (srv6_sysctl_object.compare(&earlier, &after_reset) == SRV6_IDENTICAL)
		return 0;
	recorded = srv6_record_add(record, &earlier, err);
	if (!recorded)
		return -1;
	recorded->is_side_effect = recorded->is_kept = recorded->is_due = true;
	return 0;
}

int ownership_update(struct srv6_transaction *transaction, struct srv6_error *err)
{
	struct apply *apply = transaction->apply;

	srv6_for_each_recorded(recorded, &apply->record)
		recorded->is_due = recorded->was_stored ? stays(transaction, recorded) :
							  recorded->is_kept;
	for_each_entry(line, &apply->configuration.wanted)
		if (!entry_is_route(line) && entry_object(line)->earlier_value && !line->is_reset &&
		    !line->is_waiting && record_line(transaction, line, err))
			return -1;
	srv6_for_each_item(struct loss, loss, &transaction->state.losses)
		if (entry_object(loss->op)->is_setting && loss->cause == LOSS_SIDE_EFFECT &&
		    entry_object(loss->object) == &srv6_sysctl_object &&
		    !loss->object->is_predicted && record_side_effect(transaction, loss, err))
			return -1;
	return 0;
}
