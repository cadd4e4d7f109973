// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sends and times packets. Each packet gets a new skb, which is built before the timing starts. The
 * time_ functions read the clock around the code under test. They are never inlined, so that the
 * compiler cannot move surrounding code between the readings.
 */
#include <linux/etherdevice.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/smp.h>
#include <net/ip.h>
#include <net/ip6_route.h>
#include <net/ip_fib.h>
#include <net/route.h>

#include "clock.h"
#include "compat.h"
#include "isolation.h"
#include "live.h"
#include "probe.h"
#include "sender.h"
#include "tracing.h"

static u32 packets_at_once(const struct params *params)
{
	return params->burst ?: 1;
}

static int choose_flow(struct sender *sender, int index)
{
	const struct params *params = sender->traffic.run->params;

	return traffic_choose(&sender->traffic, run_position(params->first, index, params->flows));
}

/*
 * Allocates the packets of the next operation. An entry of sender->packets is NULL if its
 * allocation failed.
 */
static void allocate(struct sender *sender)
{
	for (u32 i = 0; i < packets_at_once(sender->traffic.run->params); i++)
		sender->packets[i] = traffic_fill(&sender->traffic, &sender->buffers[i], i);
}

/*
 * Frees any packets that were allocated but not sent, because an operation failed before sending
 * them and ended the run.
 */
static void free_unsent(struct sender *sender)
{
	for (size_t i = 0; i < ARRAY_SIZE(sender->packets); i++)
		kfree_skb(sender->packets[i]);
}

/*
 * Allocates the packets on another CPU. This uses a work item and not an IPI, because PREEMPT_RT
 * forbids allocation in an interrupt.
 */
static void allocate_as_work(struct work_struct *work)
{
	struct sender *sender = container_of(work, struct sender, allocation);

	local_bh_disable();
	live_follow(true);
	allocate(sender);
	live_follow(false);
	smp_store_release(&sender->allocated_on, smp_processor_id());
	local_bh_enable();
}

/*
 * Implements free_cpu=other, with which a packet is freed on a different CPU from the one that
 * allocated it. The allocation moves to the other CPU and the free stays on this one, so the timed
 * window still contains the same work. This CPU spins while it waits, because a CPU that has just
 * been idle is slow.
 */
static int allocate_elsewhere(void *arg, int index)
{
	struct sender *sender = arg;
	struct run *run = sender->traffic.run;
	const int err = choose_flow(sender, index);

	if (err)
		return err;
	sender->allocated_on = -1;
	queue_work_on(run->params->alloc_cpu, system_highpri_wq, &sender->allocation);
	while (smp_load_acquire(&sender->allocated_on) < 0) {
		if (signal_pending(current))
			return run_check_stop(run);
		cond_resched();
		cpu_relax();
	}
	if (sender->allocated_on != run->params->alloc_cpu)
		return run_fail(run, -EAGAIN, "CPU %u went offline", run->params->alloc_cpu);
	return 0;
}

static int hand_over(struct run *run, struct sender *sender, struct sk_buff *skb)
{
	int err;

	if (!skb)
		return run_fail(run, -ENOMEM, "no memory for a packet");
	err = traffic_hand_over(&sender->traffic, skb, sender->traffic.flow);
	if (sender->is_broadcast)
		skb->pkt_type = PACKET_BROADCAST;
	return err;
}

static int make_packets(struct run *run, struct sender *sender)
{
	int err = 0;

	if (!run->params->remote_free)
		allocate(sender);
	for (u32 i = 0; !err && i < packets_at_once(run->params); i++)
		err = hand_over(run, sender, sender->packets[i]);
	return err;
}

static noinline u32 time_receive(struct sk_buff *skb)
{
	const u64 start = clock_read();

	netif_receive_skb(skb);
	return clock_since(start);
}

/*
 * Times one NAPI poll of a driver. GRO holds the packets back, and napi_complete_done() passes them
 * on to the stack.
 */
static noinline u32 time_burst(struct napi_struct *napi, struct sk_buff **packets, u32 count)
{
	const u64 start = clock_read();

	for (u32 i = 0; i < count; i++)
		napi_gro_receive(napi, packets[i]);
	napi_complete_done(napi, 0);
	return clock_since(start);
}

/* Times local IPv4 output. As for an unconnected socket, each packet includes a route look-up. */
static noinline u32 time_output4(struct net *net, struct sk_buff *skb)
{
	struct flowi4 flow = { .daddr = ip_hdr(skb)->daddr,
			       .saddr = ip_hdr(skb)->saddr,
			       .flowi4_flags = FLOWI_FLAG_ANYSRC };
	const u64 start = clock_read();
	struct rtable *route = ip_route_output_key(net, &flow);

	if (IS_ERR(route)) {
		kfree_skb(skb);
	} else {
		skb_dst_set(skb, &route->dst);
		ip_local_out(net, NULL, skb);
	}
	return clock_since(start);
}

static noinline u32 time_output6(struct net *net, struct sk_buff *skb)
{
	struct flowi6 flow = { .daddr = ipv6_hdr(skb)->daddr, .saddr = ipv6_hdr(skb)->saddr };
	const u64 start = clock_read();
	struct dst_entry *dst = ip6_route_output(net, NULL, &flow);

	skb_dst_set(skb, dst);
	if (dst->error)
		kfree_skb(skb);
	else
		ip6_local_out(net, NULL, skb);
	return clock_since(start);
}

static u32 time_operation(const struct run *run, struct sender *sender)
{
	const u32 burst = run->params->burst;
	struct sk_buff *skb = sender->packets[0];

	if (burst)
		return DIV_ROUND_CLOSEST(time_burst(&sender->napi, sender->packets, burst), burst);
	if (run->params->send_path != SEND_LOCAL)
		return time_receive(skb);
	if (skb->protocol == htons(ETH_P_IP))
		return time_output4(run->net, skb);
	return time_output6(run->net, skb);
}

static int send_packets(struct run *run, struct sender *sender, int index, u32 *sample)
{
	const struct params *params = run->params;
	struct sk_buff *clone = NULL;
	const int err = make_packets(run, sender);

	if (err)
		return err;
	if (params->cloned)
		clone = skb_clone(sender->packets[0], GFP_ATOMIC);
	if (params->cloned && !clone)
		return run_fail(run, -ENOMEM, "no memory for a packet");
	for (u32 i = 0; i < packets_at_once(params); i++)
		sink_await(sender->packets[i]);
	if (params->burst)
		napi_schedule_prep(&sender->napi);
	outcome_begin(&sender->outcome);

	tracing_announce(index);
	*sample = time_operation(run, sender);

	memset(sender->packets, 0, packets_at_once(params) * sizeof(*sender->packets));
	consume_skb(clone);
	return 0;
}

static int send_operation(struct run *run, struct sender *sender, int index, u32 *sample)
{
	int err = run->params->remote_free ? 0 : choose_flow(sender, index);

	sender->index = index;
	if (!err)
		err = sockets_choose(&sender->sockets);
	if (err)
		return err;
	/* This invalidates every cached IPv6 route, as any change to the routes does. */
	if (run->params->cold_dst_cache)
		rt_genid_bump_ipv6(run->net);

	if (sender->traffic.frame.is_written) {
		outcome_begin(&sender->outcome);
		err = sockets_write(&sender->sockets, index, sample);
	} else {
		err = send_packets(run, sender, index, sample);
	}
	return outcome_end(&sender->outcome, err);
}

int sender_send(struct run *run, void *arg, int index, u32 *sample)
{
	struct sender *sender = arg;
	const int err = send_operation(run, sender, index, sample);

	sender->has_failed = err == -ENOLINK || err == -EPROTO || err == -EIO;
	return err;
}

int sender_inspect(struct run *run, struct sender *sender, int index, sink_inspector *inspect,
		   void *arg)
{
	u32 unused;
	int err;

	outcome_set_inspector(&sender->outcome, inspect, arg);
	err = run_once(run, sender_send, sender, index, &unused);
	outcome_set_inspector(&sender->outcome, NULL, NULL);
	return err;
}

int sender_start_counting(struct sender *sender, struct counters *counters)
{
	if (counters_attach())
		return -EOPNOTSUPP;
	counters->has_fib4_rules = fib4_has_custom_rules(sender->traffic.run->net);
	sender->outcome.counters = counters;
	return 0;
}

void sender_stop_counting(struct sender *sender)
{
	sender->outcome.counters = NULL;
	counters_detach();
}

int sender_count(struct run *run, struct sender *sender, struct counters *counters, int index,
		 int step, int operations)
{
	int err = sender_start_counting(sender, counters);

	if (err)
		return err;
	for (int i = 0; !err && i < operations; i++)
		err = sender_inspect(run, sender, index - i * step, NULL, NULL);
	sender_stop_counting(sender);
	return err;
}

void sender_let_routes_settle(void)
{
	schedule_timeout_interruptible(2);
}

static int choose_alloc_cpu(struct run *run)
{
	struct params *params = run->params;

	if (!params->remote_free && params->alloc_cpu != PARAM_UNSET)
		return run_fail(run, -EINVAL, "alloc_cpu= needs free_cpu=other");
	if (!params->remote_free)
		return 0;
	if (num_online_cpus() < 2)
		return run_fail(run, -EINVAL, "free_cpu=other needs a second CPU");
	if (params->alloc_cpu == PARAM_UNSET)
		params->alloc_cpu = cpumask_any_but(cpu_online_mask, params->cpu);
	if (!run_is_other_cpu(run, params->alloc_cpu))
		return run_fail(run, -EINVAL, "alloc_cpu= must be an online CPU other than cpu=%u",
				params->cpu);
	return 0;
}

static int check_params(struct run *run)
{
	const struct params *params = run->params;

	if (params->first >= params->flows)
		return run_fail(run, -EINVAL, "first=%u is beyond the %u flows", params->first,
				params->flows);
	if (params->remote_free && params->other_cpus.count)
		return run_fail(run, -EINVAL, "free_cpu=other cannot go with other_cpus=");
	return choose_alloc_cpu(run);
}

/*
 * Records an error message that says what happened to the packet. If the place of the drop is not
 * known yet, the packet is sent again with the tracepoints attached. Only one CPU at a time can use
 * the tracepoints, so the CPUs of other_cpus= skip that step.
 */
static void explain_failure(struct run *run, struct sender *sender)
{
	struct counters counters = {};
	char how[240];

	outcome_describe(&sender->outcome, how, sizeof(how));
	if (!run->leader && !sender->outcome.seen.dropped_in &&
	    sender_count(run, sender, &counters, sender->index, 0, 1) == -ENOLINK)
		outcome_describe(&sender->outcome, how, sizeof(how));
	run_fail(run, -ENOLINK,
		 "%s; check forwarding, and the routes to the destination and to the first segment",
		 how);
}

/*
 * Prefixes the error message with the packet's position in the list, if the run has a list. With a
 * list of addresses this is done only for a probe that takes samples: the other probes are told
 * which flows to send, and report their drops themselves.
 */
static void name_failed_packet(struct run *run, u32 flow)
{
	const enum input input = run->params->input;
	char why[sizeof(run->result->error)];

	if (input == INPUT_FRAME || (input == INPUT_ADDRESSES && !run->probe->takes_samples))
		return;
	strscpy(why, run->result->error, sizeof(why));
	run_fail(run, 0, "packet %u of the list: %s", flow + 1, why);
}

/* A dummy NAPI poll function. It is never scheduled, because time_burst() does the poll's work. */
static int poll_nothing(struct napi_struct *napi, int budget)
{
	napi_complete_done(napi, 0);
	return 0;
}

static int run_isolated(struct run *run, struct sender *sender, sender_work *work)
{
	const bool has_bursts = run->params->burst;
	bool is_packet_wrong;
	int err;

	err = check_params(run);
	if (err)
		return err;
	if (has_bursts) {
		compat_napi_add(sender->traffic.dev, &sender->napi, poll_nothing);
		napi_enable(&sender->napi);
	}
	INIT_WORK(&sender->allocation, allocate_as_work);
	run->prepare = run->params->remote_free ? allocate_elsewhere : NULL;
	run->prepare_arg = sender;
	sockets_init(&sender->sockets, &sender->traffic, &sender->outcome);
	outcome_watch(&sender->outcome, &sender->traffic, &sender->sockets);
	err = work(run, sender);
	is_packet_wrong = err && sender->has_failed;
	if (err == -ENOLINK)
		explain_failure(run, sender);
	if (is_packet_wrong)
		name_failed_packet(run, sender->traffic.flow);
	/*
	 * Closing the TCP connections sends resets, which must not be counted as an operation's
	 * packets.
	 */
	sender->outcome.arrival.inspect_other = NULL;
	sockets_close(&sender->sockets);
	outcome_stop_watching(&sender->outcome);
	run->prepare = NULL;
	cancel_work_sync(&sender->allocation);
	free_unsent(sender);
	if (has_bursts) {
		napi_disable(&sender->napi);
		netif_napi_del(&sender->napi);
	}
	return err;
}

int sender_run(struct run *run, sender_work *work)
{
	const struct params *params = run->params;
	struct net_device *dev;
	struct sender *sender;
	int err;

	if (!params->dev[0] && params->send_path == SEND_FORWARD)
		return run_fail(run, -EINVAL, "%s needs dev=, the device to receive on",
				run->probe->name);
	sender = kvzalloc(sizeof(*sender), GFP_KERNEL);
	if (!sender)
		return run_no_memory(run);
	dev = isolation_begin(run, params->real_devices);
	if (IS_ERR(dev)) {
		err = PTR_ERR(dev);
		goto free_sender;
	}

	err = traffic_begin(&sender->traffic, run, dev);
	if (!err)
		err = run_isolated(run, sender, work);
	traffic_end(&sender->traffic);
	isolation_end(run);
	for (size_t i = 0; i < ARRAY_SIZE(sender->buffers); i++)
		buffer_release(&sender->buffers[i]);
free_sender:
	kvfree(sender);
	return err;
}
