// SPDX-License-Identifier: GPL-2.0-only
/* The list of what a partial transaction leaves for later, and what must then be left with it. */
#include "transaction.h"

/* The record must go on saying what is so. */
static void keep_record(struct srv6_transaction *transaction, const struct srv6_change *change)
{
	const struct srv6_key key = srv6_change_key(change);
	struct srv6_recorded *entry = srv6_record_find(&transaction->record, &key);

	if (entry)
		entry->is_due = entry->was_stored;
}

/* Outside its VRF, a device would forward a customer's packets by the main table. */
static int note_unplaced(struct srv6_transaction *transaction, const struct srv6_change *change,
			 struct srv6_error *err)
{
	struct srv6_sweep sweep = srv6_change_sweep(change);
	struct srv6_bases bases;

	srv6_change_bases(change, &bases);
	if (!sweep.effects || !bases.count || bases.all[bases.count - 1].tie != SRV6_TIE_MASTER)
		return 0;
	sweep.reaches_stack = false;
	return sweeps_add(&transaction->waits.unplaced, sweep, NULL, err);
}

/* The routes that are meant for it would reach the other VRF's customer. */
static int note_taken_table(struct srv6_transaction *transaction, const struct srv6_change *change,
			    struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(change);
	const struct srv6_device *vrf;

	if (key.object != &srv6_device_object)
		return 0;
	vrf = srv6_devices_indexed(&transaction->devices, key.number);
	if (!vrf || vrf->kind != SRV6_DEVICE_VRF)
		return 0;
	srv6_for_each_device(other, &transaction->devices)
		if (other != vrf && other->kind == SRV6_DEVICE_VRF && other->table == vrf->table)
			return srv6_keymap_put(&transaction->waits.taken_tables,
					       &(struct srv6_key){ .number = vrf->table }, err);
	return 0;
}

static struct srv6_key role_of(const struct srv6_change *change)
{
	struct srv6_key key = { change->object };

	change->object->role(change, &key);
	return key;
}

const char *waits_for_successor(const struct waits *waits, const struct srv6_change *change)
{
	struct srv6_key key;

	if (!waits->roles.first || !change->object->role)
		return NULL;
	key = role_of(change);
	if (srv6_keymap_find(&waits->roles, &key))
		return "a line that could take over from it waits";
	key.number = SRV6_ABSENT_IFINDEX;
	if (change->object->bulk && srv6_keymap_find(&waits->roles, &key))
		return "a line has its prefix in a VRF that is not there, and may be mistyped";
	return NULL;
}

static int note_role(struct srv6_keymap *roles, const struct srv6_change *change,
		     struct srv6_error *err)
{
	struct srv6_key key;

	if (!change->object->role)
		return 0;
	key = role_of(change);
	return srv6_keymap_put(roles, &key, err);
}

int waits_note_vacated(struct waits *waits, const struct srv6_change *found, struct srv6_error *err)
{
	return note_role(&waits->vacated, found, err);
}

bool waits_is_successor(const struct waits *waits, const struct srv6_change *wanted)
{
	struct srv6_key key;

	if (!wanted->object->role)
		return false;
	key = role_of(wanted);
	return srv6_keymap_find(&waits->vacated, &key);
}

/* The parts of one line may have one label. */
static bool repeats_last(const struct waits *waits, const struct srv6_wait *wait)
{
	const struct srv6_wait *last = waits->count ? &waits->all[waits->count - 1] : NULL;

	return last && wait->file && last->file == wait->file && last->line == wait->line &&
	       streq(last->object, wait->object);
}

/* Takes its texts, whatever happens. */
static int append(struct waits *waits, struct srv6_wait wait, struct srv6_error *err)
{
	struct srv6_wait *all = waits->all;
	int ret = 0;

	/* The list doubles at each power of two. */
	if (!(waits->count & (waits->count - 1)))
		all = reallocarray(all, 2 * waits->count + 1, sizeof(*all));
	waits->all = all ?: waits->all;
	if (!all || !wait.object || !wait.reason) {
		ret = srv6_no_memory(err);
	} else if (!repeats_last(waits, &wait)) {
		all[waits->count++] = wait;
		return 0;
	}
	free(wait.object);
	free(wait.reason);
	return ret;
}

int waits_add(struct srv6_transaction *transaction, const struct srv6_change *change, uint32_t line,
	      const char *reason, struct srv6_error *err)
{
	const struct input *input = line ? transaction_input(transaction, line) : NULL;
	char label[SRV6_LABEL_TEXT], object[2 * SRV6_LABEL_TEXT];
	struct srv6_wait wait = {};

	if (input)
		wait = (struct srv6_wait){ input->name, input->unit, line - input->lines_before };
	if (change)
		srv6_change_label(change, label);
	else
		snprintf(label, sizeof(label), line ? "the line" : "a file");
	if (change && !line)
		snprintf(object, sizeof(object), "%s of %s",
			 change->object->is_setting ? "the reset" : "the removal", label);
	wait.object = strdup(change && !line ? object : label);
	wait.reason = strdup(reason);
	if (append(&transaction->waits, wait, err))
		return -1;
	if (!change)
		return 0;
	keep_record(transaction, change);
	if (line && note_role(&transaction->waits.roles, change, err))
		return -1;
	if (line && note_taken_table(transaction, change, err))
		return -1;
	return note_unplaced(transaction, change, err);
}

void waits_truncate(struct waits *waits, size_t count)
{
	while (waits->count > count) {
		waits->count--;
		free(waits->all[waits->count].object);
		free(waits->all[waits->count].reason);
	}
}

void waits_free(struct waits *waits)
{
	waits_truncate(waits, 0);
	free(waits->all);
	sweeps_free(&waits->unplaced);
	srv6_keymap_free(&waits->taken_tables);
	srv6_keymap_free(&waits->roles);
	srv6_keymap_free(&waits->vacated);
}

static int by_line(const void *first, const void *second)
{
	const struct srv6_wait *a = first, *b = second;

	if (!a->file || !b->file)
		return a->file ? -1 : b->file ? 1 : strcmp(a->object, b->object);
	return strcmp(a->file, b->file) ?: (a->line > b->line) - (a->line < b->line);
}

const struct srv6_wait *srv6_transaction_waits(struct srv6_transaction *transaction, size_t *count)
{
	struct waits *waits = &transaction->waits;

	if (waits->count)
		qsort(waits->all, waits->count, sizeof(*waits->all), by_line);
	*count = waits->count;
	return waits->all;
}

const char *srv6_wait_format(const struct srv6_wait *wait, char *text, size_t size)
{
	*text = '\0';
	if (wait->file)
		srv6_append(text, size, "%s, %s %u: ", wait->file, wait->unit, wait->line);
	srv6_append(text, size, "%s waits: %s", wait->object, wait->reason);
	return text;
}
