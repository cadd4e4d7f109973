// SPDX-License-Identifier: GPL-2.0-only
/*
 * The checksum probe tests whether skb->csum of a CHECKSUM_COMPLETE packet is still right after a
 * route has modified the packet. A wrong sum matters if the packet is then delivered locally or
 * examined by a filter.
 *
 * Forwarding discards skb->csum, so the test cannot be made at the output device. Instead, the
 * probe marks the packet as a broadcast. The route processes such a packet as usual, but forwarding
 * drops it before discarding the sum, and the probe checks the sum at that drop.
 */
#include "guard.h"
#include "probe.h"

struct verdict {
	u32 len; /* the packet's length, counted from the network header */
	bool has_sum, is_right;
};

static void judge(const struct sk_buff *skb, void *arg)
{
	struct verdict *verdict = arg;

	verdict->len = skb->len;
	verdict->has_sum = skb->ip_summed == CHECKSUM_COMPLETE;
	verdict->is_right = !buffer_sum_error(skb);
}

static int send_broadcast(struct run *run, struct sender *sender)
{
	const int index = sender_last_flow(run->params);
	struct verdict verdict = {};
	struct counters counters = { .inspect_drop = judge, .inspect_arg = &verdict };
	int err;

	err = guard_permit(run, sender);
	if (err)
		return err;
	sender->is_broadcast = true;
	err = sender_count(run, sender, &counters, index, 0, 1);
	if (err == -EOPNOTSUPP)
		return run_fail(run, err, "this kernel has no tracepoints to see a drop with");
	/*
	 * No error means that the route sent the packet to a sink itself, bypassing forwarding and
	 * its drop. There is then no sum to check, since an output device ignores skb->csum.
	 */
	if (!err)
		verdict.len = sender->outcome.arrival.len - ETH_HLEN;
	if (err && !counters.dropped_in)
		return err;
	run_detail(run, " judged_bytes=%u has_sum=%d wrong_sum=%d", verdict.len, verdict.has_sum,
		   verdict.has_sum && !verdict.is_right);
	return 0;
}

static int run_checksum(struct run *run)
{
	run->params->csum = SUM_COMPLETE;
	return sender_run(run, send_broadcast);
}

static const struct param_key *const keys[] = {
	&key_cpu,  &key_dst,	  &key_dev,    &key_src,	  &key_size,
	&key_vlan, &key_headroom, &key_cloned, &key_real_devices, NULL,
};

static const struct params defaults = PARAMS_DEFAULTS;

const struct probe checksum_probe = {
	.name = "checksum",
	.keys = keys,
	.defaults = &defaults,
	.params_size = sizeof(defaults),
	.run = run_checksum,
};
