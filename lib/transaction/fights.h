/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Another tool may undo what a watch mends, as fast as it is mended. After a few such mends in a row,
 * that one object is left alone for a time, which doubles. All others are still mended at once.
 */
#ifndef LIB_TRANSACTION_FIGHTS_H
#define LIB_TRANSACTION_FIGHTS_H

#include <srv6/keymap.h>
#include <srv6/object.h>

/* Zeroed, it has none. */
struct fights {
	struct srv6_keymap mended;
	size_t count;
	double last_mend;
	double next_try; /* the earliest, of those held back in this round; or 0 */
	bool links_changed; /* before this round, which explains the loss of what stands on them */
};

void fights_begin_round(struct fights *fights, bool links_changed);
/* Why the change must not be sent now, in text; or NULL. */
const char *fights_hold(struct fights *fights, const struct srv6_change *change,
			char text[SRV6_LABEL_TEXT]);
/* A visitor of each change that a round has made. */
srv6_change_visitor fights_note_mend;
void fights_free(struct fights *fights);

#endif
