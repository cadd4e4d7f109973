/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The ownership record lists the objects that apply owns but that cannot carry an ownership mark in
 * the kernel. For each object it stores the change to make when the object's line is removed from
 * the configuration. That change is a delete, or for a setting, a change back to its earlier value.
 *
 * Each network namespace has its own record. The record is kept under /run, because a reboot also
 * resets everything that it describes.
 */
#ifndef SRV6_RECORD_H
#define SRV6_RECORD_H

#include <srv6/keymap.h>
#include <srv6/object.h>

struct srv6_recorded {
	struct srv6_keyed keyed;
	bool was_stored; /* the entry was loaded from the record's file */
	bool is_due; /* the entry must be in the file after the transaction has succeeded */
	bool is_kept; /* the entry stays in the record although no configuration line has its key */
	/*
	 * The sysctl has no line of its own, and is recorded because the line for another sysctl
	 * overwrites it. `is_side_effect` says whether that is so now, and `was_side_effect`
	 * whether it was so when the record's file was written.
	 */
	bool is_side_effect, was_side_effect;
	bool is_unfinished; /* the entry was written by a transaction that never finished */
	bool is_secret;
	const struct srv6_object *object;
	enum srv6_verb verb;
	char model[] __attribute__((aligned(8)));
};

/* A zeroed struct is an empty record. */
struct srv6_record {
	struct srv6_keymap entries;
	bool lacks_secrets; /* we lack the permission to read the file of secret entries */
	char *written[2]; /* the current text of the public file and of the secret file, or NULL */
};

#define srv6_for_each_recorded(entry, record) \
	srv6_for_each_keyed(struct srv6_recorded, entry, &(record)->entries)

/*
 * Loads this namespace's record, and skips entries whose device no longer exists. Call
 * srv6_record_free() even after a failure.
 */
int srv6_record_load(struct srv6_record *record, const struct srv6_scope *scope,
		     struct srv6_error *err);
/* Returns the entry with this key, or NULL if there is none. */
struct srv6_recorded *srv6_record_find(const struct srv6_record *record,
				       const struct srv6_key *key);
bool srv6_record_has_kind(const struct srv6_record *record, const struct srv6_object *object);
/*
 * Adds an entry that stores the change `earlier`. If an entry with the same key exists, it is left
 * unchanged. Returns the entry, or NULL on failure.
 */
struct srv6_recorded *srv6_record_add(struct srv6_record *record, const struct srv6_change *earlier,
				      struct srv6_error *err);
void srv6_recorded_unpack(const struct srv6_recorded *entry, struct srv6_change *earlier);
void srv6_record_free(struct srv6_record *record);

/*
 * Selects the entries to write: those from before the transaction, those that are needed after it,
 * or, while it runs, both sets. With both sets, the record is complete even if the transaction is
 * killed.
 */
enum srv6_record_state {
	SRV6_RECORD_BEFORE,
	SRV6_RECORD_DURING,
	SRV6_RECORD_AFTER,
};

/*
 * Writes the record's files, unless they are unchanged. `devices` gives the names of devices that
 * have not been created yet.
 */
int srv6_record_store(struct srv6_record *record, enum srv6_record_state state,
		      const struct srv6_devices *devices, struct srv6_error *err);
/*
 * Removes the entries that a killed transaction added. Call it after that transaction has been
 * undone.
 */
int srv6_record_forget_new(const struct srv6_scope *scope, struct srv6_error *err);

#endif
