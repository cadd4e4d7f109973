// SPDX-License-Identifier: GPL-2.0-only
/* A plan's life, and the way from a line to a step. */
#include "plan.h"

struct srv6_plan *srv6_plan_new(struct srv6_nl *nl, const struct srv6_plan_options *options,
				struct srv6_error *err)
{
	struct srv6_plan *plan = malloc(sizeof(*plan));

	if (plan)
		*plan = (struct srv6_plan){ nl, *options, .unit = "line" };
	else
		srv6_no_memory(err);
	return plan;
}

void srv6_plan_free(struct srv6_plan *plan)
{
	if (!plan)
		return;
	steps_free(&plan->steps);
	srv6_devices_free(&plan->devices);
	free(plan);
}

const struct srv6_devices *srv6_plan_devices(const struct srv6_plan *plan)
{
	return &plan->devices;
}

int srv6_plan_visit(const struct srv6_plan *plan, srv6_change_visitor *visit, void *arg,
		    struct srv6_error *err)
{
	struct srv6_change change;

	for_each_step(step, &plan->steps)
		if (step_unpack(step, &change, err) || visit(&change, arg, err))
			return -1;
	return 0;
}

size_t srv6_plan_count(const struct srv6_plan *plan, enum srv6_verb verb)
{
	size_t count = 0;

	for_each_step(step, &plan->steps)
		count += step->verb == verb;
	return count;
}

int plan_locate(const struct srv6_plan *plan, uint32_t line, struct srv6_error *err)
{
	if (!plan->options.file)
		return -1;
	if (!line)
		return srv6_context(err, "%s", plan->options.file);
	return srv6_context(err, "%s, %s %u", plan->options.file, plan->unit, line);
}

int plan_complain(struct srv6_plan *plan, uint32_t line, struct srv6_error *err)
{
	plan_locate(plan, line, err);
	plan->options.complain(err);
	plan->complaints++;
	plan->verdict = err->status;
	return 0;
}

int plan_outcome(struct srv6_plan *plan, int ret, uint32_t line, struct srv6_error *err)
{
	return ret && err->status == SRV6_BAD_INPUT ? plan_complain(plan, line, err) : ret;
}

int plan_check(const struct srv6_plan *plan, struct srv6_error *err)
{
	if (!plan->complaints)
		return 0;
	srv6_error_set(err, plan->verdict, 0, "%zu error%s; nothing was changed", plan->complaints,
		       plan->complaints == 1 ? "" : "s");
	return -1;
}

int plan_parse(const struct srv6_plan *plan, struct srv6_words *words, struct srv6_change *change,
	       struct srv6_error *err)
{
	struct srv6_scope scope = { plan->nl, plan->options.family, &plan->devices };
	int object;

	if (srv6_words_accept(words, "-4"))
		scope.family = AF_INET;
	else if (srv6_words_accept(words, "-6"))
		scope.family = AF_INET6;
	object = srv6_object_parse(words, err);
	if (object < 0 || srv6_change_parse(words, object, &scope, change, err))
		return -1;
	if (change->verb > SRV6_FLUSH)
		return srv6_bad_input(err, "a file holds changes, and '%s' is none",
				      srv6_verb_name(object, change->verb));
	return 0;
}

/* With the devices that stand on it, as the kernel does. */
static void forget_device(struct srv6_devices *devices, const char *name)
{
	srv6_devices_remove(devices, name);
	for (size_t i = 0; i < devices->count;) {
		const struct srv6_device upper = devices->all[i++];

		if (upper.facts.parent && !srv6_devices_indexed(devices, upper.facts.parent)) {
			srv6_devices_remove(devices, upper.name);
			i = 0;
		}
	}
}

/* Later lines name the devices that this one leaves. */
static int follow_device(struct srv6_devices *devices, struct srv6_change *change,
			 struct srv6_error *err)
{
	struct srv6_device *device = &change->device;

	if (change->verb == SRV6_DEL) {
		forget_device(devices, device->name);
		return 0;
	}
	if (change->verb == SRV6_ADD && *device->link &&
	    srv6_device_index(devices, device->link, &device->facts.parent, err))
		return -1;
	/* The kernel will refuse it. */
	if (change->verb == SRV6_ADD && srv6_devices_named(devices, device->name))
		return 0;
	return srv6_devices_put(devices, device, err);
}

static int add_line(struct srv6_words *words, uint32_t line, void *arg, struct srv6_error *err)
{
	struct srv6_plan *plan = arg;
	struct srv6_change change;

	if (plan_parse(plan, words, &change, err) ||
	    (srv6_object_is_device(change.object) && follow_device(&plan->devices, &change, err)))
		return -1;
	return steps_add(&plan->steps, &change, line, err) ? 0 : -1;
}

int srv6_plan_read(struct srv6_plan *plan, FILE *file, struct srv6_error *err)
{
	if (srv6_devices_load(plan->nl, &plan->devices, err) ||
	    lines_read(plan, file, add_line, plan, err))
		return -1;
	return plan_check(plan, err);
}
