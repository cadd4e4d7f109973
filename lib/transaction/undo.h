/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Bringing back a snapshot. undo.c drives it, in passes. Each pass compares the kernel with the
 * snapshot, and sends what would mend a difference.
 */
#ifndef LIB_TRANSACTION_UNDO_H
#define LIB_TRANSACTION_UNDO_H

#include <limits.h>

#include "snapshot.h"

/* Fails unless it has read back the earlier state, and then complains of each difference. */
int undo_transaction(struct snapshot *snapshot, struct srv6_error *err);

/* The rest is between the undo's own files. */

enum pass_kind {
	PASS_RESTORE,
	PASS_SUBSTITUTE, /* for a route that the kernel refuses, sends the nearest that it takes */
	PASS_REPORT, /* sends nothing */
};

struct undo {
	struct snapshot *snapshot;
	struct srv6_nl *nl;
	enum pass_kind kind;
	unsigned int passes; /* that have ended */
	size_t differences, accepted; /* found, and sent with success, in the present pass */
	struct srv6_error refusal; /* the last; it ends nothing, since a later pass may succeed */
	struct steps resent; /* the routes that the undo itself has put in */
	struct steps
		lost_bases; /* others deleted them; `rank` has the tag of the last route then */

	/* The rest is undo_report.c's. */
	char mend_path[PATH_MAX];
	FILE *mend; /* NULL if it could not be made */
};

/* Counts the outcome of a request; `err` has the refusal if `ret` is not 0. Returns `ret`. */
int undo_note_outcome(struct undo *undo, int ret, const struct srv6_error *err);

/* undo_news.c */

/* Makes other programs' changes to the snapshot, and to `present` if that is not NULL. */
int undo_follow_news(struct undo *undo, struct steps *present, struct srv6_error *err);
/* Whether the transaction or the undo has been in the place. */
bool undo_has_touched(const struct undo *undo, const struct srv6_key *key);
/* Whether the route, or the sibling, looks like one that they have sent. */
bool undo_has_sent(const struct undo *undo, const struct srv6_change *found);
/* Whether a saved route went with a nexthop that another program deleted. */
bool undo_base_is_lost(const struct undo *undo, const struct step *saved,
		       const struct srv6_change *route);

/* These two are the halves of a pass. */
int undo_objects(struct undo *undo, struct srv6_error *err);
int undo_routes(struct undo *undo, struct srv6_error *err);
/* Deletes what the transaction made: at first only in the place of a saved object, later the rest. */
int undo_made(struct undo *undo, bool in_saved_places, struct srv6_error *err);

/* undo_report.c */

void undo_report_begin(struct undo *undo);
/* Counts a difference. A PASS_REPORT tells it too, with the `verb` that would mend it. */
void undo_report(struct undo *undo, const struct srv6_change *object, const char *difference,
		 enum srv6_verb verb);
/* For a difference that no line can mend. */
#define NO_VERB SRV6_NVERBS
/* Returns 0 if there was no difference, or else -1 with a summary. */
int undo_report_end(struct undo *undo, struct srv6_error *err);

#endif
