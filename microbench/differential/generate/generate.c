// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decides the order of the steps in a sequence. Packets come in trains, which are runs of packets
 * of different flows for the same route. A train tests whether a cache entry that one flow leaves
 * behind is wrongly used for the next. To test for stale cache entries, recent packets are also
 * often sent again after a configuration change.
 */
#include <stdarg.h>

#include "base/pool.h"
#include "differential/generate/generator.h"

#define ROUNDS 90
/*
 * The number of rounds that start with a disruptive change. They come last, since they may delete
 * devices.
 */
#define HARSH_ROUNDS 3
#define MOST_IN_A_TRAIN 5
#define RECENT_STEPS 12

void add_step(struct generator *gen, const struct packed_step *head, const void *data,
	      const char *format, ...)
{
	struct packed_step whole = *head;
	char text[STEP_TEXT];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	whole.is_setup = gen->is_setup;
	sequence_add(gen->sequence, &whole, data, text);
}

void choose_and_do(struct generator *gen, const struct choice *choices, size_t count)
{
	unsigned int sum = 0, drawn;

	for (size_t i = 0; i < count; i++)
		sum += choices[i].weight;
	for (drawn = below(gen, sum); drawn >= choices->weight; choices++)
		drawn -= choices->weight;
	choices->add(gen);
}

enum device choose_link(struct generator *gen)
{
	return PICK(gen, DEVICE_P1, DEVICE_P2, DEVICE_P2, DEVICE_P3, DEVICE_VLAN);
}

static struct srv6_addr choose_odd_address(struct generator *gen, int family)
{
	static const struct srv6_addr odd[2][4] = {
		{ { AF_INET6 },
		  { AF_INET6, { [15] = 1 } },
		  { AF_INET6, { 0xfe, 0x80, [15] = 2 } },
		  { AF_INET6, { 0xff, 0x02, [15] = 1 } } },
		{ { AF_INET },
		  { AF_INET, { 127, 0, 0, 1 } },
		  { AF_INET, { 255, 255, 255, 255 } },
		  { AF_INET, { 224, 0, 0, 1 } } },
	};

	return odd[family == AF_INET][below(gen, ARRAY_SIZE(odd[0]))];
}

struct srv6_addr choose_destination(struct generator *gen, int family)
{
	const uint8_t host = 1 + below(gen, 200);
	const uint32_t kind = below(gen, 100);

	if (kind < 66)
		return address_remote(family, below(gen, NREMOTES), host);
	if (kind < 76)
		return address_steered(family, below(gen, NPOLICIES), host);
	if (kind < 90)
		return address_on_link(family, PICK(gen, DEVICE_P1, DEVICE_P4), 1);
	if (kind < 96)
		return address_on_link(family, DEVICE_P1 + kind % 4, PICK(gen, 2, 9));
	return choose_odd_address(gen, family);
}

struct srv6_addr choose_source(struct generator *gen, int family)
{
	const uint8_t host = 1 + below(gen, 200);
	const uint32_t kind = below(gen, 100);

	if (kind < 87)
		return address_source(family, below(gen, NSOURCES), host);
	/*
	 * This source is behind a seg6 route, so an ICMP error sent to it is itself encapsulated.
	 */
	if (kind < 94)
		return address_steered(family, below(gen, NPOLICIES), host);
	return kind < 98 ? choose_odd_address(gen, family) : address_on_link(family, DEVICE_P1, 1);
}

static void add_policy_train(struct generator *gen)
{
	const int family = choose_family(gen);
	const unsigned int policy = below(gen, NPOLICIES);

	for (uint32_t left = 1 + below(gen, MOST_IN_A_TRAIN); left; left--)
		if (chance(gen, 30))
			send_locally(gen, address_steered(family, policy, 1 + below(gen, 200)));
		else
			receive_for_policy(gen, family, policy);
}

static void add_sid_train(struct generator *gen)
{
	const unsigned int sid = below(gen, NSIDS);

	for (uint32_t left = 1 + below(gen, MOST_IN_A_TRAIN + 2); left; left--)
		if (chance(gen, 4))
			send_locally(gen, address_sid(sid));
		else
			receive_for_sid(gen, sid);
}

static void send_anywhere(struct generator *gen)
{
	const int family = choose_family(gen);

	send_locally(gen, choose_destination(gen, family));
}

static void repeat_packets(struct generator *gen, size_t end)
{
	for (size_t i = end > RECENT_STEPS ? end - RECENT_STEPS : 0; i < end; i++) {
		const struct step *step = &gen->sequence->steps[i];

		if ((step->head.operation == STEP_RECEIVE || step->head.operation == STEP_SEND) &&
		    chance(gen, 50))
			sequence_add(gen->sequence, &step->head, step->data, step->text);
	}
}

static void change_and_repeat(struct generator *gen)
{
	const size_t end = gen->sequence->count;

	add_change(gen);
	repeat_packets(gen, end);
}

static void try_each_route(struct generator *gen)
{
	for (unsigned int i = 0; i < NSIDS; i++)
		receive_for_sid(gen, i);
	add_policy_train(gen);
	add_policy_train(gen);
}

static void filter_for_a_while(struct generator *gen)
{
	change_filter(gen);
	try_each_route(gen);
	reset_filter(gen);
}

static void add_round(struct generator *gen)
{
	const unsigned int requests = gen->wanted->has_only_packets ? 0 : 1;
	const struct choice choices[] = {
		{ 20, add_policy_train },
		{ 28, add_sid_train },
		{ 5, receive_for_us },
		{ 4, receive_for_anyone },
		{ 3, send_anywhere },
		{ 18, change_and_repeat },
		{ 1, add_capture },
		{ gen->wanted->enables_hooks ? 8 : 0, filter_for_a_while },
		{ 14 * requests, add_damaged_route },
		{ 8 * requests, add_similar_route },
		{ 5 * requests, add_damaged_setting },
		{ 3 * requests, add_query },
	};

	choose_and_do(gen, choices, ARRAY_SIZE(choices));
}

struct sequence *generate(const struct generation *generation, uint32_t seed, uint32_t number)
{
	struct generator *gen = alloc_or_exit(1, sizeof(*gen));
	struct sequence *sequence = sequence_new();

	gen->wanted = generation;
	gen->sequence = sequence;
	gen->dice = (uint64_t)seed << 32 | number;
	gen->dice = random_next(&gen->dice);
	gen->may_hash_labels = chance(gen, 35);
	gen->has_multipath = generation->has_hash_seed && !gen->may_hash_labels;
	sequence->enables_hooks = generation->enables_hooks;

	add_setup(gen);
	add_first_settings(gen);
	add_first_routes(gen);
	for (int round = 0; round < ROUNDS; round++)
		add_round(gen);
	for (int round = 0; round < HARSH_ROUNDS; round++) {
		add_harsh_change(gen);
		try_each_route(gen);
		add_round(gen);
	}
	if (!generation->has_only_packets)
		add_last_queries(gen);
	free(gen);
	return sequence;
}
