// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each packet gets a fresh skb, which is made before the window opens. The three time_ functions
 * are the windows. They are never inlined, so that no code from around them can move inside.
 */
#include <linux/etherdevice.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/smp.h>
#include <net/ip.h>
#include <net/ip6_route.h>
#include <net/ip_fib.h>
#include <net/route.h>

#include "clock.h"
#include "isolation.h"
#include "probe.h"
#include "sender.h"
#include "tracing.h"

/* The argument and the result of allocate(), which may run on another CPU. */
struct allocation {
	struct sender *sender;
	struct sk_buff *skb;
};

static void allocate(void *arg)
{
	struct allocation *allocation = arg;
	struct sender *sender = allocation->sender;

	allocation->skb = buffer_fill(&sender->buffer, &sender->frame, sender->headroom);
}

/* With free_cpu=other it is the allocation that moves, so that the window holds the same work. */
static struct sk_buff *make_packet(const struct run *run, struct sender *sender, int index)
{
	const struct params *params = run->params;
	const struct frame *frame = &sender->frame;
	struct allocation allocation = { sender };
	struct sk_buff *skb;

	if (params->remote_free)
		smp_call_function_single(params->alloc_cpu, allocate, &allocation, true);
	else
		allocate(&allocation);
	skb = allocation.skb;
	if (!skb)
		return NULL;

	if (params->flows > 1)
		frame_set_flow(frame, skb->data + frame->mac_len,
			       run_position(params->first, index, params->flows));
	if (params->send_path == SEND_LOCAL) {
		skb_pull(skb, frame->mac_len);
		skb_reset_network_header(skb);
		skb->protocol = frame->protocol;
	} else {
		skb->protocol = eth_type_trans(skb, sender->dev);
	}
	return skb;
}

static noinline u32 time_receive(struct sk_buff *skb)
{
	const u64 start = clock_read();

	netif_receive_skb(skb);
	return clock_since(start);
}

/* As an unconnected socket sends: the route look-up is part of each packet. */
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

int sender_send(struct run *run, void *arg, int index, u32 *sample)
{
	struct sender *sender = arg;
	struct sk_buff *skb = make_packet(run, sender, index);
	struct sk_buff *clone = NULL;

	if (skb && run->params->cloned)
		clone = skb_clone(skb, GFP_ATOMIC);
	if (!skb || (run->params->cloned && !clone)) {
		kfree_skb(skb);
		return run_fail(run, -ENOMEM, "no memory for a packet");
	}
	/* This invalidates every cached IPv6 route, as any change to the routes does. */
	if (run->params->cold_dst_cache)
		rt_genid_bump_ipv6(run->net);

	sink_await(skb, &sender->arrival);
	if (sender->counters)
		sender->counters->skb = skb;
	counters_follow(sender->counters);

	tracing_announce(index);
	if (run->params->send_path != SEND_LOCAL)
		*sample = time_receive(skb);
	else if (skb->protocol == htons(ETH_P_IP))
		*sample = time_output4(run->net, skb);
	else
		*sample = time_output6(run->net, skb);

	counters_follow(NULL);
	sink_stop_waiting();
	consume_skb(clone);
	return sender->arrival.len ? 0 : -ENOLINK;
}

int sender_inspect(struct run *run, struct sender *sender, sink_inspector *inspect, void *arg)
{
	const int last_flow = -1 - (int)run->params->first; /* the index before that of flow 0 */
	u32 unused;
	int err;

	sender->arrival = (struct sink_arrival){ .inspect = inspect, .arg = arg };
	err = run_once(run, sender_send, sender, last_flow, &unused);
	sender->arrival.inspect = NULL;
	return err;
}

int sender_count(struct run *run, struct sender *sender, struct counters *counters, int packets)
{
	int err = counters_attach();

	if (err)
		return -EOPNOTSUPP;
	counters->has_fib4_rules = fib4_has_custom_rules(run->net);
	sender->counters = counters;
	for (int i = 0; !err && i < packets; i++)
		err = sender_inspect(run, sender, NULL, NULL);
	sender->counters = NULL;
	counters_detach();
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

static int check_params(struct run *run, const struct frame *frame)
{
	const struct params *params = run->params;

	if (frame->protocol == htons(ETH_P_IPV6) && !ipv6_mod_enabled())
		return run_fail(run, -EAFNOSUPPORT, "IPv6 is disabled in this kernel");
	if (params->headroom < frame->mac_len)
		return run_fail(run, -EINVAL, "headroom must hold the frame's MAC header, %u bytes",
				frame->mac_len);
	if (params->send_path == SEND_LOCAL && frame_is_tagged(frame))
		return run_fail(run, -EINVAL, "a packet of path=local has no tag");
	if (params->first >= params->flows)
		return run_fail(run, -EINVAL, "first=%u is beyond the %u flows", params->first,
				params->flows);
	return choose_alloc_cpu(run);
}

/* Sends one more packet, to see where it is dropped, and records that as the reason. */
static void explain_drop(struct run *run, struct sender *sender)
{
	struct counters counters = {};

	sender_count(run, sender, &counters, 1);
	if (counters.dropped_in)
		run_fail(
			run, -ENOLINK,
			"packets were dropped, in %ps(); check forwarding, and the routes to the destination and to the first segment",
			counters.dropped_in);
	else
		run_fail(run, -ENOLINK,
			 "packets were dropped, or went elsewhere than to an " SRV6BENCH_SINK_KIND
			 " device; check forwarding and the routes");
}

static int run_isolated(struct run *run, struct sender *sender, sender_work *work)
{
	int err;

	err = frame_make(run, sender->dev, &sender->frame);
	if (err)
		return err;
	err = check_params(run, &sender->frame);
	if (err)
		return err;
	err = work(run, sender);
	if (err == -ENOLINK)
		explain_drop(run, sender);
	return err;
}

int sender_run(struct run *run, sender_work *work)
{
	const struct params *params = run->params;
	struct sender *sender;
	int err;

	if (!params->dev[0] && params->send_path != SEND_LOCAL)
		return run_fail(run, -EINVAL, "%s needs dev=, the device to receive on",
				run->probe->name);
	sender = kzalloc(sizeof(*sender), GFP_KERNEL);
	if (!sender)
		return run_no_memory(run);
	sender->headroom = params->headroom;
	sender->dev = isolation_begin(run, params->real_devices);
	if (IS_ERR(sender->dev)) {
		err = PTR_ERR(sender->dev);
		goto free_sender;
	}

	err = run_isolated(run, sender, work);
	isolation_end();
	buffer_release(&sender->buffer);
free_sender:
	kfree(sender);
	return err;
}
