// SPDX-License-Identifier: GPL-2.0-only
/*
 * Compares the facts (see facts.h) of two kernels step by step, and describes each difference in a
 * sentence. At most one change in behaviour is reported for a step.
 */
#include "base/pool.h"
#include "differential/difference.h"

#define SHOWN 3 /* the most facts or fields that one sentence lists */
#define LONGEST_VALUE 60
#define SHOWN_DIGITS 16

struct collation {
	struct facts facts[2];
	struct difference difference;
	bool has_changed; /* the kernels behaved differently at this step or an earlier one */
	difference_visitor *visit;
	void *arg;
};

#define SAY(difference, ...) srv6_append((difference)->text, DIFFERENCE_TEXT, __VA_ARGS__)

static struct difference *begin(struct collation *collation, enum difference_type type)
{
	struct difference *difference = &collation->difference;

	difference->type = type;
	*difference->topic = *difference->text = '\0';
	return difference;
}

/*
 * Appends text to the difference's topic. Words that contain a digit, such as devices and
 * addresses, are left out, unless they name a protocol.
 */
static void add_to_topic(struct difference *difference, const char *text, size_t len)
{
	for (const char *end = text + len; text < end; text += strcspn(text, " ") + 1) {
		const size_t word = strcspn(text, " \t");

		if (strcspn(text, "0123456789") >= word || starts_with(text, "IPv") ||
		    starts_with(text, "Ip6") || starts_with(text, "Icmp6") ||
		    starts_with(text, "SEG6"))
			srv6_append(difference->topic, FACT_TEXT, "%.*s ", (int)word, text);
	}
}

/*
 * Counts the facts before index `end` that have this headline. A leak counts once for each leaked
 * object.
 */
static uint32_t count_of(const struct facts *facts, size_t end, const char *headline)
{
	uint32_t count = 0;

	for (size_t i = 0; i < end; i++)
		if (streq(facts->items[i].headline, headline))
			count += facts->items[i].faults ?: 1;
	return count;
}

static bool visit_fault(struct collation *collation, enum difference_type type,
			const struct fact *fact, uint32_t amount)
{
	struct difference *difference = begin(collation, type);

	snprintf(difference->topic, FACT_TEXT, "%s", fact->headline);
	SAY(difference, "%s", fact->headline);
	if (*fact->place)
		SAY(difference, ": %u object%s, allocated at %s", amount, amount == 1 ? "" : "s",
		    fact->place);
	else if (type == DIFFERENCE_NEW_FAULT && collation->has_changed)
		SAY(difference,
		    " (after a change, which may have led the packet to an older fault)");
	return collation->visit(difference, collation->arg);
}

/*
 * Reports the faults of one side as new, shared or fixed. A fault that only the first kernel has is
 * not reported as fixed once the kernels have behaved differently, because the second kernel may
 * merely have avoided the faulty code.
 */
static bool visit_faults(struct collation *collation, const struct facts faults[2], int side)
{
	for (size_t i = 0; i < faults[side].count; i++) {
		const struct fact *fact = &faults[side].items[i];
		const uint32_t first = count_of(&faults[0], faults[0].count, fact->headline);
		const uint32_t second = count_of(&faults[1], faults[1].count, fact->headline);
		const bool is_new = !first || (*fact->place && second > first);

		if (count_of(&faults[side], i, fact->headline))
			continue;
		if (side == 1 &&
		    visit_fault(collation, is_new ? DIFFERENCE_NEW_FAULT : DIFFERENCE_SHARED_FAULT,
				fact, second))
			return true;
		if (!second && !collation->has_changed &&
		    visit_fault(collation, DIFFERENCE_FIXED_FAULT, fact, first))
			return true;
	}
	return false;
}

/*
 * Describes each fact that occurs a different number of times in `other`, or every fact if `other`
 * is NULL. Returns the number of distinct headlines among the facts that qualify.
 */
static size_t say_facts(struct difference *difference, const struct facts *facts,
			const struct facts *other)
{
	size_t told = 0;

	for (size_t i = 0; i < facts->count; i++) {
		const struct fact *fact = &facts->items[i];
		const uint32_t times = count_of(facts, facts->count, fact->headline);

		if (count_of(facts, i, fact->headline) ||
		    (other && times == count_of(other, other->count, fact->headline)) ||
		    ++told > SHOWN)
			continue;
		if (told == 1)
			add_to_topic(difference, fact->headline, strlen(fact->headline));
		SAY(difference, "%s%s", told > 1 ? ", and " : "", fact->headline);
		if (*fact->place)
			SAY(difference, " in %s()", fact->function);
		if (times > 1)
			SAY(difference, " (%u times)", times);
	}
	if (told > SHOWN)
		SAY(difference, ", and %zu more things", told - SHOWN);
	return told;
}

static void say_other_facts(struct difference *difference, const struct facts facts[2])
{
	const bool are_few = facts[0].count <= SHOWN && facts[1].count <= SHOWN;
	size_t told = 0;

	for (int side = 1; side >= 0; side--) {
		const size_t count = say_facts(difference, &facts[side],
					       are_few ? NULL : &facts[!side]);

		told += count;
		if (!count)
			SAY(difference, are_few ? "nothing happens" : "nothing in its place");
		if (side) {
			SAY(difference, "; was: ");
			add_to_topic(difference, "was", strlen("was"));
		}
	}
	if (!told)
		snprintf(difference->text, DIFFERENCE_TEXT,
			 "the same things happen in another order");
}

/* Looks in `fields` for the field with the same label as `line`. Returns its value, or NULL. */
static const char *find_value(const char *fields, const char *line)
{
	const size_t len = strcspn(line, "\t") + 1;
	const char *found = memmem(fields, strlen(fields), line - 1, len + 1);

	return found ? found + 1 + len : NULL;
}

static bool has_line(const char *fields, const char *line)
{
	return memmem(fields, strlen(fields), line - 1, strcspn(line, "\n") + 2);
}

/*
 * Appends "NEW, was OLD" for a field's two values. A long hex dump is abbreviated to a few bytes,
 * starting at the first byte that differs.
 */
static void say_values(struct difference *difference, const char *now, const char *was)
{
	int now_len = (int)strcspn(now, "\n"), was_len = (int)strcspn(was, "\n"), same = 0;

	if (*now != '\'' && *was != '\'' && (now_len > LONGEST_VALUE || was_len > LONGEST_VALUE) &&
	    now[strspn(now, "0123456789abcdef")] == '\n') {
		while (same + 1 < now_len && !strncmp(now + same, was + same, 2))
			same += 2;
		SAY(difference, " from byte %d:", same / 2);
		now_len = now_len - same < SHOWN_DIGITS ? now_len - same : SHOWN_DIGITS;
		was_len = was_len - same < SHOWN_DIGITS ? was_len - same : SHOWN_DIGITS;
	}
	SAY(difference, " %.*s, was %.*s", now_len ?: 7, now_len ? now + same : "nothing",
	    was_len ?: 7, was_len ? was + same : "nothing");
}

static void say_other_fields(struct difference *difference, const struct fact *first,
			     const struct fact *second)
{
	const char *const fields[] = { first->fields, second->fields };
	size_t told = 0;

	add_to_topic(difference, second->headline, strlen(second->headline));
	SAY(difference, "%s", second->headline);
	for (int side = 1; side >= 0; side--)
		for (const char *line = fields[side] + 1; *line; line = strchr(line, '\n') + 1) {
			const char *own = strchr(line, '\t'),
				   *other = find_value(fields[!side], line);

			if (!own || has_line(fields[!side], line) || (!side && other) ||
			    ++told > SHOWN)
				continue;
			if (told == 1)
				add_to_topic(difference, line, own - line);
			SAY(difference, "%s %.*s", told == 1 ? ":" : ";", (int)(own - line), line);
			other = other ?: second->absent;
			say_values(difference, side ? own + 1 : other, side ? other : own + 1);
		}
	if (told > SHOWN)
		SAY(difference, "; and %zu more", told - SHOWN);
	if (!told)
		SAY(difference, ", with its fields repeated or in another order");
}

static bool visit_change(struct collation *collation)
{
	struct difference *difference = begin(collation, DIFFERENCE_CHANGE);
	const struct facts *first = &collation->facts[0], *second = &collation->facts[1];
	size_t differing = SIZE_MAX;
	bool are_alike = first->count == second->count;

	for (size_t i = 0; are_alike && i < first->count; i++) {
		are_alike = streq(first->items[i].headline, second->items[i].headline);
		if (differing == SIZE_MAX &&
		    !streq(first->items[i].fields, second->items[i].fields))
			differing = i;
	}
	if (!are_alike)
		say_other_facts(difference, collation->facts);
	else if (differing != SIZE_MAX)
		say_other_fields(difference, &first->items[differing], &second->items[differing]);
	else
		return false;
	collation->has_changed = true;
	return collation->visit(difference, collation->arg);
}

/*
 * Reports a change if both kernels have the same fault but with different details. For example, the
 * first kernel may already compute a wrong checksum. If we only noted that both have this fault, we
 * would miss a further mistake in the second kernel's checksum.
 */
static bool visit_changed_fault(struct collation *collation, const struct facts faults[2])
{
	for (size_t i = 0; !collation->has_changed && i < faults[0].count && i < faults[1].count;
	     i++) {
		const struct fact *first = &faults[0].items[i], *second = &faults[1].items[i];

		if (streq(first->headline, second->headline) &&
		    !streq(first->fields, second->fields)) {
			say_other_fields(begin(collation, DIFFERENCE_CHANGE), first, second);
			return collation->visit(&collation->difference, collation->arg);
		}
	}
	return false;
}

static bool visit_step(struct collation *collation, const struct step *step,
		       const struct events events[2])
{
	struct facts faults[2];
	bool has_ended;

	for (int side = 0; side < 2; side++) {
		collation->facts[side] = facts_of(step, events[side], ~FAULT_EVENTS);
		faults[side] = facts_of(step, events[side], FAULT_EVENTS);
	}
	has_ended = visit_change(collation) || visit_changed_fault(collation, faults) ||
		    visit_faults(collation, faults, 1) || visit_faults(collation, faults, 0);
	for (int side = 0; side < 2; side++) {
		facts_free(&collation->facts[side]);
		facts_free(&faults[side]);
	}
	return has_ended;
}

/*
 * Reports that one or both kernels died. If both did, that counts as one shared fault even if the
 * reports differ, since the same bug may crash two builds in different places.
 */
static bool visit_death(struct collation *collation, const struct transcript *first,
			const struct transcript *second)
{
	const struct transcript *dead = *first->title ? first : second;
	struct difference *difference = begin(collation, DIFFERENCE_NEW_FAULT);

	if (dead == first)
		difference->type = *second->title ? DIFFERENCE_SHARED_FAULT :
						    DIFFERENCE_FIXED_FAULT;
	difference->is_fatal = true;
	memcpy(difference->topic, dead->title, sizeof(dead->title));
	memcpy(difference->text, dead->report, sizeof(dead->report));
	return collation->visit(difference, collation->arg);
}

bool differences_visit(const struct sequence *sequence, const struct transcript *first,
		       const struct transcript *second, difference_visitor *visit, void *arg)
{
	struct collation collation = { .difference.step = sequence->count,
				       .visit = visit,
				       .arg = arg };
	struct events rest[] = { first->events, second->events };
	bool is_oracle = true;

	if (*first->title || *second->title)
		return visit_death(&collation, first, second);
	for (size_t i = 0; i <= sequence->count; i++) {
		const struct step *step = i < sequence->count ? &sequence->steps[i] : NULL;
		struct events own[2];
		uint32_t types;

		if (step && step->is_left_out)
			continue;
		own[0] = events_take_step(&rest[0]);
		own[1] = events_take_step(&rest[1]);
		types = events_types(own[0]);
		/*
		 * A packet that loops through encapsulations can exhaust the kernel's memory. The
		 * packet is then dropped at a random place, so the counters become random too. So
		 * once an allocation has failed in the first kernel, stop comparing steps, and
		 * check only for leaks at the end.
		 */
		is_oracle &= !(types & EVENT_BIT(EVENT_NO_MEMORY));
		if (step && !is_oracle)
			continue;
		/*
		 * Turning events into facts is slow, so skip the step if both kernels have
		 * identical events and none of them is a fault.
		 */
		if (own[0].len == own[1].len && !(types & FAULT_EVENTS) &&
		    (!own[0].len || !memcmp(own[0].bytes, own[1].bytes, own[0].len)))
			continue;
		collation.difference.step = i;
		if (visit_step(&collation, step, own))
			return true;
	}
	return false;
}

const char *transcript_last_step(const struct transcript *transcript,
				 const struct sequence *sequence)
{
	struct events rest = transcript->events, own = {};
	struct difference words = {};
	struct facts facts;

	for (size_t i = 0; i < sequence->count; i++)
		own = events_take_step(&rest);
	facts = facts_of(&sequence->steps[sequence->count - 1], own, ~0U);
	say_facts(&words, &facts, NULL);
	facts_free(&facts);
	return pool_printf("%s", *words.text ? words.text : "nothing happens");
}
