/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A configuration is the parsed form of apply's files. It has the objects that the files want, and
 * what is needed to decide whether an object that has no line may be removed.
 */
#ifndef LIB_ENGINE_INPUT_CONFIGURATION_H
#define LIB_ENGINE_INPUT_CONFIGURATION_H

#include "input/input.h"

/* A key that some lines depend on, with the number of the first of those lines. */
struct dependency_use {
	struct srv6_keyed keyed;
	uint32_t line;
};

/* To initialise a configuration, set `reading`, `files` and `wanted.pool`. Leave the rest zero. */
struct configuration {
	/* `reading->devices` has the devices that the files declare, and other tools' devices. */
	struct reading *reading;
	struct srv6_files *files;
	struct store wanted; /* one entry for each line, or several if a line sets several things */

	struct srv6_devices present; /* the kernel's devices at the time when the files were read */
	/* A struct dependency_use for each device, nexthop and HMAC key that a line depends on. */
	struct srv6_keymap dependencies;
	struct srv6_keymap skipped; /* see `skipped` in struct goal */
	/* Lines whose errors have been reported; the key's `number` is the line number. */
	struct srv6_keymap bad_lines;
	/*
	 * `waiting` has the kinds for which some line could not be read, and so waits without an
	 * entry in `wanted`; see missing.c. `readable` has the privileged kinds that we have
	 * already listed successfully.
	 */
	struct kinds waiting, readable;
	/*
	 * `covered` has the kinds that some file covers (see coverage.h). `surely_covered` leaves
	 * out those that are only in a file's `unsure` set.
	 */
	struct kinds covered, surely_covered;
	char doubt[PATH_MAX], cut_off_reason[PATH_MAX];
};

/*
 * Reads and parses all the files. Errors in the files are reported and counted in
 * `configuration->reading`, and do not make this function fail.
 */
int configuration_read(struct configuration *configuration, struct srv6_error *err);
void configuration_free(struct configuration *configuration);

/* missing.c */

/*
 * With --partial, fails if the current value of the sysctl, HMAC key or other privileged object
 * that the change sets cannot be read. Without --partial, it does nothing.
 */
int missing_check_readable(struct configuration *configuration, const struct srv6_change *change,
			   struct srv6_error *err);
/* Lists the line as waiting, for the reason in `err`. The line gets no entry in `wanted`. */
int missing_defer_line(struct configuration *configuration, struct srv6_words words, uint32_t line,
		       struct srv6_error *err);
/*
 * If the line for an HMAC key is waiting, makes the lines that use the key wait too, since they
 * would drop every packet without it.
 */
int missing_defer_signers(struct configuration *configuration, struct srv6_error *err);
/*
 * Is called for a line that a watch skips because the line or its file has an error. If the line
 * seems meant to put a device into a VRF, this stops other lines from being installed on that
 * device. Outside its VRF, the device would forward a customer's packets by the main table. `arg`
 * is the configuration.
 */
line_handler missing_hold_device;

/* removal.c */

/*
 * Works out which kinds the files cover. Call it after all files have been checked and their
 * devices declared.
 */
int removal_find_coverage(struct configuration *configuration, struct srv6_error *err);
/* Notes which files may be incomplete. Call it after all lines have been parsed. */
void removal_note_doubts(struct configuration *configuration);
/*
 * Returns true if the files cover this kind of object, so that one with no line may be removed.
 * `family` is the family of the object's key.
 */
bool removal_is_covered(const struct configuration *configuration, const struct srv6_object *object,
			int family);
/*
 * Returns a reason why the line for this object may be missing only by accident, or NULL if there
 * is none. The next call overwrites the returned text.
 */
const char *removal_doubt(struct configuration *configuration, const struct srv6_object *object,
			  const struct srv6_key *key);

#endif
