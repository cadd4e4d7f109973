/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The difference between a configuration and the kernel:
 *
 *   wanted.c      reads the configuration
 *   missing.c     lets a line wait for what the machine lacks
 *   removal.c     decides whether the lack of a line is a reason to remove an object
 *   ownership.c   says what is ours, keeps the record, and retires the settings whose line has gone
 *   impact.c      foresees what the kernel will remove beside what it is asked to
 *   addresses.c   does that for the addresses that go
 *   compare.c     holds each object of the kernel against all that
 *   rivals.c      keeps the order of the lines, where the kernel's order counts
 *   remarks.c     tells what is no difference, but could surprise
 *   schedule.c    puts what differs in order
 */
#ifndef LIB_TRANSACTION_DIFF_H
#define LIB_TRANSACTION_DIFF_H

#include "transaction.h"

/* What one comparison decides. Zeroed, it is nothing. */
struct plan {
	/* Deletes. The first two have an index, so that what stands on them can tell. */
	struct steps early; /* of what is in the way of something wanted, or must be made again */
	struct steps late_bases; /* these wait until all that is wanted is in place */
	struct steps late_others; /* the same, of objects on which nothing can stand */
	struct steps
		orphans; /* of those, the ones whose base goes early, and which so go before it */
	struct steps probes;
	struct srv6_keymap positions; /* rivals.c's */

	struct sweeps sweeps;

	/* The rest is addresses.c's. */
	struct srv6_devices devices; /* each in the VRF that it will have */
	/* The sweeps that no delete can be, since another object of that sort is there throughout, or at the end. */
	struct sweeps averted, averted_late;
	struct srv6_keymap addresses; /* of this host, each with its fate */
	bool loses_addresses;
};

/* Zeroed, it has told nothing. */
struct remarks {
	size_t count;
	struct srv6_keymap keys; /* the HMAC keys that lines use, each with such a line */
	struct srv6_key prefix; /* of the last route, without its metric */
	/* For each row, the objects of ours that no file covers. */
	struct uncovered {
		size_t count;
		char first[SRV6_LABEL_TEXT];
	} uncovered[SRV6_MAX_OBJECTS];
	bool is_shadowed; /* the first route of that prefix is another's, and in no line's place */
	uint32_t shadow_metric, shadow_proto;
};

struct diff {
	/* Its devices are those that will be there: the wanted ones, and other tools'. */
	struct srv6_transaction *transaction;
	struct srv6_devices present_devices;
	/* A step for each line. Those still pending after the comparison are to be sent. */
	struct steps wanted;
	uint64_t wanted_rows; /* a bit for each general kind among them */
	/* The kinds of which a line waits without a step, and those that are known to be readable. */
	struct kinds waiting, readable;
	/* These four are removal.c's. */
	struct kinds covered, surely_covered; /* by any of the files */
	char doubt[PATH_MAX];
	bool has_refused_removal;

	const struct step *last_found; /* of those, by the comparison; or NULL */
	struct plan plan;
	struct remarks remarks;
	bool sees_all_routes;

	/*
	 * A partial transaction that would harm another tool's object, or one whose line waits, is compared
	 * a second time, with caution: all that could remove more than itself then waits, for this reason.
	 */
	char harm[SRV6_SETBACK_TEXT];
	bool is_cautious;
	bool keeps_routes; /* as well, since their lines may count on a base that is not made again */
};

static inline bool diff_wants(const struct diff *diff, const struct srv6_object *object)
{
	return diff->wanted_rows & (1ULL << srv6_object_row(object));
}

/* With no `file`, it reads the transaction's files. */
int diff_read_wanted(struct diff *diff, FILE *file, struct srv6_error *err);
/* The wanted step in a place, or NULL. */
struct step *diff_find_wanted(const struct diff *diff, const struct srv6_key *key);
/* Leaves a wanted step for later. */
int diff_defer(struct diff *diff, struct step *step, const char *reason, struct srv6_error *err);
/* Why an object that has lost its line must stay for now, if a line that waits may mean it; or NULL. */
const char *diff_may_be_mistyped(const struct diff *diff, const struct srv6_change *found);
/* Dumps a kind for the comparison. */
int diff_dump(struct diff *diff, const struct srv6_object *object, srv6_change_visitor *visit,
	      struct srv6_error *err);
int diff_compare(struct diff *diff, struct srv6_error *err);
/* Fills the transaction's steps. */
int diff_schedule(struct diff *diff, struct srv6_error *err);

/* missing.c */

/* In a partial transaction, fails if the present value in the change's place cannot be read. */
int missing_check_readable(struct diff *diff, const struct srv6_change *change,
			   struct srv6_error *err);
/* Leaves the line for later. `err` has the reason. */
int missing_defer_line(struct diff *diff, struct srv6_words words, uint32_t line,
		       struct srv6_error *err);
/* While the line of a key waits, so do the lines that would drop every packet without that key. */
int missing_defer_signers(struct diff *diff, struct srv6_error *err);
/*
 * For a line that a watch skips, because of an error in it or in its file. If the line seems meant to
 * put a device into a VRF, nothing is installed on that device, since it would forward a customer's
 * packets by the main table. The argument is the diff.
 */
line_handler missing_hold_device;

/* removal.c; `family` is that of an object's key */

/* Call it once all files are read and their devices are declared. */
int removal_find_coverage(struct diff *diff, struct srv6_error *err);
/* Call it once all lines are parsed. */
void removal_find_sure_coverage(struct diff *diff);
bool removal_is_covered(const struct diff *diff, const struct srv6_object *object, int family);
/* Why the line of that object may be missing by accident, or NULL. The next call overwrites it. */
const char *removal_doubt(struct diff *diff, const struct srv6_object *object,
			  const struct srv6_key *key);
/* Why the end of that line may be missing, or NULL. */
const char *removal_doubt_line(struct diff *diff, uint32_t line);
/* Refuses the transaction because of a doubt. `fate` is a word such as "deleted". */
void removal_refuse(struct diff *diff, const struct srv6_change *found, const char *fate,
		    const char *doubt);

/* ownership.c */

/* Loads the record, and adds a wanted step for each setting there that no line has. */
int ownership_load(struct diff *diff, struct srv6_error *err);
/* Whether apply has made or adopted it. */
bool ownership_has(const struct diff *diff, const struct srv6_change *found);
/* Whether it is ours, and so goes if no line has it. */
bool ownership_retires(const struct diff *diff, const struct srv6_change *found);
/* Whether it is ours, but no file covers it. */
bool ownership_spares(const struct diff *diff, const struct srv6_change *found);
/* Enters a line in the record, if it needs that. `found` is in its place, or is NULL. */
int ownership_record(struct diff *diff, const struct step *step, const struct srv6_change *found,
		     struct srv6_error *err);

/* impact.c */

/* What the changes so far do to an object that they do not name. */
struct impact {
	bool harmed; /* it is deleted, or loses a member or its source */
	bool deleted;
	bool with_base; /* that harm is the delete of a base, and not a sweep */
	bool early; /* it comes before the wanted steps of the object's kind */
	bool loses_master, loses_master_early;
};

bool impact_deletes(const struct diff *diff, const struct srv6_key *key);
struct impact impact_on(const struct diff *diff, const struct srv6_change *found);
/* Finds the sweeps among the settings that differ. It comes before any kind is compared. */
int impact_plan_settings(struct diff *diff, struct srv6_error *err);
/* Tells that a step will change an object that is there, which may be a sweep. */
int impact_note_step(struct diff *diff, struct step *step, struct srv6_error *err);
/* Makes each setting of the kind pending that a pending one writes too. */
int impact_resend_followers(struct diff *diff, const struct srv6_object *object,
			    struct srv6_error *err);

/* addresses.c; each passes over a kind that is no address */

/* Finds what stays, just before a kind is compared. */
int addresses_plan(struct diff *diff, const struct srv6_object *object, struct srv6_error *err);
/* Whether a late delete of the object would harm what was just made. */
bool addresses_must_go_early(const struct diff *diff, const struct srv6_change *found);
/* Tells that the object goes, by a delete or otherwise. */
int addresses_note_loss(struct diff *diff, const struct srv6_change *found, bool early,
			struct srv6_error *err);
/* Whether the object's source address goes, if only for a moment. */
bool addresses_take_source(const struct diff *diff, const struct srv6_change *found);
/* Complains of each line whose source address the configuration removes. */
int addresses_check_sources(struct diff *diff, struct srv6_error *err);

/* rivals.c */

/* For each object of ours that fulfils a line, in the kernel's order. */
int rivals_note_found(struct diff *diff, const struct srv6_change *found, struct srv6_error *err);
/* Makes each line of the kind pending whose object is, or would be, out of its order. */
int rivals_put_in_order(struct diff *diff, const struct srv6_object *object,
			struct srv6_error *err);

/* remarks.c */

int remarks_note_line(struct diff *diff, const struct srv6_change *change, uint32_t line,
		      struct srv6_error *err);
/* For each object of the kernel. `step` is the line that is about it, or NULL. */
void remarks_note_found(struct diff *diff, const struct srv6_change *found,
			const struct step *step);
/* Names the entries of a directory that were not read. Call it once the lines are parsed. */
void remarks_name_skipped(const struct diff *diff);
void remarks_end(struct diff *diff);

#endif
