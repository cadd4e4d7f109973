// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hooks on the kernel's tracepoints. While they are attached they fire for the whole machine, so
 * each first asks whether its CPU is following a packet of ours.
 */
#include <linux/percpu.h>
#include <linux/slab.h>
#include <net/ip6_fib.h>
#include <net/ip_fib.h>

#include "compat.h"
#include "counters.h"
#include "hooks.h"

static DEFINE_PER_CPU(struct counters *, following);

void counters_follow(struct counters *counters)
{
	__this_cpu_write(following, counters);
}

static struct counters *current_counters(void)
{
	/* An interrupt's work is not the packet's. */
	if (hardirq_count() || in_nmi())
		return NULL;
	return this_cpu_read(following);
}

/*
 * Comparing skb->head cannot tell one reallocation from two, so allocations are counted. Every
 * head comes from kmalloc_reserve(), which adds these two flags; a dst or a clone has neither.
 */
static void count_allocation(size_t size, gfp_t flags)
{
	const gfp_t mark = __GFP_NOMEMALLOC | __GFP_NOWARN;
	struct counters *counters = current_counters();

	if (counters && (flags & mark) == mark && size > sizeof(struct skb_shared_info))
		counters->reallocs++;
}

static void __maybe_unused on_kmalloc(void *data, unsigned long site, const void *ptr, size_t asked,
				      size_t given, gfp_t flags, int node)
{
	count_allocation(asked, flags);
}

static void __maybe_unused on_cache_alloc(void *data, unsigned long site, const void *ptr,
					  struct kmem_cache *cache, gfp_t flags, int node)
{
	count_allocation(kmem_cache_size(cache), flags);
}

/* The tracepoints fire once a table, so a look-up is counted at the table that it starts with. */
static void on_lookup6(void *data, const struct net *net, const struct fib6_result *res,
		       struct fib6_table *table, const struct flowi6 *flow)
{
	struct counters *counters = current_counters();

	if (counters && table->tb6_id == RT6_TABLE_LOCAL)
		counters->lookups++;
}

/* IPv4 starts with main, which holds the local table's routes too until a rule is added. */
static void on_lookup4(void *data, u32 table, const struct flowi4 *flow,
		       const struct fib_nh_common *nexthop, int err)
{
	struct counters *counters = current_counters();

	if (counters && table == (counters->has_fib4_rules ? RT_TABLE_LOCAL : RT_TABLE_MAIN))
		counters->lookups++;
}

static void on_drop(void *data, struct sk_buff *skb, void *location KFREE_SKB_MORE_ARGS)
{
	struct counters *counters = current_counters();

	if (!counters || counters->dropped_in)
		return;
	/* Netlink's own buffers have no protocol. */
	if (!sink_is_awaited(skb) && !(counters->takes_any_drop && skb->protocol))
		return;
	counters->dropped_in = location;
	counters->drop_reason = COMPAT_DROP_REASON;
	if (counters->inspect_drop)
		counters->inspect_drop(skb, counters->inspect_arg);
}

static struct hook hooks[] = {
	COMPAT_ALLOC_HOOKS,
	{ "fib6_table_lookup", on_lookup6 },
	{ "fib_table_lookup", on_lookup4 },
	{ "kfree_skb", on_drop },
};

int counters_attach(void)
{
	return hooks_attach(hooks, ARRAY_SIZE(hooks));
}

void counters_detach(void)
{
	int cpu;

	/* An operation that was moved off its CPU while it slept has left its pointer there. */
	for_each_possible_cpu(cpu) per_cpu(following, cpu) = NULL;
	hooks_detach(hooks, ARRAY_SIZE(hooks));
}
