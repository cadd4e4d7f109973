// SPDX-License-Identifier: GPL-2.0-only
/* A mend is a strike if it was needed again within moments of when it could first be made. */
#include "fights.h"

#include <sys/param.h>

#define STRIKE_SECONDS 3
#define FREE_STRIKES 8
#define MOST_DOUBLINGS 6 /* of one second */
/* A round that mends more has met a flush, and no fight over each. */
#define MOST_MENDED 4096

struct mended {
	struct srv6_keyed keyed;
	unsigned int strikes;
	double until; /* it is left alone before that */
};

static unsigned int pause_after(unsigned int strikes)
{
	return strikes < FREE_STRIKES ? 0 : 1U << MIN(strikes - FREE_STRIKES, MOST_DOUBLINGS);
}

static bool is_explained(const struct fights *fights, const struct srv6_change *change)
{
	return fights->links_changed && change->object->bases && !change->object->declare;
}

void fights_begin_round(struct fights *fights, bool links_changed)
{
	if (srv6_seconds() > fights->last_mend + (1 << MOST_DOUBLINGS) + STRIKE_SECONDS)
		fights_free(fights);
	fights->links_changed = links_changed;
	fights->next_try = 0;
}

const char *fights_hold(struct fights *fights, const struct srv6_change *change,
			char text[SRV6_LABEL_TEXT])
{
	const struct srv6_key key = srv6_change_key(change);
	const struct mended *mended = srv6_keymap_find(&fights->mended, &key);

	if (!mended || srv6_seconds() >= mended->until || is_explained(fights, change))
		return NULL;
	if (!fights->next_try || mended->until < fights->next_try)
		fights->next_try = mended->until;
	snprintf(text, SRV6_LABEL_TEXT,
		 "another tool or host keeps undoing it, so it is left alone for %u s",
		 pause_after(mended->strikes));
	return text;
}

int fights_note_mend(const struct srv6_change *change, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(change);
	struct fights *fights = arg;
	struct mended *mended = srv6_keymap_find(&fights->mended, &key);
	const double now = srv6_seconds();

	if (is_explained(fights, change) || (!mended && fights->count == MOST_MENDED))
		return 0;
	if (!mended) {
		mended = srv6_keymap_add(&fights->mended, &key, sizeof(*mended), err);
		if (!mended)
			return -1;
		fights->count++;
	}
	mended->strikes = now < mended->until + STRIKE_SECONDS ? mended->strikes + 1 : 0;
	mended->until = now + pause_after(mended->strikes);
	fights->last_mend = now;
	return 0;
}

void fights_free(struct fights *fights)
{
	srv6_keymap_free(&fights->mended);
	*fights = (struct fights){};
}
