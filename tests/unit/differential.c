// SPDX-License-Identifier: GPL-2.0-only
/*
 * Unit tests of the differential check, which compares the behaviour of two kernels. No kernel runs
 * here. The tests make up the events of both kernels and check how their differences are described,
 * and they also test the generator of test sequences.
 */
#include "unit.h"

#include <net/ethernet.h>
#include <linux/rtnetlink.h>

#include <srv6/seg6.h>

#include "differential/differential.h"
#include "differential/network.h"

#define LABEL_AT 15
#define HOP_LIMIT_AT 21

/* clang-format off */
static const uint8_t udp_frame[] = {
	2, 0, 0, 0, 2, 2, 2, 0, 0, 0, 2, 1, 0x86, 0xdd,
	0x60, 0, 0, 0, 0, 10, IPPROTO_UDP, 63,
	0x20, 1, 0x0d, 0xb8, 0, 0xf1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1,
	0xfc, 0xbb, 0, 0, 0, 0xa1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2,
	4, 0, 0x1b, 0x58, 0, 10, 0x12, 0x34, 'h', 'i',
};
/* clang-format on */

/*
 * The made-up events of the two kernels. They cover one step, and in some tests also the deletion
 * of the namespace after it.
 */
static struct transcript sides[2];
static uint8_t bytes[2][1024] __attribute__((aligned(8)));
static char found[4096];

static uint8_t *add(int side, struct event event, const void *data)
{
	uint8_t *place = bytes[side] + sides[side].events.len;

	sides[side].events = (struct events){ bytes[side],
					      sides[side].events.len + event_size(event.len) };
	place = mempcpy(place, &event, sizeof(event));
	return data ? memcpy(place, data, event.len) : place;
}

static uint8_t *add_frame(int side, enum device device)
{
	return add(side, (struct event){ EVENT_FRAME, sizeof(udp_frame), { device } }, udp_frame);
}

static void add_text(int side, enum event_type type, const char *text, uint32_t value)
{
	add(side, (struct event){ type, strlen(text), { value } }, text);
}

static void next_step(void)
{
	add_text(0, EVENT_STEP, "", 0);
	add_text(1, EVENT_STEP, "", 0);
}

static int start(void **state)
{
	memset(sides, 0, sizeof(sides));
	memset(bytes, 0, sizeof(bytes));
	next_step();
	return 0;
}

static bool note_difference(const struct difference *difference, void *arg)
{
	static const char *const types[] = { "change", "new", "fixed", "shared" };

	srv6_append(found, sizeof(found), "%s%s: %s", *found ? " | " : "", types[difference->type],
		    difference->text);
	return false;
}

static const char *differences_after(struct packed_step step, const void *data)
{
	struct sequence *sequence = sequence_new();

	*found = '\0';
	sequence_add(sequence, &step, data, "a step");
	differences_visit(sequence, &sides[0], &sides[1], note_difference, NULL);
	sequence_free(sequence);
	return found;
}

static const char *differences(void)
{
	return differences_after((struct packed_step){ STEP_RECEIVE }, NULL);
}

static void a_field_is_named_with_both_values(void **state)
{
	add_frame(0, DEVICE_P2);
	add_frame(1, DEVICE_P2)[HOP_LIMIT_AT] = 64;
	assert_string_equal(differences(), "change: p2 sends a frame: IPv6 hop limit 64, was 63");
}

static void every_byte_of_a_frame_is_compared(void **state)
{
	for (size_t at = 0; at < sizeof(udp_frame); at++) {
		start(state);
		add_frame(0, DEVICE_P2);
		add_frame(1, DEVICE_P2)[at] ^= 1;
		assert_contains(differences(), "change: p2 sends a frame: ");
	}
}

static uint8_t *add_capture(int side)
{
	const sa_family_t family = AF_PACKET;
	const struct event event = { EVENT_DELIVERY,
				     sizeof(family) + sizeof(udp_frame),
				     { [DELIVERY_NAME_BYTES] = sizeof(family) } };

	return memcpy(mempcpy(add(side, event, NULL), &family, sizeof(family)), udp_frame,
		      sizeof(udp_frame));
}

static void every_byte_of_a_capture_is_compared_but_its_mac_addresses(void **state)
{
	for (size_t at = 0; at < sizeof(udp_frame); at++) {
		start(state);
		add_capture(0);
		add_capture(1)[at] ^= 1;
		if (at < 2UL * ETH_ALEN)
			assert_string_equal(differences(), "");
		else
			assert_contains(differences(), "change: socket 0 receives a packet: ");
	}
}

static void a_random_label_is_not_compared_but_our_own_is(void **state)
{
	uint8_t *first = add_frame(0, DEVICE_P2) + LABEL_AT,
		*second = add_frame(1, DEVICE_P2) + LABEL_AT;

	memcpy(first, (const uint8_t[]){ 0x01, 0x23, 0x45 }, 3);
	memcpy(second, (const uint8_t[]){ 0x05, 0x43, 0x21 }, 3);
	assert_string_equal(differences(), "");
	memcpy(first, (const uint8_t[]){ 0x0a, 0xbc, 0x11 }, 3);
	assert_contains(differences(), "flow label of the kernel's choice, was 0xabc11");
}

static void another_fate_is_told_whole(void **state)
{
	add_frame(0, DEVICE_P2);
	add_frame(0, DEVICE_P2);
	add_text(1, EVENT_DROP, "ip6_forward.cold+0x10/0x80", 0);
	assert_string_equal(
		differences(),
		"change: a packet is dropped in ip6_forward(); was: p2 sends a frame (2 times)");
}

static void the_place_of_a_drop_is_not_compared(void **state)
{
	add_text(0, EVENT_DROP, "input_action_end+0x10/0x80", 0);
	add_text(1, EVENT_DROP, "new_helper+0x4/0x20", 0);
	assert_string_equal(differences(), "");
}

static void the_parts_of_a_freed_packet_are_no_drops(void **state)
{
	add_text(0, EVENT_DROP, "skb_release_data+0x10/0x80", 0);
	add_text(0, EVENT_DROP, "skb_release_data.cold+0x10/0x80", 0);
	assert_string_equal(differences(), "");
}

static void order_matters_except_in_a_dump(void **state)
{
	const struct packed_step step = { STEP_ROUTE_NETLINK, .len = sizeof(struct nlmsghdr) };

	for (int i = 0; i < 4; i++) {
		const struct {
			struct nlmsghdr head;
			struct rtmsg route;
			struct nlattr attribute;
			uint8_t destination[4];
		} reply = { { sizeof(reply), RTM_NEWROUTE },
			    { AF_INET, 32 },
			    { 8, RTA_DST },
			    { 10, 0, 0, i == 1 || i == 2 } };

		add(i / 2, (struct event){ EVENT_NETLINK, sizeof(reply) }, &reply);
	}
	assert_string_equal(
		differences_after(step, &(struct nlmsghdr){ .nlmsg_flags = NLM_F_DUMP }), "");
	assert_contains(differences_after(step, &(struct nlmsghdr){}),
			"change: netlink shows the route to 10.0.0.1 ");
}

static void a_counter_that_is_absent_is_zero(void **state)
{
	add_text(0, EVENT_COUNTERS, "Ip6InReceives 3\n", 0);
	add_text(1, EVENT_COUNTERS, "Ip6InReceives 3\nIp6InDiscards 1\n", 0);
	assert_string_equal(differences(), "change: the SNMP counters: Ip6InDiscards 1, was 0");
}

static void a_sum_that_is_wrong_in_another_way_is_a_change(void **state)
{
	add_text(0, EVENT_WRONG_SUM, "", 1);
	add_text(1, EVENT_WRONG_SUM, "", 2);
	assert_contains(
		differences(),
		"change: skb->csum is no longer the sum of the packet: its error 0x0002, was 0x0001");
}

static void a_leak_is_new_only_if_it_has_grown(void **state)
{
	next_step();
	add_text(0, EVENT_LEAK, "kept+0x1/0x9", 2);
	add_text(1, EVENT_LEAK, "kept+0x5/0x10", 2);
	add_text(0, EVENT_LEAK, "grown+0x1/0x9", 1);
	add_text(1, EVENT_LEAK, "grown+0x1/0x9", 3);
	add_text(0, EVENT_LEAK, "gone+0x1/0x9", 1);
	assert_string_equal(
		differences(),
		"new: memory from grown() leaks: 3 objects, allocated at grown+0x1/0x9 | "
		"shared: memory from kept() leaks: 2 objects, allocated at kept+0x5/0x10 | "
		"fixed: memory from gone() leaks: 1 object, allocated at gone+0x1/0x9");
}

static void a_fault_that_a_lost_packet_missed_is_not_fixed(void **state)
{
	add_frame(0, DEVICE_P2);
	add_text(0, EVENT_CLONE_CHANGED, "", 0);
	assert_string_equal(differences(), "change: nothing happens; was: p2 sends a frame");
	add_frame(1, DEVICE_P2);
	assert_contains(differences(), "fixed: the kernel writes to a packet");
}

static void only_the_first_kernel_is_excused_for_lack_of_memory(void **state)
{
	add_frame(0, DEVICE_P2);
	add_text(1, EVENT_NO_MEMORY, "", 0);
	assert_contains(differences(), "change: an allocation fails");
	add_text(0, EVENT_NO_MEMORY, "", 0);
	assert_string_equal(differences(), "");
}

static void a_death_is_new_only_if_the_first_kernel_lives(void **state)
{
	sides[1] = (struct transcript){ .report = "second", .title = "BUG" };
	assert_string_equal(differences(), "new: second");
	sides[0] = (struct transcript){ .report = "first", .title = "WARNING" };
	assert_string_equal(differences(), "shared: first");
	*sides[1].title = '\0';
	assert_string_equal(differences(), "fixed: first");
}

static char *texts_of(const struct generation *generation, uint32_t seed, uint32_t routers)
{
	char *texts = NULL;
	size_t len;
	FILE *stream = open_memstream(&texts, &len);

	for (uint32_t number = 0; number < routers; number++) {
		struct sequence *sequence = generate(generation, seed, number);

		assert_in_range(sequence->count, 200, SEQUENCE_MAX_STEPS - 1);
		for (size_t i = 0; i < sequence->count; i++) {
			assert_in_range(sequence->steps[i].head.len, 0, OBSERVER_MAX_DATA);
			fprintf(stream, "%s\n", sequence->steps[i].text);
		}
		sequence_free(sequence);
	}
	fclose(stream);
	pool_adopt(texts, free);
	return texts;
}

static void a_seed_gives_the_same_routers_again(void **state)
{
	const struct generation all = { ALL_MODES, .has_hash_seed = true, .enables_hooks = true };

	assert_true(streq(texts_of(&all, 7, 3), texts_of(&all, 7, 3)));
	assert_false(streq(texts_of(&all, 7, 3), texts_of(&all, 8, 3)));
}

static void every_mode_is_generated_unless_it_is_left_out(void **state)
{
	const char *all = texts_of(&(struct generation){ ALL_MODES, .has_hash_seed = true }, 1, 60);
	const char *one = texts_of(&(struct generation){ 1, .has_only_packets = true }, 1, 20);

	for (const struct srv6_mode *mode = srv6_modes; mode < srv6_modes + srv6_nmodes; mode++) {
		const char *words = pool_printf("%s %s ", mode->local ? "action" : "mode",
						mode->name);

		assert_int_equal(strstr(all, words) != NULL, !streq(mode->name, "End.BPF"));
		assert_int_equal(strstr(one, words) != NULL, mode == srv6_modes);
	}
	assert_contains(all, " nexthop via ");
	/*
	 * Without a hash seed no multipath is generated, since the choice of path would be random.
	 */
	assert_null(strstr(one, " nexthop via "));
	assert_null(strstr(one, " group "));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(a_field_is_named_with_both_values, start),
		cmocka_unit_test(every_byte_of_a_frame_is_compared),
		cmocka_unit_test_setup(a_random_label_is_not_compared_but_our_own_is, start),
		cmocka_unit_test_setup(another_fate_is_told_whole, start),
		cmocka_unit_test_setup(the_place_of_a_drop_is_not_compared, start),
		cmocka_unit_test_setup(the_parts_of_a_freed_packet_are_no_drops, start),
		cmocka_unit_test_setup(order_matters_except_in_a_dump, start),
		cmocka_unit_test(every_byte_of_a_capture_is_compared_but_its_mac_addresses),
		cmocka_unit_test_setup(a_counter_that_is_absent_is_zero, start),
		cmocka_unit_test_setup(a_sum_that_is_wrong_in_another_way_is_a_change, start),
		cmocka_unit_test_setup(a_leak_is_new_only_if_it_has_grown, start),
		cmocka_unit_test_setup(a_fault_that_a_lost_packet_missed_is_not_fixed, start),
		cmocka_unit_test_setup(only_the_first_kernel_is_excused_for_lack_of_memory, start),
		cmocka_unit_test_setup(a_death_is_new_only_if_the_first_kernel_lives, start),
		cmocka_unit_test(a_seed_gives_the_same_routers_again),
		cmocka_unit_test(every_mode_is_generated_unless_it_is_left_out),
	};
	const int failed = cmocka_run_group_tests(tests, NULL, NULL);

	pool_release();
	return failed;
}
