// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeps a watch from competing endlessly with another tool that reverts its repairs. We count a
 * conflict when an object needs another repair within 3 seconds of its last repair, or of the end
 * of its pause. After several conflicts in a row, the watch leaves that object alone for a pause,
 * which doubles with each further conflict. All other objects are still repaired at once.
 */
#include <sys/param.h>

#include "command/watcher.h"

#define CONFLICT_SECONDS 3
#define FREE_CONFLICTS 8
#define MOST_DOUBLINGS 6 /* the pause starts at 1 second, and doubles at most this many times */
/*
 * The most objects to track. More repairs than this are the result of a flush, and not of a
 * conflict over each object.
 */
#define MOST_REPAIRED 4096

struct repaired {
	struct srv6_keyed keyed;
	/* The object can vanish with a link, so a repair after a link change is not a conflict. */
	bool depends_on_link;
	unsigned int conflicts;
	double until; /* the end of the pause, before which the object is not repaired */
};

static unsigned int pause_after(unsigned int conflicts)
{
	return conflicts < FREE_CONFLICTS ? 0 :
					    1U << MIN(conflicts - FREE_CONFLICTS, MOST_DOUBLINGS);
}

int backoff_begin_round(struct backoff *backoff, bool links_changed, struct srv6_error *err)
{
	const double now = srv6_seconds();
	char reason[SRV6_LABEL_TEXT];

	if (now > backoff->last_repair + (1 << MOST_DOUBLINGS) + CONFLICT_SECONDS)
		backoff_free(backoff);
	blocks_free(&backoff->paused);
	backoff->links_changed = links_changed;
	backoff->next_try = 0;

	srv6_for_each_keyed(struct repaired, repaired, &backoff->repaired) {
		if (now >= repaired->until || (links_changed && repaired->depends_on_link))
			continue;
		backoff->next_try = MIN(backoff->next_try ?: repaired->until, repaired->until);
		snprintf(reason, sizeof(reason),
			 "another tool or host keeps undoing it, so it is left alone for %u s",
			 pause_after(repaired->conflicts));
		if (!blocks_add(&backoff->paused, &repaired->keyed.key, reason, err))
			return -1;
	}
	return 0;
}

int backoff_note_repair(const struct srv6_change *change, void *arg, struct srv6_error *err)
{
	const struct srv6_key key = srv6_change_key(change);
	struct backoff *backoff = arg;
	struct repaired *repaired = srv6_keymap_find(&backoff->repaired, &key);
	const double now = srv6_seconds();
	struct srv6_facts facts;
	bool depends_on_link;

	if (!repaired && srv6_keymap_count(&backoff->repaired) == MOST_REPAIRED)
		return 0;
	srv6_change_describe(change, &facts);
	depends_on_link = facts.phase != SRV6_PHASE_RULES && facts.ndependencies &&
			  !srv6_object_makes_devices(change->object);
	if (backoff->links_changed && depends_on_link)
		return 0;

	repaired = srv6_keymap_add(&backoff->repaired, &key, sizeof(*repaired), err);
	if (!repaired)
		return -1;
	repaired->depends_on_link = depends_on_link;
	repaired->conflicts = now < repaired->until + CONFLICT_SECONDS ? repaired->conflicts + 1 :
									 0;
	repaired->until = now + pause_after(repaired->conflicts);
	backoff->last_repair = now;
	return 0;
}

void backoff_free(struct backoff *backoff)
{
	srv6_keymap_free(&backoff->repaired);
	blocks_free(&backoff->paused);
	*backoff = (struct backoff){};
}
