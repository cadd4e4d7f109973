// SPDX-License-Identifier: GPL-2.0-only
/*
 * The tracepoint hooks behind counters.h. While attached, they fire for the whole machine, so each
 * hook first checks whether counters_follow() has turned counting on for its CPU.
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
	/* Work that is done in an interrupt does not belong to the packet. */
	if (hardirq_count() || in_nmi())
		return NULL;
	return this_cpu_read(following);
}

/*
 * Counts an allocation if it is for an skb's head. Allocations are counted because comparing
 * skb->head before and after the operation could not tell one reallocation from two. A head is
 * recognised by the two GFP flags below, which kmalloc_reserve() adds; the allocation of a dst or a
 * clone has neither.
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

/*
 * The FIB tracepoints fire once for each table that a look-up visits, so a look-up is counted only
 * at its first table. For IPv6 that is the local table.
 */
static void on_lookup6(void *data, const struct net *net, const struct fib6_result *res,
		       struct fib6_table *table, const struct flowi6 *flow)
{
	struct counters *counters = current_counters();

	if (counters && table->tb6_id == RT6_TABLE_LOCAL)
		counters->lookups++;
}

/*
 * An IPv4 look-up starts at the main table, which also holds the local table's routes until a rule
 * is added. Once there are custom rules, it starts at the local table.
 */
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
	/*
	 * Ignore drops of other skbs. Testing skb->protocol leaves out netlink messages, which have
	 * none.
	 */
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

	/*
	 * If an operation was moved to another CPU while it slept, its pointer is still set on the
	 * first CPU.
	 */
	for_each_possible_cpu(cpu) per_cpu(following, cpu) = NULL;
	hooks_detach(hooks, ARRAY_SIZE(hooks));
}
