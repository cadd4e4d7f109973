// SPDX-License-Identifier: GPL-2.0-only
/*
 * Shrinks a sequence to the steps that a difference needs. It tries leaving out each half of the
 * steps, then each quarter, and so on down to single steps.
 */
#include "base/progress.h"
#include "differential/shrink.h"

/*
 * The time limit for shrinking, after which the sequence is used as it is. A limit is needed
 * because each attempt that crashes a kernel costs a reboot.
 */
#define SHRINK_SECONDS 40
#define EMULATED_SHRINK_SECONDS 240
/*
 * How many times a shrunk change in behaviour must be confirmed. Suppose that the kernels are
 * equal, but each boot picks one of two results at random. The two kernels then differ half of the
 * time, and the first kernel agrees with itself half of the time. So a single confirm() would
 * accept this false difference one time in four.
 */
#define CONFIRMATIONS 3

static bool take_if_same(const struct difference *found, void *arg)
{
	struct difference *wanted = arg;

	if (found->type != wanted->type || !streq(found->topic, wanted->topic))
		return false;
	*wanted = *found;
	return true;
}

/*
 * Runs the sequence once more. Returns 1 if it shows a difference of the same type and topic, 0 if
 * it does not, or -1 on error.
 */
static int shows_again(struct pair *pair, const struct sequence *sequence,
		       struct difference *difference, struct srv6_error *err)
{
	if (pair_run(pair, sequence, err))
		return -1;
	return pair_visit(pair, sequence, take_if_same, difference);
}

struct shrinking {
	struct pair *pair;
	struct sequence *sequence;
	struct difference *difference;
	/* The steps that are still in the sequence, apart from the set-up. */
	struct step *kept[SEQUENCE_MAX_STEPS];
	size_t nkept;
	/*
	 * A cut is a successful removal of steps. `cuts` is the number of the latest cut, counting
	 * from 1, and `cut_of` has the number of the cut that removed each step.
	 */
	unsigned int cuts, cut_of[SEQUENCE_MAX_STEPS];
};

/*
 * Rebuilds `kept`. It also leaves out all steps after the one that shows the difference, since they
 * cannot affect it.
 */
static void list_kept(struct shrinking *shrinking)
{
	struct sequence *sequence = shrinking->sequence;

	shrinking->nkept = 0;
	for (size_t i = 0; i < sequence->count; i++) {
		struct step *step = &sequence->steps[i];

		step->is_left_out |= i > shrinking->difference->step && !step->head.is_setup;
		if (step->is_left_out && !shrinking->cut_of[i])
			shrinking->cut_of[i] = shrinking->cuts;
		if (!step->is_left_out && !step->head.is_setup)
			shrinking->kept[shrinking->nkept++] = step;
	}
}

/*
 * Tries leaving out kept[start] up to, but not including, kept[end]. Returns 1 if the difference
 * remains, and the steps then stay out. Returns 0 if it does not, or -1 on error.
 */
static int try_without(struct shrinking *shrinking, size_t start, size_t end,
		       struct srv6_error *err)
{
	int stays;

	for (size_t i = start; i < end; i++)
		shrinking->kept[i]->is_left_out = true;
	stays = shows_again(shrinking->pair, shrinking->sequence, shrinking->difference, err);
	for (size_t i = start; stays != 1 && i < end; i++)
		shrinking->kept[i]->is_left_out = false;
	shrinking->cuts += stays == 1;
	list_kept(shrinking);
	return stays;
}

static int cut_down(struct shrinking *shrinking, struct srv6_error *err)
{
	const bool is_fast = shrinking->pair->guests[0].options.kind->real_time;
	const double deadline = srv6_seconds() +
				(is_fast ? SHRINK_SECONDS : EMULATED_SHRINK_SECONDS);
	bool has_shrunk = false;

	list_kept(shrinking);
	for (size_t size = shrinking->nkept; size > 1 || has_shrunk;) {
		size = ((size < shrinking->nkept ? size : shrinking->nkept) + 1) / 2;
		has_shrunk = false;
		/* Work backwards from the end, since later steps depend on earlier ones. */
		for (size_t end = shrinking->nkept; end && srv6_seconds() < deadline;) {
			const size_t start = end > size ? end - size : 0;
			const int stays = try_without(shrinking, start, end, err);

			if (stays < 0)
				return -1;
			progress("differential: shrinking a difference, now %zu steps",
				 shrinking->nkept);
			has_shrunk |= stays;
			end = start < shrinking->nkept ? start : shrinking->nkept;
		}
	}
	return 0;
}

static bool is_at_step(const struct difference *found, void *arg)
{
	const struct difference *wanted = arg;

	return found->step == wanted->step && found->type == DIFFERENCE_CHANGE;
}

int confirm(struct pair *pair, const struct sequence *sequence, struct difference *difference,
	    struct srv6_error *err)
{
	struct transcript *first = &pair->guests[0].transcript, earlier;
	int is_real;

	progress("differential: trying a difference again on fresh boots");
	if (difference->type == DIFFERENCE_CHANGE && pair_run(pair, sequence, err))
		return -1;
	earlier = *first;
	first->events = (struct events){};
	pair_stop(pair);
	is_real = shows_again(pair, sequence, difference, err);
	if (is_real == 1 && difference->type == DIFFERENCE_CHANGE)
		is_real = !differences_visit(sequence, &earlier, first, is_at_step, difference);
	free((void *)earlier.events.bytes);
	return is_real;
}

static int confirm_repeatedly(struct pair *pair, const struct sequence *sequence,
			      struct difference *difference, struct srv6_error *err)
{
	int is_real = 1;

	for (int left = difference->type == DIFFERENCE_CHANGE ? CONFIRMATIONS : 1;
	     left && is_real == 1; left--)
		is_real = confirm(pair, sequence, difference, err);
	return is_real;
}

/*
 * The latest cuts may have succeeded only because of state that earlier attempts left in the
 * kernel. So if the result cannot be confirmed on fresh boots, this undoes more and more cuts until
 * it can.
 */
int shrink(struct pair *pair, struct sequence *sequence, struct difference *difference,
	   struct srv6_error *err)
{
	struct shrinking shrinking = { pair, sequence, difference, .cuts = 1 };
	int is_real = shows_again(pair, sequence, difference, err);

	if (is_real != 1)
		return is_real;
	if (cut_down(&shrinking, err))
		return -1;
	for (unsigned int back = 1;; back *= 2) {
		is_real = confirm_repeatedly(pair, sequence, difference, err);
		if (is_real || !shrinking.cuts)
			return is_real;
		shrinking.cuts -= back < shrinking.cuts ? back : shrinking.cuts;
		for (size_t i = 0; i < sequence->count; i++)
			sequence->steps[i].is_left_out &= shrinking.cut_of[i] <= shrinking.cuts;
	}
}
