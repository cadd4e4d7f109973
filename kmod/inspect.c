// SPDX-License-Identifier: GPL-2.0-only
/*
 * The inspect probe sends packets without timing them, and records every byte that comes out, so
 * that the srv6bench program can verify the output.
 *
 * The kernel takes different code paths with and without a cached route. So for each flow the probe
 * invalidates the cached routes, and then sends two packets: one that fills the cache, and one that
 * uses it. Invalidating takes a walk through all routes, which is too slow for a long list. So a
 * flow that comes from a list is sent only once.
 */
#include <linux/sizes.h>
#include <net/net_namespace.h>

#include "guard.h"
#include "probe.h"

/* The probe stops early when its records are about to exceed this many bytes. */
#define MOST_RECORDS SZ_2M
/*
 * Extra space for the records of one operation's fragments and copies, whose number is not known in
 * advance.
 */
#define SPARE_RECORDS SZ_64K

struct inspect_params {
	struct params shared;
	u32 count; /* the number of flows to send, starting at first= */
	bool allows_drops;
	bool settles;
	bool marks_ends;
};

static const struct inspect_params *params_of(const struct run *run)
{
	return container_of(run->params, struct inspect_params, shared);
}

static u32 longest_frame(const struct params *params)
{
	return params->input == INPUT_FRAMES ? SRV6BENCH_MAX_LISTED_OUTPUT : SRV6BENCH_MAX_OUTPUT;
}

static u32 sendings_of_a_flow(const struct params *params)
{
	return params->input == INPUT_FRAME ? 2 : 1;
}

static bool has_room(const struct run *run, size_t len)
{
	return run->result->records.capacity - run->result->records.len >= len;
}

static void keep_arrival(const struct sk_buff *skb, void *arg)
{
	struct run *run = arg;
	const struct srv6bench_arrival arrival = { skb->dev->ifindex,
						   min(skb->len, longest_frame(run->params)) };

	/* If the frame does not fit, mark the records as full. send_flow() then fails the run. */
	if (!has_room(run, sizeof(arrival) + arrival.len)) {
		run->result->records.len = run->result->records.capacity;
		return;
	}
	memcpy(run_add_record(run, sizeof(arrival)), &arrival, sizeof(arrival));
	sink_copy_frame(skb, run_add_record(run, arrival.len), arrival.len);
}

static void add_end(struct run *run, const char *text)
{
	const struct srv6bench_arrival end = { 0, strlen(text) };

	memcpy(run_add_record(run, sizeof(end)), &end, sizeof(end));
	memcpy(run_add_record(run, end.len), text, end.len);
}

static int send_flow(struct run *run, struct sender *sender, u32 index)
{
	const int err = sender_inspect(run, sender, (int)index, keep_arrival, run);
	char text[192] = "";

	if (err && (err != -ENOLINK || !params_of(run)->allows_drops))
		return err;
	if (!has_room(run, sizeof(struct srv6bench_arrival) + sizeof(text)))
		return run_fail(run, -EPROTO,
				"too many frames came out for one packet to record them all");
	if (!err)
		outcome_name(&sender->outcome, text, sizeof(text));
	if (err || params_of(run)->marks_ends)
		add_end(run, text);
	return 0;
}

static int send_flows(struct run *run, struct sender *sender, size_t flow_size)
{
	const struct params *params = run->params;
	u32 done;

	for (done = 0; done < params_of(run)->count && has_room(run, flow_size + SPARE_RECORDS);
	     done++) {
		if (params->input == INPUT_FRAME)
			rt_genid_bump_all(run->net);
		for (u32 i = 0; i < sendings_of_a_flow(params); i++) {
			const int err = send_flow(run, sender, done);

			if (err)
				return err;
		}
	}
	run_detail(run, " inspected=%u delayed=%u", done, run->delays);
	return 0;
}

static int inspect(struct run *run, struct sender *sender)
{
	const struct inspect_params *own = params_of(run);
	const struct params *params = run->params;
	const size_t record_size = sizeof(struct srv6bench_arrival) + longest_frame(params);
	const size_t flow_size = record_size * traffic_train(params) * sendings_of_a_flow(params);
	struct counters counters = {};
	bool sees_drops;
	int err;

	err = guard_permit(run, sender);
	if (err)
		return err;
	err = run_reserve_records(run, SPARE_RECORDS + min_t(u64, (u64)flow_size * own->count,
							     MOST_RECORDS));
	if (err)
		return err;
	if (own->settles)
		sender_let_routes_settle();

	sees_drops = (params->input == INPUT_FRAMES || params->outcome == OUTCOME_DROP) &&
		     own->marks_ends && !sender_start_counting(sender, &counters);
	/*
	 * Without the drop tracepoint a dropped packet looks like a late one, so do not wait for
	 * late packets: each expected drop would cost a full timeout.
	 */
	sender->outcome.is_impatient = own->allows_drops && !sees_drops;
	err = send_flows(run, sender, flow_size);
	if (sees_drops)
		sender_stop_counting(sender);
	return err;
}

static int run_inspect(struct run *run)
{
	return sender_run(run, inspect);
}

#define AT(field) offsetof(struct inspect_params, field)
static const struct param_key key_count = NUMBER_KEY("count", AT(count), 1,
						     SRV6BENCH_MAX_INSPECTED);
static const struct param_key key_drops = SWITCH_KEY("drops", AT(allows_drops), "fail", "keep");
static const struct param_key key_settle = SWITCH_KEY("settle", AT(settles), "off", "on");
static const struct param_key key_ends = SWITCH_KEY("ends", AT(marks_ends), "off", "on");

static const struct param_key *const keys[] = {
	&key_cpu,    &key_dst,	     &key_first,	&key_count,    &key_dev,
	&key_src,    &key_size,	     &key_vlan,		&key_headroom, &key_flows,
	&key_cloned, &key_send_path, &key_dst_cache,	&key_free_cpu, &key_alloc_cpu,
	&key_drops,  &key_settle,    &key_real_devices, &key_input,    &key_csum,
	&key_gso,    &key_burst,     &key_outcome,	&key_ends,     NULL,
};

static const struct inspect_params defaults = {
	.shared = PARAMS_DEFAULTS,
	.count = 1,
	.settles = true,
};

const struct probe inspect_probe = {
	.name = "inspect",
	.keys = keys,
	.defaults = &defaults.shared,
	.params_size = sizeof(defaults),
	.run = run_inspect,
};
