// SPDX-License-Identifier: GPL-2.0-only
/* What lists of steps do by the rows of their objects: split a line, dump a kind, and order a phase. */
#include "steps.h"

struct adder {
	struct steps *steps;
	uint32_t line;
	struct step *last;
};

static int add_part(const struct srv6_change *part, void *arg, struct srv6_error *err)
{
	struct adder *adder = arg;

	adder->last = steps_add(adder->steps, part, adder->line, err);
	if (!adder->last)
		return -1;
	adder->last->phase = srv6_change_phase(part);
	return 0;
}

struct step *steps_add_line(struct steps *steps, const struct srv6_change *change,
			    const struct srv6_scope *scope, uint32_t line, struct srv6_error *err)
{
	struct adder adder = { steps, line };

	return srv6_change_split(change, scope, add_part, &adder, err) ? NULL : adder.last;
}

int steps_dump(const struct steps *steps, const struct srv6_object *object,
	       const struct srv6_scope *scope, bool related, srv6_change_visitor *visit, void *arg,
	       struct srv6_error *err)
{
	struct srv6_change change;

	if (!object->read)
		return object->dump(scope, visit, arg, err);
	for_each_step(step, steps) {
		if (!step_is_of(step, object) || step->state == STEP_DUPLICATE)
			continue;
		if (step_unpack(step, &change, err) ||
		    object->read(&change, related, visit, arg, err))
			return -1;
	}
	return 0;
}

static int copy_step(struct steps *to, struct step *step, struct srv6_error *err)
{
	struct step *copy = steps_copy(to, step, err);

	if (!copy)
		return -1;
	/* A comparison may have changed the verb since the request was encoded. */
	copy->message.nlmsg_flags = srv6_verb_flags(copy->verb);
	step->state = STEP_SCHEDULED;
	return 0;
}

struct ranked {
	unsigned int rank;
	struct step *step;
};

static int by_rank(const void *first, const void *second)
{
	const struct ranked *a = first, *b = second;

	if (a->rank != b->rank)
		return a->rank < b->rank ? -1 : 1;
	return a->step < b->step ? -1 : 1;
}

static bool is_due(const struct step *step, enum srv6_phase phase)
{
	return step->state == STEP_PENDING && step->phase == phase;
}

static int copy_ranked(struct steps *to, const struct steps *from, enum srv6_phase phase,
		       const struct srv6_devices *devices, struct ranked *all,
		       struct srv6_error *err)
{
	struct srv6_change change;
	size_t count = 0;

	for_each_step(step, from) {
		if (!is_due(step, phase))
			continue;
		if (step_unpack(step, &change, err))
			return -1;
		all[count++] = (struct ranked){ change.object->rank(&change, devices), step };
	}
	qsort(all, count, sizeof(*all), by_rank);
	for (size_t i = 0; i < count; i++)
		if (copy_step(to, all[i].step, err))
			return -1;
	return 0;
}

int steps_copy_phase(struct steps *to, const struct steps *from, enum srv6_phase phase,
		     const struct srv6_devices *devices, struct srv6_error *err)
{
	struct ranked *all;
	size_t ranked = 0;
	int ret;

	for_each_step(step, from) {
		if (!is_due(step, phase))
			continue;
		if (step_object(step)->rank)
			ranked++;
		else if (copy_step(to, step, err))
			return -1;
	}
	if (!ranked)
		return 0;
	all = calloc(ranked, sizeof(*all));
	if (!all)
		return srv6_no_memory(err);
	ret = copy_ranked(to, from, phase, devices, all, err);
	free(all);
	return ret;
}
