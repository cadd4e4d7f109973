// SPDX-License-Identifier: GPL-2.0-only
/* Reading a configuration. Its lines may come in any order, so devices are read first. */
#include "converge.h"

#define MAX_WORDS 4096

struct reading {
	struct convergence *c;
	FILE *later; /* for each other line: its number, its count of words, and the words */
};

static int check_verb(const struct srv6_change *change, struct srv6_error *err)
{
	if (change->verb <= SRV6_REPLACE || change->object == SRV6_OBJECT_TUNSRC)
		return 0;
	return srv6_bad_input(
		err,
		"a configuration says what there should be, so '%s' has no place in it; see 'srv6ctl batch'",
		srv6_verb_name(change->object, change->verb));
}

static int want_device(struct convergence *c, struct srv6_words *words, enum srv6_object object,
		       uint32_t line, struct srv6_error *err)
{
	const struct srv6_scope scope = { c->plan->nl, AF_UNSPEC, &c->before };
	const struct srv6_device *existing;
	struct srv6_change change, other;

	if (srv6_change_parse(words, object, &scope, &change, err) || check_verb(&change, err))
		return -1;
	for_each_step(step, &c->wanted_devices)
		if (!step_unpack(step, &other, err) && streq(other.device.name, change.device.name))
			return srv6_bad_input(err, "device '%s' is also in %s %u",
					      other.device.name, c->plan->unit, step->line);
	existing = srv6_devices_named(&c->before, change.device.name);
	change.device.facts.ifindex = existing ? existing->facts.ifindex : 0;
	change.device.facts.group = SRV6_OWNER;
	change.device.facts.up |= !change.device.state_given;
	if (srv6_devices_put(&c->plan->devices, &change.device, err))
		return -1;
	return steps_add(&c->wanted_devices, &change, line, err) ? 0 : -1;
}

static int sort_line(struct srv6_words *words, uint32_t line, void *arg, struct srv6_error *err)
{
	const uint32_t header[] = { line, words->left };
	const struct reading *reading = arg;
	int object;

	if (words->left > MAX_WORDS)
		return srv6_bad_input(err, "more than %u words", MAX_WORDS);
	if (**words->next == 'v') {
		object = srv6_object_parse(words, err);
		return object < 0 ? -1 : want_device(reading->c, words, object, line, err);
	}
	fwrite_unlocked(header, sizeof(header), 1, reading->later);
	for (size_t i = 0; i < words->left; i++)
		fwrite_unlocked(words->next[i], strlen(words->next[i]) + 1, 1, reading->later);
	return 0;
}

static int own(struct srv6_change *change, struct srv6_error *err)
{
	const bool route = change->object == SRV6_OBJECT_ROUTE;
	uint32_t *proto = route ? &change->route.proto : &change->nexthop.proto;

	if ((route ? change->route.has & SRV6_HAS_PROTO : *proto) && *proto != SRV6_OWNER)
		return srv6_bad_input(
			err, "apply marks what it owns with its own protocol; leave 'proto' out");
	if (route && (change->route.has & SRV6_HAS_EXPIRES))
		return srv6_bad_input(err,
				      "a route that expires cannot be a part of a configuration");
	if (!route && !change->nexthop.id)
		return srv6_bad_input(err, "in a configuration, a nexthop needs an 'id'");
	*proto = SRV6_OWNER;
	if (route)
		change->route.metric = srv6_route_metric(&change->route);
	change->verb = SRV6_ADD;
	return 0;
}

static int want(struct convergence *c, struct srv6_words *words, uint32_t line,
		struct srv6_error *err)
{
	struct srv6_change change;

	if (plan_parse(c->plan, words, &change, err) || check_verb(&change, err))
		return -1;
	if (srv6_object_is_device(change.object))
		return srv6_bad_input(err, "a device has no family");
	if (change.object <= SRV6_OBJECT_NEXTHOP && own(&change, err))
		return -1;
	return steps_add(&c->wanted, &change, line, err) ? 0 : -1;
}

static int want_rest(struct convergence *c, char *at, const char *end, struct srv6_error *err)
{
	char *argv[MAX_WORDS];
	uint32_t header[2];

	while (at < end) {
		memcpy(header, at, sizeof(header));
		at += sizeof(header);
		for (uint32_t i = 0; i < header[1]; i++, at += strlen(at) + 1)
			argv[i] = at;
		if (plan_outcome(c->plan,
				 want(c, &(struct srv6_words){ argv, header[1] }, header[0], err),
				 header[0], err))
			return -1;
	}
	return 0;
}

static bool same_place(const struct srv6_change *a, const struct srv6_change *b)
{
	if (a->object != b->object)
		return false;
	if (a->object == SRV6_OBJECT_ROUTE)
		return a->route.metric == b->route.metric &&
		       !memcmp(&a->route.from, &b->route.from, sizeof(a->route.from));
	return a->object != SRV6_OBJECT_HMAC || a->key.id == b->key.id;
}

static void check_pair(struct convergence *c, struct step *step, const struct step *earlier,
		       struct srv6_error *err)
{
	struct srv6_change a, b;

	if (earlier >= step || step->state || step_unpack(step, &a, err) ||
	    step_unpack(earlier, &b, err) || !same_place(&a, &b))
		return;
	step->state = STEP_DONE;
	/* Saying a thing twice is harmless. */
	if (step->message.nlmsg_len == earlier->message.nlmsg_len &&
	    !memcmp(step + 1, earlier + 1, step->message.nlmsg_len - NLMSG_HDRLEN))
		return;
	srv6_bad_input(err, "this %s contradicts that of %s %u", srv6_object_name(a.object),
		       c->plan->unit, earlier->line);
	plan_complain(c->plan, step->line, err);
}

static int find_contradictions(struct convergence *c, struct srv6_error *err)
{
	if (steps_index(&c->wanted, err))
		return -1;
	for_each_step(step, &c->wanted) {
		struct step_key key;

		if (step->object > SRV6_OBJECT_NEXTHOP) {
			for_each_step(other, &c->wanted)
				if (other->object == step->object)
					check_pair(c, step, other, err);
			continue;
		}
		key = step_key(step);
		for (const struct step *other = step;
		     !step->state && (other = steps_find(&c->wanted, &key, other));)
			check_pair(c, step, other, err);
	}
	return 0;
}

int wanted_read(struct convergence *c, FILE *file, struct srv6_error *err)
{
	struct srv6_plan *plan = c->plan;
	char *rest = NULL;
	size_t size = 0;
	struct reading reading = { c, open_memstream(&rest, &size) };
	int ret;

	if (!reading.later)
		return srv6_no_memory(err);
	ret = srv6_devices_load(plan->nl, &c->before, err);
	plan->devices.last_ifindex = c->before.last_ifindex;
	srv6_for_each_device(device, &c->before) {
		struct srv6_device copy = *device;

		if (!ret && (!copy.kind || copy.facts.group != SRV6_OWNER))
			ret = srv6_devices_put(&plan->devices, &copy, err);
	}
	ret = ret ?: lines_read(plan, file, sort_line, &reading, err);
	if ((ferror(reading.later) | fclose(reading.later)) && !ret)
		ret = srv6_no_memory(err);
	ret = ret ?: want_rest(c, rest, rest + size, err);
	free(rest);
	return ret ?: find_contradictions(c, err);
}
