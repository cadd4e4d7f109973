/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the parts of a transaction share. It goes through them in this order:
 *
 *   files.c, lines.c, entries.c         files become lines of words
 *   saved.c                             a configuration keeps them, to go through them twice
 *   coverage.c                          some of those say what a file covers
 *   batch.c, patterns.c                 each line of a batch becomes a step
 *   the files that diff.h names         or a configuration becomes the steps that lead to it
 *   rehearse.c                          a dry run foretells what would be refused
 *   snapshot.c                          all that the steps could disturb is saved
 *   run.c, reorder.c, bulk.c, mirror.c  the steps are sent
 *   patience.c, partial.c, waits.c      a refused step is tried again, or left for later
 *   trial.c                             unless a route would be lost by that
 *   settle.c                            the sysctls of devices are read back
 *   undo*.c                             after a failure, the snapshot is brought back
 *
 * A bad line does not end the reading. It is complained of and counted, so that the user sees all
 * of them, and transaction_check() then refuses the whole.
 */
#ifndef LIB_TRANSACTION_TRANSACTION_H
#define LIB_TRANSACTION_TRANSACTION_H

#include <limits.h>
#include <srv6/lock.h>
#include <srv6/record.h>
#include <srv6/transaction.h>

#include "coverage.h"
#include "steps.h"
#include "sweeps.h"

#define EMPTY_FILE_ADVICE \
	"a file that is meant to be empty has the two lines 'begin node format 1' and 'end node'"

/* The lines of all files are numbered through, so that one number says where a step is from. */
struct input {
	const char *name;
	bool is_beside_its_name; /* relative paths in it start at the directory of that name */
	const char *unit; /* what is counted: "line" or "entry" */
	uint32_t lines_before;
	struct srv6_file_version *version;
	bool is_skipped; /* it is cut off or damaged, so none of its lines is used */
	uint32_t unended_line; /* its last line, if that has no line end; else 0 */
	struct coverage coverage;
};

/* What a partial transaction leaves undone. Zeroed, it is nothing. */
struct waits {
	struct srv6_wait *all;
	size_t count;
	struct sweeps unplaced; /* devices that are not in their VRF yet, so nothing may use them */
	struct srv6_keymap
		taken_tables; /* by `number`: a VRF that waits names it, and so does another */
	struct srv6_keymap roles; /* of the lines that wait; see struct srv6_object */
	struct srv6_keymap vacated; /* and of the objects that go before any line is sent */
	bool keeps_bases; /* something that waits still needs a base or an address that was to go */
	bool keeps_all; /* it is not known all that the configuration wants, so nothing is retired */
};

/* What watch.c asks of a round, and learns from it. */
struct round {
	bool is_quick; /* it may leave other programs' routes unread */
	bool was_checked; /* the files have been read before, so a bad line only waits */
	struct fights *fights;
	/* The places where another tool's route was seen to equal the line, and has not changed since. */
	struct srv6_keymap *equals;
	struct srv6_keymap *obstructed; /* trial.c's, since the files were read */

	bool needs_all_routes; /* it was quick, and left something undone for that */
	bool has_waits;
	struct steps wanted;
	struct srv6_keymap bases; /* of those */
};

struct srv6_transaction {
	struct srv6_nl *nl;
	struct srv6_transaction_options options;
	struct srv6_devices devices; /* as the lines so far will leave them */
	struct steps steps;
	struct steps device_sysctls; /* settle.c's */
	size_t early_deletes; /* how many of the first are deletes that make room; see trial.c */
	bool from_configuration;
	bool covers_sids; /* so each SID of ours is compared, and made again if its VRF is new */
	struct srv6_lock configuration_lock, transaction_lock;
	struct srv6_files *files; /* NULL if it reads a stream */
	/* These two are for a stream. */
	struct srv6_key_files own_key_files;
	struct srv6_file_version own_version;
	struct input *inputs;
	size_t ninputs;
	bool is_reading; /* the last of them */
	uint32_t last_line;
	struct srv6_record record;
	struct waits waits;
	struct round *round; /* NULL unless it is a watch's */
	size_t complaints;
	enum srv6_status complaint_status; /* that of the last one */
};

/* The file that has the line; for 0, the one that is being read, or the only one. May be NULL. */
const struct input *transaction_input(const struct srv6_transaction *transaction, uint32_t line);
/* As "line 3", with its file unless `beside` is a line of the same. Returns text. */
const char *transaction_name_line(const struct srv6_transaction *transaction, uint32_t line,
				  uint32_t beside, char text[PATH_MAX]);
int transaction_lock_configuration(struct srv6_transaction *transaction, struct srv6_error *err);
void transaction_unlock(struct srv6_transaction *transaction);

static inline bool transaction_must_stop(const struct srv6_transaction *transaction)
{
	return transaction->options.stop && *transaction->options.stop;
}

static inline struct srv6_key_files *transaction_key_files(struct srv6_transaction *transaction)
{
	return transaction->files ? &transaction->files->keys : &transaction->own_key_files;
}

/* Lists a change as waiting. It may be NULL, for a line or, with 0, a file that cannot be read. */
int waits_add(struct srv6_transaction *transaction, const struct srv6_change *change, uint32_t line,
	      const char *reason, struct srv6_error *err);
/* Why the object must not be deleted yet, if a line that waits may be its successor; or NULL. */
const char *waits_for_successor(const struct waits *waits, const struct srv6_change *change);
/* Tells that the object goes early. */
int waits_note_vacated(struct waits *waits, const struct srv6_change *found,
		       struct srv6_error *err);
/* Whether the line may be meant to take over from such an object. */
bool waits_is_successor(const struct waits *waits, const struct srv6_change *wanted);
/* Forgets all but the first so many. */
void waits_truncate(struct waits *waits, size_t count);
void waits_free(struct waits *waits);

/* Remembers the sysctls of devices among the steps in that state, to read them back at the end. */
int settle_note_steps(struct srv6_transaction *transaction, const struct steps *steps,
		      enum step_state state, struct srv6_error *err);
/* Fails if another program keeps overwriting one of those, or one that the transaction has set. */
int settle_sysctls(struct srv6_transaction *transaction, struct srv6_error *err);

/* Whether a base that a watch's trial lacked is ready now. Each counts once. */
bool trial_is_due_again(struct srv6_nl *nl, struct srv6_keymap *obstructed);

/* Adds to an error where in the file it is; line 0 is the whole file. Returns -1. */
int transaction_locate(const struct srv6_transaction *transaction, uint32_t line,
		       struct srv6_error *err);
/* Tells the user of an error that says where it is, and counts it. */
void transaction_count_error(struct srv6_transaction *transaction, const struct srv6_error *err);
void transaction_complain(struct srv6_transaction *transaction, uint32_t line,
			  struct srv6_error *err);
/* For an error that names a file, of which no line can be used. */
void transaction_complain_of_file(struct srv6_transaction *transaction,
				  const struct srv6_error *err);
/* For a line that failed. Bad input is complained of, and gives 0. Any other error gives -1. */
int transaction_skip_line(struct srv6_transaction *transaction, uint32_t line,
			  struct srv6_error *err);
/* Fails if there were complaints. */
int transaction_check(const struct srv6_transaction *transaction, struct srv6_error *err);

/* Takes a line's -4 or -6. Returns that family, or AF_UNSPEC. */
int line_take_family(struct srv6_words *words);
/* Reads a line, whose devices are those of the transaction. */
int line_parse(struct srv6_transaction *transaction, struct srv6_words *words, uint32_t line,
	       struct srv6_change *change, struct srv6_error *err);

/* Is given a line that has at least one word. If it fails, transaction_skip_line() is called. */
typedef int line_handler(struct srv6_words *words, uint32_t line, void *arg,
			 struct srv6_error *err);

/* A file may be JSON, whose entries then reach the handler as lines would. */
int lines_read(struct srv6_transaction *transaction, const char *name, FILE *file,
	       line_handler *handle, void *arg, struct srv6_error *err);
int entries_read(struct srv6_transaction *transaction, FILE *file, line_handler *handle, void *arg,
		 struct srv6_error *err);

#endif
