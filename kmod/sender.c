// SPDX-License-Identifier: GPL-2.0-only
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
#include "sender.h"

struct order {
	struct sender *sender;
	struct sk_buff *skb;
};

static void allocate(void *arg)
{
	struct order *order = arg;
	struct sender *sender = order->sender;

	order->skb = buffer_fill(&sender->buffer, &sender->frame, sender->headroom);
}

/* With free_cpu=other it is the allocation that moves, so that the window holds the same work. */
static struct sk_buff *make_packet(const struct run *run, struct sender *sender, int index)
{
	const struct params *params = &run->params;
	const struct frame *frame = &sender->frame;
	struct order order = { sender };
	struct sk_buff *skb;

	if (params->remote)
		smp_call_function_single(params->alloc_cpu, allocate, &order, true);
	else
		allocate(&order);
	skb = order.skb;
	if (!skb)
		return NULL;

	if (params->flows > 1)
		frame_set_flow(frame, skb->data + frame->mac_len,
			       run_position(run, index, params->flows));
	if (params->path == PATH_LOCAL) {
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
	struct sk_buff *skb = make_packet(run, sender, index), *clone = NULL;

	if (skb && run->params.cloned)
		clone = skb_clone(skb, GFP_ATOMIC);
	if (!skb || (run->params.cloned && !clone)) {
		kfree_skb(skb);
		return run_fail(run, -ENOMEM, "no memory for a packet");
	}
	/* As any change to the routes does. */
	if (run->params.cold)
		rt_genid_bump_ipv6(run->net);

	sink_await(skb, &sender->catch);
	if (sender->counters)
		sender->counters->skb = skb;
	counters_follow(sender->counters);

	if (run->params.path != PATH_LOCAL)
		*sample = time_receive(skb);
	else if (skb->protocol == htons(ETH_P_IP))
		*sample = time_output4(run->net, skb);
	else
		*sample = time_output6(run->net, skb);

	counters_follow(NULL);
	sink_stop_waiting();
	consume_skb(clone);
	return sender->catch.len ? 0 : -ENOLINK;
}

int sender_inspect(struct run *run, struct sender *sender,
		   void (*inspect)(const struct sk_buff *skb, void *arg), void *arg)
{
	u32 unused;
	int err;

	sender->catch = (struct sink_catch){ .inspect = inspect, .arg = arg };
	err = run_once(run, sender_send, sender, -1 - (int)run->params.first, &unused);
	sender->catch.inspect = NULL;
	return err;
}

int sender_count(struct run *run, struct sender *sender, struct counters *counters, int packets)
{
	int err = counters_attach();

	if (err)
		return -EOPNOTSUPP;
	counters->split_fib4 = fib4_has_custom_rules(run->net);
	sender->counters = counters;
	while (!err && packets--)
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
	struct params *params = &run->params;

	if (!params->remote && params->alloc_cpu != RUN_UNSET)
		return run_fail(run, -EINVAL, "alloc_cpu= needs free_cpu=other");
	if (!params->remote)
		return 0;
	if (num_online_cpus() < 2)
		return run_fail(run, -EINVAL, "free_cpu=other needs a second CPU");
	if (params->alloc_cpu == RUN_UNSET)
		params->alloc_cpu = cpumask_any_but(cpu_online_mask, params->cpu);
	if (params->alloc_cpu >= nr_cpu_ids || !cpu_online(params->alloc_cpu) ||
	    params->alloc_cpu == params->cpu)
		return run_fail(run, -EINVAL, "alloc_cpu= must be an online CPU other than cpu=%u",
				params->cpu);
	return 0;
}

static int check_params(struct run *run, const struct frame *frame)
{
	const struct params *params = &run->params;

	if (frame->protocol == htons(ETH_P_IPV6) && !ipv6_mod_enabled())
		return run_fail(run, -EAFNOSUPPORT, "IPv6 is disabled in this kernel");
	if (params->headroom < frame->mac_len)
		return run_fail(run, -EINVAL, "headroom must hold the frame's MAC header, %u bytes",
				frame->mac_len);
	if (params->path == PATH_LOCAL && frame_is_tagged(frame))
		return run_fail(run, -EINVAL, "a packet of path=local has no tag");
	if (params->first >= params->flows)
		return run_fail(run, -EINVAL, "first=%u is beyond the %u flows", params->first,
				params->flows);
	return choose_alloc_cpu(run);
}

struct sender *sender_begin(struct run *run)
{
	struct sender *sender;
	int err;

	if (!run->params.dev[0] && run->params.path != PATH_LOCAL)
		return ERR_PTR(run_fail(run, -EINVAL, "%s needs dev=, the device to receive on",
					control_probe_name(run->params.probe)));
	sender = kzalloc(sizeof(*sender), GFP_KERNEL);
	if (!sender)
		return ERR_PTR(run_fail(run, -ENOMEM, "out of memory"));

	sender->headroom = run->params.headroom;
	sender->dev = isolation_begin(run);
	if (IS_ERR(sender->dev)) {
		err = PTR_ERR(sender->dev);
		kfree(sender);
		return ERR_PTR(err);
	}
	err = frame_make(run, sender->dev, &sender->frame) ?: check_params(run, &sender->frame);
	return err ? ERR_PTR(sender_end(run, sender, err)) : sender;
}

static void explain_drop(struct run *run, struct sender *sender)
{
	struct counters counters = {};

	sender_count(run, sender, &counters, 1);
	if (counters.dropped_in)
		run_fail(
			run, 0,
			"packets were dropped, in %ps(); check forwarding, and the routes to the destination and to the first segment",
			counters.dropped_in);
	else
		run_fail(run, 0,
			 "packets were dropped, or went elsewhere than to an " SRV6BENCH_SINK_KIND
			 " device; check forwarding and the routes");
}

int sender_end(struct run *run, struct sender *sender, int err)
{
	if (err == -ENOLINK)
		explain_drop(run, sender);
	isolation_end();
	buffer_release(&sender->buffer);
	kfree(sender);
	return err;
}
