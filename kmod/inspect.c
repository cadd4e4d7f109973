// SPDX-License-Identifier: GPL-2.0-only
/*
 * The inspect probe: sends packets untimed, and keeps every byte that comes out, for the front end
 * to judge. Each flow is sent twice. The first packet finds the kernel's cached routes invalid, and
 * the second finds those that the first has left, since the two take different code.
 */
#include <net/net_namespace.h>

#include "guard.h"
#include "probe.h"

#define PACKETS_A_FLOW 2

struct inspect_params {
	struct params shared;
	u32 count; /* of flows, from first= on */
	bool allows_drops;
	bool settles;
};

static const struct inspect_params *params_of(const struct run *run)
{
	return container_of(run->params, struct inspect_params, shared);
}

static void keep_arrival(const struct sk_buff *skb, void *arg)
{
	struct run *run = arg;
	const struct blob *records = &run->result->records;
	const struct srv6bench_arrival arrival = { skb->dev->ifindex,
						   min_t(u32, skb->len, SRV6BENCH_MAX_OUTPUT) };

	/* There is no room if the kernel sends packets twice. send_flow() notices that. */
	if (records->capacity - records->len < sizeof(arrival) + arrival.len)
		return;
	memcpy(run_add_record(run, sizeof(arrival)), &arrival, sizeof(arrival));
	skb_copy_bits(skb, 0, run_add_record(run, arrival.len), arrival.len);
}

static int send_flow(struct run *run, struct sender *sender, u32 index)
{
	const size_t record_size = sizeof(struct srv6bench_arrival);
	const size_t start = run->result->records.len;
	u32 unused;
	int err;

	sender->arrival = (struct sink_arrival){ .inspect = keep_arrival, .arg = run };
	err = run_once(run, sender_send, sender, (int)index, &unused);
	sender->arrival.inspect = NULL;
	if (err == -ENOLINK && params_of(run)->allows_drops) {
		memset(run_add_record(run, record_size), 0, record_size);
		return 0;
	}
	if (err)
		return err;
	if (run->result->records.len - start !=
	    record_size + min_t(u32, sender->arrival.len, SRV6BENCH_MAX_OUTPUT))
		return run_fail(run, -EPROTO, "a packet came out more than once");
	return 0;
}

static int inspect(struct run *run, struct sender *sender)
{
	const struct inspect_params *params = params_of(run);
	const size_t largest = sizeof(struct srv6bench_arrival) + SRV6BENCH_MAX_OUTPUT;
	int err;

	err = guard_permit(run, sender);
	if (err)
		return err;
	err = run_reserve_records(run, largest * PACKETS_A_FLOW * params->count);
	if (err)
		return err;
	if (params->settles)
		sender_let_routes_settle();
	for (u32 i = 0; i < params->count; i++) {
		rt_genid_bump_all(run->net);
		for (int packet = 0; packet < PACKETS_A_FLOW; packet++) {
			err = send_flow(run, sender, i);
			if (err)
				return err;
		}
	}
	return 0;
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

static const struct param_key *const keys[] = {
	&key_cpu,    &key_dst,	     &key_first,	&key_count,    &key_dev,
	&key_src,    &key_size,	     &key_vlan,		&key_headroom, &key_flows,
	&key_cloned, &key_send_path, &key_dst_cache,	&key_free_cpu, &key_alloc_cpu,
	&key_drops,  &key_settle,    &key_real_devices, NULL,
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
