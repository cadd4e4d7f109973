// SPDX-License-Identifier: GPL-2.0-only
/*
 * Calls the kernel's six FIB look-up functions (three paths for each of IPv4 and IPv6), each in its
 * own timing function. Every instruction between the two readings of the clock is part of a
 * published result, so compare the instruction counts after any change here.
 */
#include <linux/ipv6.h>
#include <net/ip6_route.h>
#include <net/ip_fib.h>
#include <net/nexthop.h>
#include <net/route.h>

#include "clock.h"
#include "compat.h"
#include "fib.h"
#include "frame.h"

static __always_inline void table4(const struct fib_context *context, struct fib_query *query)
{
	struct fib_result found;

	query->missed = fib_lookup(context->net, &query->v4, &found, 0);
}

static __always_inline void output4(const struct fib_context *context, struct fib_query *query)
{
	struct rtable *route = ip_route_output_key(context->net, &query->v4);

	query->missed = IS_ERR(route);
	query->route = query->missed ? 0 : (unsigned long)&route->dst;
}

static __always_inline void input4(const struct fib_context *context, struct fib_query *query)
{
	struct sk_buff *skb = context->skb;

	query->missed = ip_route_input_noref(skb, query->v4.daddr, query->v4.saddr, 0, skb->dev);
	query->route = skb->_skb_refdst;
	skb->_skb_refdst = 0;
}

static __always_inline void table6(const struct fib_context *context, struct fib_query *query)
{
	struct fib6_result found = {};
	const int err = compat_fib6_lookup(context->net, 0, &query->v6, &found, 0);

	query->missed = err || (found.fib6_flags & RTF_REJECT);
}

static __always_inline void output6(const struct fib_context *context, struct fib_query *query)
{
	query->route = (unsigned long)ip6_route_output(context->net, NULL, &query->v6);
}

/* Calls ip6_route_input_lookup() in the same way as the kernel's ip6_route_input() does. */
static __always_inline void input6(const struct fib_context *context, struct fib_query *query)
{
	const struct dst_entry *dst =
		ip6_route_input_lookup(context->net, context->skb->dev, &query->v6, NULL,
				       RT6_LOOKUP_F_HAS_SADDR | RT6_LOOKUP_F_DST_NOREF);

	query->route = (unsigned long)dst | SKB_DST_NOREF;
}

/* Defines a separate timing function for each look-up, so that no indirect call is timed. */
#define DEFINE_WINDOW(look_up)                                                                  \
	static u32 time_##look_up(const struct fib_context *context, struct fib_query *queries, \
				  u32 count)                                                    \
	{                                                                                       \
		const struct fib_query *end = queries + count;                                  \
		const u64 start = clock_read();                                                 \
                                                                                                \
		do {                                                                            \
			look_up(context, queries);                                              \
			queries++;                                                              \
		} while (queries < end);                                                        \
		return clock_since(start);                                                      \
	}

DEFINE_WINDOW(table4)
DEFINE_WINDOW(output4)
DEFINE_WINDOW(input4)
DEFINE_WINDOW(table6)
DEFINE_WINDOW(output6)
DEFINE_WINDOW(input6)

static void prepare4(const struct fib_context *context, const void *address,
		     struct fib_query *query)
{
	memset(query, 0, sizeof(*query));
	memcpy(&query->v4.daddr, address, sizeof(query->v4.daddr));
	if (context->skb)
		query->v4.saddr = FRAME_SOURCE4;
}

static void prepare6(const struct fib_context *context, const void *address,
		     struct fib_query *query)
{
	memset(query, 0, sizeof(*query));
	memcpy(&query->v6.daddr, address, sizeof(query->v6.daddr));
	if (context->skb) {
		query->v6.saddr = FRAME_SOURCE6;
		query->v6.flowi6_iif = context->skb->dev->ifindex;
	}
}

static const struct dst_entry *dst_of(const struct fib_query *query)
{
	return (void *)(query->route & SKB_DST_PTRMASK);
}

/*
 * Returns true if the route's gateway is that of one of the next hops of `info`. A missing IPv4
 * gateway is treated as 0.0.0.0.
 */
static bool has_gateway_of(struct fib_info *info, const struct rtable *route)
{
	const __be32 gateway = route->rt_gw_family == AF_INET ? route->rt_gw4 : 0;

	for (unsigned int i = 0; i < fib_info_num_path(info); i++) {
		const struct fib_nh_common *path = fib_info_nhc(info, i);

		if (gateway == (path->nhc_gw_family == AF_INET ? path->nhc_gw.ipv4 : 0))
			return true;
	}
	return false;
}

/*
 * An IPv4 dst does not record its prefix. So this looks the address up again in the table, and
 * checks that the dst has a gateway of the prefix found there. The check can only tell apart
 * prefixes whose gateways differ.
 */
static void identify4(const struct fib_context *context, const void *address,
		      const struct fib_query *query, struct srv6bench_match *match)
{
	const struct dst_entry *dst = dst_of(query);
	struct fib_result found;
	struct fib_query again;

	prepare4(context, address, &again);
	if (context->skb)
		again.v4.flowi4_iif = context->skb->dev->ifindex;
	else if (dst)
		again.v4.flowi4_iif = LOOPBACK_IFINDEX;
	match->outcome = SRV6BENCH_STRAYED;
	if (fib_lookup(context->net, &again.v4, &found, 0))
		return;
	memcpy(match->prefix, &found.prefix, sizeof(found.prefix));
	match->len = found.prefixlen;
	if (!dst || has_gateway_of(found.fi, container_of(dst, struct rtable, dst)))
		match->outcome = SRV6BENCH_MATCHED;
}

static void identify6(const struct fib_context *context, const void *address,
		      const struct fib_query *query, struct srv6bench_match *match)
{
	const struct dst_entry *dst = dst_of(query);
	const struct fib6_info *route = NULL;
	struct fib6_result found = {};
	struct fib_query again;

	if (dst) {
		route = rcu_dereference(container_of(dst, struct rt6_info, dst)->from);
	} else if (COMPAT_HAS_FIB6_LOOKUP) {
		prepare6(context, address, &again);
		if (!compat_fib6_lookup(context->net, 0, &again.v6, &found, 0))
			route = found.f6i;
	}
	match->outcome = SRV6BENCH_STRAYED;
	if (!route)
		return;
	memcpy(match->prefix, &route->fib6_dst.addr, sizeof(route->fib6_dst.addr));
	match->len = route->fib6_dst.plen;
	match->outcome = SRV6BENCH_MATCHED;
}

const struct fib_family fib_family4 = {
	.address_size = sizeof(__be32),
	.timers[FIB_PATH_TABLE] = time_table4,
	.timers[FIB_PATH_OUTPUT] = time_output4,
	.timers[FIB_PATH_INPUT] = time_input4,
	.prepare = prepare4,
	.identify = identify4,
};

const struct fib_family fib_family6 = {
	.address_size = sizeof(struct in6_addr),
	.timers[FIB_PATH_TABLE] = COMPAT_HAS_FIB6_LOOKUP ? time_table6 : NULL,
	.timers[FIB_PATH_OUTPUT] = time_output6,
	.timers[FIB_PATH_INPUT] = time_input6,
	.prepare = prepare6,
	.identify = identify6,
};

void fib_release(struct fib_query *query)
{
	if (dst_of(query))
		refdst_drop(query->route);
}

/* Some of the look-up functions report a miss only by returning a dst whose `error` is set. */
bool fib_missed(const struct fib_query *query)
{
	const struct dst_entry *dst = dst_of(query);

	return query->missed || (dst && dst->error);
}
