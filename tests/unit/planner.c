// SPDX-License-Identifier: GPL-2.0-only
/*
 * Unit tests of apply's planner, with no kernel. Each test builds the present state from commands,
 * and the wanted state (the goal) from the lines of a configuration. The resulting plan is printed
 * and compared as text: first its operations, then the lines that must wait, then its errors.
 */
#include <stdlib.h>

#include <srv6/command.h>

#include "input/input.h"
#include "unit.h"

#define LINKS                                  \
	"link add e1 type dummy mtu 1500 up\n" \
	"link add e2 type dummy mtu 1500 up\n" \
	"address add 10.0.1.1/24 dev e1\naddress add 10.0.2.1/24 dev e2\n"

struct fixture {
	struct pool pool;
	struct reading reading;
	struct state state;
	struct store wanted;
	struct goal goal;
	struct plan plan;
	char *text;
};

static int set_up(void **arg)
{
	struct fixture *fixture = calloc(1, sizeof(*fixture));

	if (!fixture)
		return -1;
	fixture->state.objects.pool = fixture->wanted.pool = &fixture->pool;
	fixture->plan.ops.pool = &fixture->pool;
	fixture->goal = (struct goal){ &fixture->wanted, .rows = ~0U >> (32 - srv6_nobjects) };
	*arg = fixture;
	return 0;
}

static int tear_down(void **arg)
{
	struct fixture *fixture = *arg;

	plan_free(&fixture->plan);
	blocks_free(&fixture->goal.blocks);
	store_free(&fixture->wanted);
	state_free(&fixture->state);
	reading_free(&fixture->reading);
	pool_free(&fixture->pool);
	free(fixture->text);
	free(fixture);
	return 0;
}

#define assert_done(call)                         \
	do {                                      \
		if (call)                         \
			fail_msg("%s", err.text); \
	} while (0)

static void add_lines(struct fixture *fixture, struct store *store, const char *lines, bool is_ours)
{
	struct reading *reading = &fixture->reading;
	const struct srv6_scope scope = { .devices = &reading->devices };
	char *copy = strdup(lines), *rest = copy, *line;
	struct srv6_change change;
	struct srv6_error err;

	for (uint32_t number = 1; (line = strsep(&rest, "\n")) && *line; number++) {
		char *list[32];
		struct srv6_words words = { list };

		while (line)
			list[words.left++] = strsep(&line, " ");
		assert_done(srv6_command_parse(&words, &scope, &change, &err));
		assert_done(is_ours && change.object->own &&
			    change.object->own(&change, &scope, &err));
		if (change.object->variant_of == &srv6_device_object)
			((struct srv6_device *)srv6_model(&change))->facts.carrier = true;
		assert_done(srv6_devices_follow(&reading->devices, &change, &err));
		assert_done(!line_add(reading, store, &change, number, &err));
	}
	free(copy);
}

/*
 * Adds objects to the state by running the commands through state_apply(), the model of the kernel.
 * The objects are then marked as if they had been read from the kernel, and not predicted.
 */
static void add_to_state(struct fixture *fixture, const char *lines, bool is_ours)
{
	struct store ops = { &fixture->pool };
	struct srv6_error err;

	add_lines(fixture, &ops, lines, is_ours);
	for_each_entry(op, &ops)
		assert_done(state_apply(&fixture->state, op, NULL, &err));
	for_each_entry(object, &fixture->state.objects)
		object->is_predicted = false;
	state_commit(&fixture->state);
	state_rewind(&fixture->state);
	store_free(&ops);
}

static void have_theirs(struct fixture *fixture, const char *lines)
{
	add_to_state(fixture, lines, false);
}

static void have_ours(struct fixture *fixture, const char *lines)
{
	add_to_state(fixture, lines, true);
}

static void print_plan(struct fixture *fixture, FILE *file)
{
	struct srv6_change change;

	for_each_entry(op, &fixture->plan.ops) {
		struct srv6_printer printer = { .out.file = file,
						.devices = &fixture->reading.devices };

		entry_unpack(op, &change);
		srv6_print_change(&printer, &change);
		fputs(op->is_hidden ? " (hidden)\n" : "\n", file);
	}
	srv6_for_each_item(struct problem, wait, &fixture->plan.waits)
		fprintf(file, "%s waits: %s\n", wait->object, wait->reason);
	srv6_for_each_item(struct problem, error, &fixture->plan.errors)
		fprintf(file, "error: %s\n", error->reason);
}

/*
 * Returns, as text, the plan that takes the fixture's state to the configuration `lines`. apply's
 * ownership mark, " proto srv6ctl", is removed from the text.
 */
static const char *plan_of(struct fixture *fixture, const char *lines)
{
	static const char mark[] = " proto srv6ctl";
	struct srv6_error err;
	FILE *file;
	size_t size;

	store_truncate(&fixture->wanted, 0);
	add_lines(fixture, &fixture->wanted, lines, true);
	assert_done(plan_make(&fixture->plan, &fixture->state, &fixture->goal, &err));

	free(fixture->text);
	file = open_memstream(&fixture->text, &size);
	print_plan(fixture, file);
	fclose(file);
	for (char *at; (at = strstr(fixture->text, mark));)
		memmove(at, at + strlen(mark), strlen(at + strlen(mark)) + 1);
	return fixture->text;
}

static void equal_state_needs_nothing(void **arg)
{
	static const char lines[] = "nexthop add id 1 via 10.0.1.2 dev e1\n"
				    "route add 10.8.0.0/16 nhid 1\n"
				    "rule add priority 100 from 10.9.0.0/16 lookup 100\n";

	have_theirs(*arg, LINKS);
	have_ours(*arg, lines);
	assert_string_equal(plan_of(*arg, lines), "");
}

static void dependencies_are_made_first(void **arg)
{
	have_theirs(*arg, LINKS);
	assert_string_equal(plan_of(*arg, "rule add priority 100 lookup 100\n"
					  "route add 10.8.0.0/16 nhid 10 table 100\n"
					  "nexthop add id 10 group 1\n"
					  "nexthop add id 1 via 10.0.5.2 dev e1\n"
					  "address add 10.0.5.1/24 dev e1\n"),
			    "address add 10.0.5.1/24 dev e1\n"
			    "nexthop add id 1 via 10.0.5.2 dev e1\n"
			    "nexthop add id 10 group 1\n"
			    "route add 10.8.0.0/16 nhid 10 table 100\n"
			    "rule add priority 100 lookup 100\n");
}

static void traffic_moves_before_anything_is_deleted(void **arg)
{
	have_theirs(*arg, LINKS);
	have_ours(*arg, "nexthop add id 1 via 10.0.1.2 dev e1\nroute add 10.8.0.0/16 nhid 1\n");
	assert_string_equal(
		plan_of(*arg,
			"nexthop add id 2 via 10.0.2.2 dev e2\nroute add 10.8.0.0/16 nhid 2\n"),
		"nexthop add id 2 via 10.0.2.2 dev e2\n"
		"route replace 10.8.0.0/16 nhid 2\n"
		"nexthop delete id 1\n");
}

static void a_side_effect_is_made_again(void **arg)
{
	have_theirs(*arg, LINKS);
	have_ours(*arg, "nexthop add id 1 via 10.0.1.2 dev e1\nroute add 10.8.0.0/16 nhid 1\n");
	/* A nexthop cannot be replaced by a group, and deleting it also deletes the route. */
	assert_string_equal(plan_of(*arg, "nexthop add id 2 via 10.0.1.2 dev e1\n"
					  "nexthop add id 1 group 2\n"
					  "route add 10.8.0.0/16 nhid 1\n"),
			    "nexthop delete id 1\n"
			    "nexthop add id 2 via 10.0.1.2 dev e1\n"
			    "nexthop replace id 1 group 2\n"
			    "route replace 10.8.0.0/16 nhid 1\n");
}

static void a_delete_that_would_undo_a_line_comes_first(void **arg)
{
	have_theirs(*arg, "link add e1 type dummy mtu 1500 up\n");
	have_ours(*arg, "address add 10.0.1.1/24 dev e1\nroute add 10.8.0.0/16 dev e1\n");
	/* When a device's last IPv4 address is deleted, the kernel deletes its IPv4 routes. */
	assert_string_equal(plan_of(*arg, "route add 10.8.0.0/16 dev e1\n"),
			    "address delete 10.0.1.1/24 dev e1\n"
			    "route replace 10.8.0.0/16 dev e1 scope link\n");
}

static void another_tools_object_needs_force(void **arg)
{
	struct fixture *fixture = *arg;

	have_theirs(fixture, LINKS "route add 10.7.0.0/16 via 10.0.1.2 dev e1\n");
	have_ours(fixture, "nexthop add id 1 via 10.0.1.2 dev e1\n");
	have_theirs(fixture, "route add 10.8.0.0/16 nhid 1\n");

	assert_contains(plan_of(fixture, ""),
			"error: route 10.8.0.0/16 would go with its device or nexthop");
	assert_contains(plan_of(fixture, "route add 10.7.0.0/16 via 10.0.2.2 dev e2\n"),
			"error: route 10.7.0.0/16 would be overwritten, and apply did not make it");
	fixture->goal.force = true;
	assert_string_equal(plan_of(fixture, ""), "nexthop delete id 1\n");
}

static void an_equal_object_is_taken_over_only_by_adopt(void **arg)
{
	static const char line[] = "route add 10.7.0.0/16 via 10.0.1.2 dev e1\n";
	struct fixture *fixture = *arg;

	have_theirs(fixture, LINKS);
	have_theirs(fixture, line);
	assert_string_equal(plan_of(fixture, line), "");
	fixture->goal.adopts = true;
	assert_string_equal(plan_of(fixture, line),
			    "route replace 10.7.0.0/16 via 10.0.1.2 dev e1\n");
}

static void waiting_passes_along_dependencies(void **arg)
{
	struct fixture *fixture = *arg;

	fixture->goal.partial = fixture->goal.predicts = true;
	have_theirs(fixture, LINKS "link set e2 down\n");
	assert_string_equal(plan_of(fixture, "nexthop add id 1 via 10.0.2.2 dev e2\n"
					     "nexthop add id 10 group 1\n"
					     "route add 10.8.0.0/16 nhid 10\n"
					     "route add 10.7.0.0/16 via 10.0.1.2 dev e1\n"),
			    "route add 10.7.0.0/16 via 10.0.1.2 dev e1\n"
			    "nexthop 1 waits: device 'e2' is down\n"
			    "nexthop 10 waits: nexthop 1 is not there\n"
			    "route 10.8.0.0/16 waits: nexthop 10 is not there\n");
}

static void a_group_gets_the_members_that_work(void **arg)
{
	struct fixture *fixture = *arg;

	fixture->goal.partial = fixture->goal.predicts = true;
	have_theirs(fixture, LINKS "link set e2 down\n");
	assert_string_equal(
		plan_of(fixture, "nexthop add id 1 via 10.0.1.2 dev e1\n"
				 "nexthop add id 2 via 10.0.2.2 dev e2\n"
				 "nexthop add id 10 group 1/2\n"),
		"nexthop add id 1 via 10.0.1.2 dev e1\n"
		"nexthop add id 10 group 1\n"
		"nexthop 2 waits: device 'e2' is down\n"
		"nexthop 10 waits: nexthop 2 is not there; the rest of it is installed\n");
}

static void the_old_path_stays_while_the_new_one_waits(void **arg)
{
	struct fixture *fixture = *arg;

	fixture->goal.partial = fixture->goal.predicts = true;
	have_theirs(fixture, LINKS "link set e2 down\n");
	have_ours(fixture, "nexthop add id 1 via 10.0.1.2 dev e1\n"
			   "route add 10.8.0.0/16 nhid 1 metric 10\n");
	assert_string_equal(
		plan_of(fixture, "route add 10.8.0.0/16 via 10.0.2.2 dev e2 metric 20\n"),
		"route 10.8.0.0/16 waits: device 'e2' is down\n"
		"the removal of route 10.8.0.0/16 waits: a line that could take over from it waits\n"
		"the removal of nexthop 1 waits: what still uses it cannot be moved yet\n");
}

static void a_rule_waits_for_the_routes_of_its_table(void **arg)
{
	struct fixture *fixture = *arg;

	fixture->goal.partial = fixture->goal.predicts = true;
	have_theirs(fixture, LINKS "link set e2 down\n");
	have_ours(fixture, "route add default via 10.0.1.2 dev e1 table 100\n"
			   "rule add priority 100 from 10.9.0.0/16 lookup 100\n");
	assert_string_equal(
		plan_of(fixture, "route add default via 10.0.2.2 dev e2 table 200\n"
				 "rule add priority 100 from 10.9.0.0/16 lookup 200\n"),
		"route 0.0.0.0/0 waits: device 'e2' is down\n"
		"IPv4 rule 100 waits: a route of its table waits, so traffic stays with the earlier rules\n"
		"the removal of IPv4 rule 100 waits: a line that could take over from it waits\n"
		"the removal of route 0.0.0.0/0 waits: what still uses it cannot be moved yet\n");
}

static void a_route_stays_while_one_that_overlaps_it_waits(void **arg)
{
	static const char waits[] = "the removal of route 10.8.0.0/16 waits";
	static const char deletes[] = "route delete 10.8.0.0/16";
	struct fixture *fixture = *arg;

	fixture->goal.partial = fixture->goal.predicts = true;
	have_theirs(fixture, LINKS "link set e2 down\n");
	have_ours(fixture, "route add 10.8.0.0/16 via 10.0.1.2 dev e1\n");
	assert_contains(plan_of(fixture, "route add 10.8.4.0/24 dev e2\n"), waits);
	assert_contains(plan_of(fixture, "route add 10.0.0.0/8 dev e2\n"), waits);
	assert_contains(plan_of(fixture, "route add 10.9.0.0/16 dev e2\n"), deletes);
	assert_contains(plan_of(fixture, "route add 10.8.4.0/24 dev e2 table 7\n"), deletes);
	assert_contains(plan_of(fixture, "route add default dev e2\nroute add 10.0.0.0/8 dev e1\n"),
			deletes);
}

static void a_rule_waits_for_the_rules_before_it(void **arg)
{
	struct fixture *fixture = *arg;
	const char *plan;

	fixture->goal.partial = fixture->goal.predicts = true;
	have_theirs(fixture, LINKS "link set e2 down\n");
	have_ours(fixture, "rule add priority 100 from 10.9.0.0/16 lookup 100\n");
	plan = plan_of(fixture, "rule add priority 91 from 10.9.0.0/16 prohibit\n"
				"rule add priority 90 from 10.9.0.0/16 lookup 200\n"
				"rule add priority 80 from 10.7.0.0/16 prohibit\n"
				"route add default dev e2 table 200\n");
	assert_contains(plan, "rule add priority 80 ");
	assert_contains(plan, "IPv4 rule 91 waits: a rule before it waits");
	assert_int_equal(fixture->plan.ops.count, 1);
}

static void rules_get_the_order_of_their_lines(void **arg)
{
	have_ours(*arg, "rule add priority 5 from 10.1.0.0/16 lookup 1\n"
			"rule add priority 5 from 10.2.0.0/16 lookup 2\n");
	assert_string_equal(plan_of(*arg, "rule add priority 5 from 10.2.0.0/16 lookup 2\n"
					  "rule add priority 5 from 10.1.0.0/16 lookup 1\n"),
			    "rule append priority 5 from 10.1.0.0/16 lookup 1\n"
			    "rule delete priority 5 from 10.1.0.0/16 lookup 1 (hidden)\n");
}

static void a_narrower_rule_is_moved_out_of_a_deletes_way(void **arg)
{
	have_ours(*arg, "rule add priority 5 from 10.1.0.0/16 lookup 1\n"
			"rule add priority 5 lookup 1\n");
	assert_string_equal(plan_of(*arg, "rule add priority 5 from 10.1.0.0/16 lookup 1\n"),
			    "rule replace priority 5 from 10.1.0.0/16 lookup 1 (hidden)\n"
			    "rule delete priority 5 from 10.1.0.0/16 lookup 1 (hidden)\n"
			    "rule delete priority 5 lookup 1\n");
}

static void the_delete_of_a_moved_rule_takes_no_other(void **arg)
{
	have_ours(*arg, "rule add priority 5 from 10.1.0.0/16 lookup 1\n"
			"rule add priority 5 to 10.2.0.0/16 fwmark 5 lookup 1\n"
			"rule add priority 5 fwmark 5 lookup 1\n"
			"rule add priority 5 lookup 1\n");
	assert_contains(plan_of(*arg, "rule add priority 5 from 10.1.0.0/16 lookup 1\n"
				      "rule add priority 5 to 10.2.0.0/16 fwmark 5 lookup 1\n"
				      "rule add priority 5 lookup 1\n"),
			"rule replace priority 5 from 10.1.0.0/16 lookup 1 (hidden)\n");
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
	const struct CMUnitTest tests[] = {
		TEST(equal_state_needs_nothing),
		TEST(dependencies_are_made_first),
		TEST(traffic_moves_before_anything_is_deleted),
		TEST(a_side_effect_is_made_again),
		TEST(a_delete_that_would_undo_a_line_comes_first),
		TEST(another_tools_object_needs_force),
		TEST(an_equal_object_is_taken_over_only_by_adopt),
		TEST(waiting_passes_along_dependencies),
		TEST(a_group_gets_the_members_that_work),
		TEST(the_old_path_stays_while_the_new_one_waits),
		TEST(a_rule_waits_for_the_routes_of_its_table),
		TEST(a_route_stays_while_one_that_overlaps_it_waits),
		TEST(a_rule_waits_for_the_rules_before_it),
		TEST(rules_get_the_order_of_their_lines),
		TEST(a_narrower_rule_is_moved_out_of_a_deletes_way),
		TEST(the_delete_of_a_moved_rule_takes_no_other),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
