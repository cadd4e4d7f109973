// SPDX-License-Identifier: GPL-2.0-only
/*
 * The packet probe times a newly allocated packet on its way through the network stack. A packet
 * that is dropped or misrouted would give a plausible time too, so the run fails at the first
 * packet with the wrong outcome.
 *
 * If the run forwards a single frame, that frame must reach the same sink with the same length
 * every time. The probe also sends one untimed packet before the samples and one after them, and
 * the two must come out with identical bytes. Frames from a list differ from each other, and so do
 * frames that the kernel generates, so for those the probe only adds up the lengths.
 */
#include "ballast.h"
#include "clock.h"
#include "guard.h"
#include "probe.h"

#define COUNTED_PACKETS 16
#define COUNTED_OF_LIST 1024

struct packet_params {
	struct params shared;
	bool counters;
};

struct series {
	struct sender *sender;
	/*
	 * The sink and length of the first packet, which all later packets must match. They are not
	 * checked if this length is 0.
	 */
	struct sink_arrival first;
	struct sk_buff_head ballast;
	u32 last_sample;
	u64 total_len; /* the total length of the timed frames when they reached a sink */
};

static int fail_as_changed(struct run *run)
{
	return run_fail(run, -EAGAIN, "the output changed during the run");
}

static int send_like_first(struct run *run, void *arg, int index, u32 *sample)
{
	struct series *series = arg;
	const struct sink_arrival *arrival = &series->sender->outcome.arrival;
	const int err = sender_send(run, series->sender, index, sample);

	if (err)
		return err;
	if (run_is_timed(run, index))
		series->total_len += outcome_bytes(&series->sender->outcome);
	/* With other_cpus=, a length of 0 is allowed: another CPU may have dequeued the packet. */
	if (series->first.len && (arrival->len || !run->is_crowded) &&
	    (arrival->len != series->first.len || arrival->ifindex != series->first.ifindex))
		return fail_as_changed(run);
	/*
	 * Take more ballast (see ballast.h) when the instruction count changes. Do so only in the
	 * sampling pass, since the leak test would mistake the ballast for a leak.
	 */
	if (clock_counts_instructions() && *sample != series->last_sample &&
	    run->pass == PASS_SAMPLES)
		ballast_take(&series->ballast);
	series->last_sample = *sample;
	return 0;
}

static int take_samples(struct run *run, struct series *series)
{
	int err;

	skb_queue_head_init(&series->ballast);
	ballast_take(&series->ballast);
	err = run_sample(run, send_like_first, series);
	skb_queue_purge(&series->ballast);
	return err;
}

/*
 * Copies a frame to the result's `output`. For a burst or a GSO packet this is called for every
 * frame, so the last frame is kept.
 */
static void keep_output(const struct sk_buff *skb, void *arg)
{
	struct result *result = arg;

	result->output_len = min_t(size_t, skb->len, sizeof(result->output));
	sink_copy_frame(skb, result->output, result->output_len);
}

static int check_output_again(struct run *run, struct sender *sender)
{
	struct result *result = run->result;
	const size_t len = result->output_len;
	u8 *before = kmemdup(result->output, len, GFP_KERNEL);
	int err;

	if (!before)
		return run_no_memory(run);
	err = sender_inspect(run, sender, sender_last_flow(run->params), keep_output, result);
	if (!err && (result->output_len != len || memcmp(before, result->output, len)))
		err = fail_as_changed(run);
	kfree(before);
	return err;
}

/*
 * Counts reallocations and FIB look-ups in an untimed pass, and adds them to the run's details. The
 * flows of a list may take different routes, so the counted flows are spread evenly over the list.
 */
static int add_counters(struct run *run, struct sender *sender)
{
	const struct params *params = run->params;
	const u32 operations = params->input == INPUT_FRAME ?
				       COUNTED_PACKETS :
				       min_t(u32, params->flows, COUNTED_OF_LIST);
	const u32 step = params->input == INPUT_FRAME ? 0 : params->flows / operations;
	struct counters counters = {};
	const int err = sender_count(run, sender, &counters, sender_last_flow(params), step,
				     operations);

	if (err == -EOPNOTSUPP)
		return 0;
	if (err)
		return err;
	run_detail(run, " counted=%u reallocs=%u lookups=%u", operations * (params->burst ?: 1),
		   counters.reallocs, counters.lookups);
	return 0;
}

static int measure_frame(struct run *run, struct sender *sender)
{
	const struct params *params = run->params;
	struct series series = { sender };
	int err;

	err = sender_inspect(run, sender, sender_last_flow(params), keep_output, run->result);
	if (err)
		return err;
	series.first = sender->outcome.arrival;
	err = take_samples(run, &series);
	if (err)
		return err;
	/*
	 * first.len is 0 if the packet left as fragments. Those cannot be compared, because their
	 * fragment ID differs each time.
	 */
	err = series.first.len ? check_output_again(run, sender) : 0;
	if (err)
		return err;

	run_detail(run, " forwarded=%u headroom=%u in_bytes=%u out_bytes=%u out_ifindex=%d",
		   params->samples, params->headroom, sender->traffic.frame.len, series.first.len,
		   series.first.ifindex);
	return 0;
}

static int measure_lengths(struct run *run, struct sender *sender)
{
	struct series series = { sender };
	const int err = take_samples(run, &series);

	if (err)
		return err;
	run_detail(run, " forwarded=%u headroom=%u out_total=%llu", run->params->samples,
		   run->params->headroom, series.total_len);
	return 0;
}

static int measure(struct run *run, struct sender *sender)
{
	struct params *params = run->params;
	const struct packet_params *own = container_of(params, struct packet_params, shared);
	int err;

	err = guard_permit(run, sender);
	if (err)
		return err;
	if (params->warmup == PARAM_UNSET) {
		params->warmup = run_default_warmup(params->flows);
		sender_let_routes_settle();
	}
	if (params->burst)
		run->result->step = DIV_ROUND_UP(run->result->step, params->burst);

	if (params->input == INPUT_FRAMES || params->outcome != OUTCOME_FORWARD ||
	    params->send_path == SEND_SOCKET)
		err = measure_lengths(run, sender);
	else
		err = measure_frame(run, sender);
	if (err || !own->counters)
		return err;
	return add_counters(run, sender);
}

static int run_packet(struct run *run)
{
	return sender_run(run, measure);
}

static const struct param_key key_counters =
	SWITCH_KEY("counters", offsetof(struct packet_params, counters), "off", "on");

static const struct param_key *const keys[] = {
	&key_samples,	&key_warmup,	   &key_cpu,	    &key_dst,
	&key_first,	&key_dev,	   &key_src,	    &key_size,
	&key_vlan,	&key_headroom,	   &key_flows,	    &key_cloned,
	&key_send_path, &key_dst_cache,	   &key_free_cpu,   &key_alloc_cpu,
	&key_counters,	&key_real_devices, &key_rcu,	    &key_input,
	&key_csum,	&key_gso,	   &key_burst,	    &key_leak_test,
	&key_outcome,	&key_deferred,	   &key_other_cpus, NULL,
};

static const struct packet_params defaults = { .shared = PARAMS_DEFAULTS, .counters = true };

const struct probe packet_probe = {
	.name = "packet",
	.keys = keys,
	.defaults = &defaults.shared,
	.params_size = sizeof(defaults),
	.takes_samples = true,
	.run = run_packet,
};
