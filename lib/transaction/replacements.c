// SPDX-License-Identifier: GPL-2.0-only
#include "replacements.h"

/* Each try interrupts traffic, so a watch remembers those that have failed. */
struct failure {
	struct srv6_keyed keyed;
	bool has_obstacle; /* if so it is tried again when that has passed, and else after a reload */
	bool may_retry;
	char reason[512];
};

int replacements_review(struct diff *diff, struct srv6_error *err)
{
	const struct srv6_transaction *transaction = diff->transaction;
	struct srv6_change wanted;

	if (!transaction->round)
		return 0;
	srv6_for_each_keyed(struct failure, failure, transaction->round->failed_replacements) {
		const struct step *step = diff_find_wanted(diff, &failure->keyed.key);

		if (!step || !failure->has_obstacle)
			continue;
		if (step_unpack(step, &wanted, err))
			return -1;
		failure->may_retry = !srv6_change_obstacle(transaction->nl, NULL, &wanted).kind;
	}
	return 0;
}

const char *replacement_doubt(const struct diff *diff, const struct srv6_change *wanted)
{
	const struct round *round = diff->transaction->round;
	const struct srv6_key key = srv6_change_key(wanted);
	const struct failure *failure = round ? srv6_keymap_find(round->failed_replacements, &key) :
						NULL;
	struct srv6_bases bases;

	if (failure && !failure->may_retry)
		return failure->reason;
	srv6_change_bases(wanted, &bases);
	for (size_t i = 0; i < bases.count; i++) {
		const struct step *base = diff_find_wanted(diff, &bases.all[i].key);

		if (base && base->state == STEP_WAITING && !base->matched)
			return "a line that it needs waits; the old one stays";
	}
	return NULL;
}

int replacement_planned(struct srv6_transaction *transaction, const struct srv6_change *found,
			struct srv6_error *err)
{
	struct steps *replaced = &transaction->waits.replaced;

	if (steps_index(replaced, err))
		return -1;
	return steps_add_found(replaced, found, err) ? 0 : -1;
}

static bool put_back(struct srv6_nl *nl, const struct step *saved)
{
	struct srv6_error unused;
	struct srv6_change old;

	if (step_unpack(saved, &old, &unused))
		return false;
	if (old.object->restore)
		return !old.object->restore(nl, &old, NULL, &unused);
	return !srv6_change_put_back(nl, &old, NULL, &unused);
}

int replacement_refused(struct srv6_transaction *transaction, const struct srv6_key *key,
			const struct srv6_obstacle *obstacle, char *reason, size_t size,
			struct srv6_error *err)
{
	const struct step *saved = steps_find(&transaction->waits.replaced, key, NULL);
	struct failure *failure;

	if (!saved || !put_back(transaction->nl, saved))
		return 0;
	transaction->waits.keeps_bases = true;
	srv6_append(reason, size, "; the old one stays");
	if (!transaction->round)
		return 0;
	if (!obstacle->kind)
		srv6_append(reason, size, ", until a reload tries again");
	failure = srv6_keymap_add(transaction->round->failed_replacements, key, sizeof(*failure),
				  err);
	if (!failure)
		return -1;
	failure->has_obstacle = obstacle->kind != SRV6_NO_OBSTACLE;
	failure->may_retry = false;
	snprintf(failure->reason, sizeof(failure->reason), "%s", reason);
	return 0;
}
