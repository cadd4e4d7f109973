/* SPDX-License-Identifier: GPL-2.0-only */
/* A configuration: the objects that its files want, and how far the lack of a line is a reason to remove one. */
#ifndef LIB_ENGINE_INPUT_CONFIGURATION_H
#define LIB_ENGINE_INPUT_CONFIGURATION_H

#include "input/input.h"

/* A key that lines depend on, with the first such line. */
struct dependency_use {
	struct srv6_keyed keyed;
	uint32_t line;
};

/* Set `reading`, `files` and the pool of `wanted`. Leave the rest zero. */
struct configuration {
	struct reading *reading; /* its devices are the wanted ones, and other tools' */
	struct srv6_files *files;
	struct store wanted; /* an entry for each line, or for each thing that a line sets */

	struct srv6_devices present; /* the devices when the files were read */
	struct srv6_keymap dependencies; /* struct dependency_use, of nexthops and keys */
	struct srv6_keymap skipped; /* as in struct goal */
	struct srv6_keymap bad_lines; /* by `number`; their errors have been reported */
	/* The kinds of which a line waits without an entry, and those that are known to be readable. */
	struct kinds waiting, readable;
	struct kinds covered, surely_covered; /* by any of the files */
	char doubt[PATH_MAX], cut_off_reason[PATH_MAX];
};

/* Errors in the files are counted in the reading, and do not make it fail. */
int configuration_read(struct configuration *configuration, struct srv6_error *err);
void configuration_free(struct configuration *configuration);

/* missing.c */

/* With --partial, fails if the present value of a setting or a key cannot be read. */
int missing_check_readable(struct configuration *configuration, const struct srv6_change *change,
			   struct srv6_error *err);
/* Leaves the line for later. `err` has the reason. */
int missing_defer_line(struct configuration *configuration, struct srv6_words words, uint32_t line,
		       struct srv6_error *err);
/* While the line of a key waits, so do the lines that would drop every packet without that key. */
int missing_defer_signers(struct configuration *configuration, struct srv6_error *err);
/*
 * For a line that a watch skips, because of an error in it or in its file. If the line seems meant to put a
 * device into a VRF, nothing is installed on that device, since it would forward a customer's packets by the
 * main table. The argument is the configuration.
 */
line_handler missing_hold_device;

/* removal.c */

/* Call it once all files are scanned and their devices are declared. */
int removal_find_coverage(struct configuration *configuration, struct srv6_error *err);
/* Call it once all lines are parsed. */
void removal_note_doubts(struct configuration *configuration);
/* `family` is that of the object's key. */
bool removal_is_covered(const struct configuration *configuration, const struct srv6_object *object,
			int family);
/* Why the line of that object may be missing by accident, or NULL. The next call overwrites the text. */
const char *removal_doubt(struct configuration *configuration, const struct srv6_object *object,
			  const struct srv6_key *key);

#endif
