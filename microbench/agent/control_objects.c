// SPDX-License-Identifier: GPL-2.0-only
/*
 * Encodes and verifies the objects of a control-plane scenario. The objects are not stored
 * individually. There is one template for each state, and an object's prefix or ID is filled into
 * the template when that object is needed.
 */
#include <srv6/entry.h>
#include <srv6/fib.h>

#include "agent/configuration.h"
#include "agent/control_objects.h"

static bool are_nexthops(const struct control_objects *objects)
{
	return objects->plan.nexthops;
}

static int parse_nexthop(const struct scenario *scenario, struct srv6_nexthop *nexthop,
			 struct srv6_error *err)
{
	char *argv[SRV6_MAX_WORDS], *line = strdup(scenario->table_route);
	struct srv6_words words = { argv };
	int count, ret = -1;

	if (!line)
		return srv6_no_memory(err);
	count = srv6_words_split(line, argv, ARRAY_SIZE(argv), err);
	words.left = count;
	if (count >= 0)
		ret = srv6_nexthop_parse(&words, SRV6_ADD, AF_UNSPEC, nexthop, err);
	free(line);
	return ret ?: srv6_path_resolve(NULL, NULL, &nexthop->path, err);
}

static int make_routes(struct control_objects *objects, const struct scenario *scenario,
		       struct srv6_error *err)
{
	struct srv6_route *routes = objects->routes;

	for (size_t i = 0; i < scenario->table.count; i++)
		if (table_add(&objects->table, &scenario->table.prefixes[i], err))
			return -1;
	if (configuration_parse_route(objects->nl, scenario->table_route, SRV6_ADD,
				      &routes[STATE_FIRST], err) ||
	    configuration_parse_route(objects->nl,
				      scenario->replacing_route ?: scenario->table_route, SRV6_ADD,
				      &routes[STATE_REPLACED], err))
		return -1;
	return configuration_parse_route(objects->nl,
					 objects->family == AF_INET ? "0.0.0.0/0" : "::/0",
					 SRV6_DEL, &routes[STATE_ABSENT], err);
}

int control_objects_make(struct control_objects *objects, struct srv6_nl *nl,
			 const struct scenario *scenario, struct srv6_error *err)
{
	const struct control_plan *plan = &scenario->plan;

	objects->nl = nl;
	objects->plan = *plan;
	objects->family = scenario->family;
	objects->count = plan->nexthops ?: scenario->table.count;
	objects->order = order_make(plan->order, scenario->table.prefixes, objects->count,
				    plan->seed);
	objects->numbers = calloc(objects->count, sizeof(*objects->numbers));
	if (!objects->order || !objects->numbers)
		return srv6_no_memory(err);
	for (size_t number = 0; number < objects->count; number++)
		objects->numbers[objects->order[number]] = number;
	if (are_nexthops(objects))
		return parse_nexthop(scenario, &objects->nexthop, err);
	return make_routes(objects, scenario, err);
}

void control_objects_free(struct control_objects *objects)
{
	table_free(&objects->table);
	free(objects->order);
	free(objects->numbers);
}

/*
 * Gives the object its own segment list, if the scenario asks for that. The object's index goes
 * into the third 32-bit word of the first segment. The last word is not free, since its last byte
 * already identifies the path.
 */
static void make_distinct(const struct control_objects *objects, struct srv6_path *path,
			  size_t number)
{
	if (objects->plan.has_distinct_segments && path->seg6.mode)
		path->seg6.segments[0].s6_addr32[2] = htonl(objects->order[number]);
}

static struct srv6_route *route_at(struct control_objects *objects, size_t number,
				   enum object_state state)
{
	struct srv6_route *route = &objects->routes[state];

	route->dst = objects->table.prefixes[objects->order[number]];
	for (unsigned int i = 0; i < route->npaths; i++)
		make_distinct(objects, &route->paths[i], number);
	return route;
}

static struct srv6_nexthop *nexthop_at(struct control_objects *objects, size_t number)
{
	objects->nexthop.id = FIRST_TIMED_ID + objects->order[number];
	make_distinct(objects, &objects->nexthop.path, number);
	return &objects->nexthop;
}

struct nl_msg *control_objects_encode(struct control_objects *objects, size_t number,
				      enum srv6_verb verb, enum object_state state,
				      struct srv6_error *err)
{
	if (are_nexthops(objects))
		return srv6_nexthop_encode(nexthop_at(objects, number), verb, err);
	return srv6_route_encode(route_at(objects, number, state), verb, err);
}

int control_objects_try(struct control_objects *objects, struct srv6_error *err)
{
	struct srv6_nl *nl = objects->nl;

	if (are_nexthops(objects))
		return srv6_nexthop_change(nl, SRV6_ADD, nexthop_at(objects, 0), err) ?:
			       srv6_nexthop_change(nl, SRV6_DEL, nexthop_at(objects, 0), err);
	return srv6_fib_change(nl, SRV6_ADD, route_at(objects, 0, STATE_FIRST), err) ?:
		       srv6_fib_change(nl, SRV6_DEL, route_at(objects, 0, STATE_ABSENT), err);
}

int control_objects_name(const struct control_objects *objects, size_t number,
			 struct srv6_error *err)
{
	const uint32_t place = objects->order[number];
	char text[SRV6_ADDR_TEXT];

	if (are_nexthops(objects))
		return srv6_context(err, "nexthop %u", FIRST_TIMED_ID + place);
	return srv6_context(err, "%s", srv6_prefix_format(&objects->table.prefixes[place], text));
}

struct reading {
	struct control_objects *objects;
	struct table_state wanted;
	bool *seen; /* indexed by object number: the kernel has listed this object */
};

static enum object_state state_of(const struct reading *reading, size_t number)
{
	return number < reading->wanted.boundary ? reading->wanted.before : reading->wanted.rest;
}

static int note_found(struct reading *reading, size_t number, bool is_right, struct srv6_error *err)
{
	const char *fault = NULL;

	if (state_of(reading, number) == STATE_ABSENT)
		fault = "the kernel lists it, although it should be absent";
	else if (reading->seen[number])
		fault = "the kernel lists it twice";
	else if (!is_right)
		fault = "the kernel lists it with other attributes than were sent";
	reading->seen[number] = true;
	if (!fault)
		return 0;
	srv6_refused(err, 0, "%s", fault);
	return control_objects_name(reading->objects, number, err);
}

/*
 * Checks one dumped route. The scenario's routes have the protocol "static", which tells them from
 * routes that a --setup command added.
 */
static int read_route(const struct srv6_route *route, void *arg, struct srv6_error *err)
{
	struct reading *reading = arg;
	struct control_objects *objects = reading->objects;
	struct srv6_prefix dst = route->dst;
	const struct srv6_prefix *found;
	char text[SRV6_ADDR_TEXT];
	size_t number;

	if (route->proto != RTPROT_STATIC || route->table != RT_TABLE_MAIN)
		return 0;
	dst.addr.family = route->family;
	found = table_find(&objects->table, &dst);
	if (!found)
		return srv6_refused(err, 0, "the kernel lists %s, which was never sent",
				    srv6_prefix_format(&dst, text));
	number = objects->numbers[found - objects->table.prefixes];
	return note_found(reading, number,
			  srv6_route_fulfils(route_at(objects, number, state_of(reading, number)),
					     route),
			  err);
}

static int read_nexthop(const struct srv6_nexthop *nexthop, void *arg, struct srv6_error *err)
{
	struct reading *reading = arg;
	struct control_objects *objects = reading->objects;
	size_t number;

	if (nexthop->proto != RTPROT_STATIC)
		return 0;
	if (nexthop->id - FIRST_TIMED_ID >= objects->count)
		return srv6_refused(err, 0, "the kernel lists nexthop %u, which was never sent",
				    nexthop->id);
	number = objects->numbers[nexthop->id - FIRST_TIMED_ID];
	return note_found(reading, number, srv6_nexthop_equal(nexthop_at(objects, number), nexthop),
			  err);
}

static int find_lost(const struct reading *reading, struct srv6_error *err)
{
	size_t lost = 0, first = 0;

	for (size_t number = 0; number < reading->objects->count; number++) {
		if (reading->seen[number] || state_of(reading, number) == STATE_ABSENT)
			continue;
		if (!lost)
			first = number;
		lost++;
	}
	if (!lost)
		return 0;
	srv6_refused(err, 0, "the kernel took it, but has lost it: %zu of %zu are missing", lost,
		     reading->objects->count);
	return control_objects_name(reading->objects, first, err);
}

int control_objects_verify(struct control_objects *objects, struct table_state wanted,
			   struct srv6_error *err)
{
	struct reading reading = { objects, wanted, calloc(objects->count, sizeof(bool)) };
	int ret;

	if (!reading.seen)
		return srv6_no_memory(err);
	if (are_nexthops(objects))
		ret = srv6_nexthop_list(objects->nl, NULL, read_nexthop, &reading, err);
	else
		ret = srv6_fib_list_all(objects->nl, objects->family, read_route, &reading, err);
	if (!ret)
		ret = find_lost(&reading, err);
	free(reading.seen);
	return ret;
}
