/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The record of what apply owns where the kernel keeps no mark of an owner. For each such object it
 * has the change that is due once its line has gone: a delete, or for a setting the value that it had before. It is a
 * file under /run, one for each namespace, since a reboot undoes all that it is about.
 */
#ifndef SRV6_RECORD_H
#define SRV6_RECORD_H

#include <srv6/keymap.h>
#include <srv6/object.h>

struct srv6_recorded {
	struct srv6_keyed keyed;
	bool was_stored; /* it is from the file */
	bool is_due; /* it is to be there once the transaction has succeeded */
	bool is_kept; /* it stays, though no line has it */
	/* A line for another sysctl overwrites this one: now, and according to the file. */
	bool is_side_effect, was_side_effect;
	bool is_unfinished; /* the file has it from a transaction that did not end */
	bool is_secret;
	const struct srv6_object *object;
	enum srv6_verb verb;
	char model[] __attribute__((aligned(8)));
};

/* Zeroed, it is empty. */
struct srv6_record {
	struct srv6_keymap entries;
	bool lacks_secrets; /* we may not read their file */
	char *written[2]; /* what its two files have, or NULL */
};

#define srv6_for_each_recorded(entry, record) \
	srv6_for_each_keyed(struct srv6_recorded, entry, &(record)->entries)

/* An entry about a device that is gone is dropped. Free the record after a failure too. */
int srv6_record_load(struct srv6_record *record, const struct srv6_scope *scope,
		     struct srv6_error *err);
/* NULL if there is none. */
struct srv6_recorded *srv6_record_find(const struct srv6_record *record,
				       const struct srv6_key *key);
bool srv6_record_has_kind(const struct srv6_record *record, const struct srv6_object *object);
/* Returns the entry, or NULL. An entry that is there stays as it is. */
struct srv6_recorded *srv6_record_add(struct srv6_record *record, const struct srv6_change *earlier,
				      struct srv6_error *err);
void srv6_recorded_unpack(const struct srv6_recorded *entry, struct srv6_change *earlier);
void srv6_record_free(struct srv6_record *record);

/* A transaction that is killed must leave both what it found and what it may have made. */
enum srv6_record_state {
	SRV6_RECORD_BEFORE,
	SRV6_RECORD_DURING,
	SRV6_RECORD_AFTER,
};

/* Writes the files if they differ. `devices` has the names of those that are not made yet. */
int srv6_record_store(struct srv6_record *record, enum srv6_record_state state,
		      const struct srv6_devices *devices, struct srv6_error *err);
/* Drops the entries that a killed transaction has added. Call it once that has been undone. */
int srv6_record_forget_new(const struct srv6_scope *scope, struct srv6_error *err);

#endif
