// SPDX-License-Identifier: GPL-2.0-only
/*
 * The load probe measures forwarding at a given packet rate. The generator, which runs in the task
 * that wrote the control line, puts frames into a queue at a steady rate, as a NIC would. The
 * forwarder, a thread on another CPU, takes the frames out and passes them to the stack, as a
 * driver's NAPI poll would. A frame that finds the queue full is dropped.
 *
 * The queue has one producer and one consumer, so it needs no lock. Each counter has one writer,
 * and the generator reads the forwarder's counters only after the forwarder has stopped.
 */
#include <linux/etherdevice.h>
#include <linux/kthread.h>
#include <linux/math64.h>
#include <linux/ptr_ring.h>
#include <linux/slab.h>

#include "clock.h"
#include "guard.h"
#include "probe.h"

#define QUEUE 512 /* the size of ixgbe's receive ring */
#define BUDGET 64 /* the most frames in one poll, as with NAPI's budget */

struct load_params {
	struct params shared;
	u32 rate; /* packets per second; 0 if not given */
	u32 ms;
	u32 forward_cpu;
};

struct load {
	struct run *run;
	const struct load_params *params;
	struct sender *sender;
	struct ptr_ring queue;
	struct buffer buffers[2 * QUEUE];
	struct completion started;
	/* Only the generator writes these counters. */
	u64 queued, dropped;
	/* Only the forwarder writes the following members, so they start a new cache line. */
	u64 received ____cacheline_aligned;
	u64 busy; /* the clock time spent in polls that found at least one frame */
	u32 flow; /* the flow of the last frame dequeued; flows are queued round-robin */
};

/* Passes up to BUDGET frames from the queue to the stack. Returns how many frames it dequeued. */
static unsigned int poll_queue(struct load *load)
{
	const u64 start = clock_read();
	struct sink_arrival arrival = {};
	unsigned int done;

	run_enter_poll();
	sink_watch(smp_processor_id(), &arrival);
	for (done = 0; done < BUDGET; done++) {
		struct sk_buff *skb = __ptr_ring_consume(&load->queue);

		if (!skb)
			break;
		load->flow = load->flow + 1 < load->params->shared.flows ? load->flow + 1 : 0;
		if (READ_ONCE(load->run->disturbed) ||
		    traffic_hand_over(&load->sender->traffic, skb, load->flow)) {
			kfree_skb(skb);
			continue;
		}
		sink_await(skb);
		arrival.len = 0;
		netif_receive_skb(skb);
		if (arrival.len)
			load->received++;
	}
	sink_watch(smp_processor_id(), NULL);
	run_leave_poll();

	if (done)
		load->busy += clock_read() - start;
	return done;
}

static int forward(void *arg)
{
	struct load *load = arg;
	unsigned int done;

	complete(&load->started);
	while (!kthread_should_stop()) {
		poll_queue(load);
		cond_resched();
	}
	/*
	 * The generator has finished. Forward the frames that it left in the queue, since they
	 * count too.
	 */
	do {
		done = poll_queue(load);
		cond_resched();
	} while (done);
	return 0;
}

/*
 * Returns the number of frames offered to the queue so far, including those dropped because it was
 * full.
 */
static u64 count_sent(const struct load *load)
{
	return load->queued + load->dropped;
}

/* Queues up to BUDGET frames, and stops early once count_sent() reaches `target`. */
static int send_burst(struct load *load, u64 target)
{
	struct traffic *traffic = &load->sender->traffic;

	for (int i = 0; i < BUDGET && count_sent(load) < target; i++) {
		struct buffer *buffer = &load->buffers[load->queued % ARRAY_SIZE(load->buffers)];
		struct sk_buff *skb;
		u32 flow;
		int err;

		if (__ptr_ring_full(&load->queue)) {
			/* The queue is full, so count all frames that are due by now as dropped. */
			load->dropped = target - load->queued;
			break;
		}
		div_u64_rem(load->queued, load->params->shared.flows, &flow);
		err = traffic_choose(traffic, flow);
		if (err)
			return err;
		skb = traffic_fill(traffic, buffer, 0);
		if (!skb)
			return run_fail(load->run, -ENOMEM, "no memory for a packet");
		__ptr_ring_produce(&load->queue, skb);
		load->queued++;
	}
	return 0;
}

/*
 * Offers `offered` frames to the queue at the requested rate. If the generator falls behind, it
 * sends only some of the late frames and skips the rest. A long burst would overflow the queue, and
 * the loss would be blamed on the forwarder.
 *
 * The most late frames that it sends, `slack`, is half a queue. Until the trial's time has run out,
 * it is at least a millisecond's worth of frames.
 */
static int generate(struct load *load, u64 offered)
{
	const u64 start = ktime_get_ns();
	const u64 rate = load->params->rate;
	u64 skipped = 0;

	while (count_sent(load) + skipped < offered) {
		const u64 elapsed_us = div_u64(ktime_get_ns() - start, NSEC_PER_USEC);
		const u64 due = min(div_u64(elapsed_us * rate, USEC_PER_SEC), offered);
		const u64 late = due - count_sent(load) - skipped;
		u64 slack = QUEUE / 2;
		int err;

		if (due < offered)
			slack = max(slack, div_u64(rate, MSEC_PER_SEC));
		if (late > slack)
			skipped += late - slack;
		err = send_burst(load, due - skipped);
		if (err)
			return err;
		err = run_check_stop(load->run);
		if (err)
			return err;
		cond_resched();
	}
	return 0;
}

static int run_trial(struct load *load)
{
	const struct load_params *params = load->params;
	const u64 offered = div_u64((u64)params->rate * params->ms, MSEC_PER_SEC);
	struct task_struct *forwarder;
	int err;

	forwarder = kthread_create(forward, load, SRV6BENCH_NAME);
	if (IS_ERR(forwarder))
		return run_fail(load->run, PTR_ERR(forwarder), "cannot start the forwarder");
	kthread_bind(forwarder, params->forward_cpu);
	wake_up_process(forwarder);
	wait_for_completion(&load->started);
	err = generate(load, offered);
	kthread_stop(forwarder);

	run_detail(load->run, " offered=%llu sent=%llu received=%llu busy=%llu unit=%s", offered,
		   count_sent(load), load->received, load->busy, clock_unit());
	return err;
}

static int measure(struct run *run, struct sender *sender)
{
	const struct load_params *params = container_of(run->params, struct load_params, shared);
	struct load *load;
	int err;

	if (!params->rate)
		return run_fail(run, -EINVAL, "load needs rate=, in packets a second");
	if (!run_is_other_cpu(run, params->forward_cpu))
		return run_fail(run, -EINVAL,
				"load needs forward_cpu=, an online CPU other than cpu=%u",
				params->shared.cpu);
	err = guard_permit(run, sender);
	if (err)
		return err;

	load = kvzalloc(sizeof(*load), GFP_KERNEL);
	if (!load)
		return run_no_memory(run);
	load->run = run;
	load->params = params;
	load->sender = sender;
	load->flow = params->shared.flows - 1;
	init_completion(&load->started);
	err = ptr_ring_init(&load->queue, QUEUE, GFP_KERNEL);
	if (err) {
		err = run_no_memory(run);
		goto free_load;
	}

	err = run_trial(load);
	ptr_ring_cleanup(&load->queue, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(load->buffers); i++)
		buffer_release(&load->buffers[i]);
free_load:
	kvfree(load);
	return err;
}

static int run_load(struct run *run)
{
	return sender_run(run, measure);
}

#define AT(field) offsetof(struct load_params, field)

static const struct param_key key_rate = NUMBER_KEY("rate", AT(rate), 1, 20000000);
static const struct param_key key_ms = NUMBER_KEY("ms", AT(ms), 1, 600000);
static const struct param_key key_forward_cpu = NUMBER_KEY("forward_cpu", AT(forward_cpu), 0,
							   PARAM_MAX_CPU);

static const struct param_key *const keys[] = {
	&key_cpu,	  &key_dst,	     &key_dev,	 &key_src,  &key_size,
	&key_vlan,	  &key_headroom,     &key_flows, &key_rate, &key_ms,
	&key_forward_cpu, &key_real_devices, &key_input, &key_csum, NULL,
};

static const struct load_params defaults = {
	.shared = PARAMS_DEFAULTS,
	.ms = 1000,
	.forward_cpu = PARAM_UNSET,
};

const struct probe load_probe = {
	.name = "load",
	.keys = keys,
	.defaults = &defaults.shared,
	.params_size = sizeof(defaults),
	.run = run_load,
};
