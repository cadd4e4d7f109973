// SPDX-License-Identifier: GPL-2.0-only
/* Reads the counters that /proc/meminfo shows as SUnreclaim and MemFree. Reading them is cheap. */
#include <linux/mm.h>
#include <linux/rcupdate.h>
#include <linux/vmstat.h>

#include "growth.h"

struct memory_use growth_begin(const struct run *run)
{
	/*
	 * With rcu=wait, let RCU finish first. Objects that are freed after a grace period, such as
	 * a dst, would otherwise count as growth.
	 */
	if (run->params->awaits_rcu)
		rcu_barrier();
	return (struct memory_use){
		.slab = global_node_page_state_pages(NR_SLAB_UNRECLAIMABLE_B),
		.free = global_zone_page_state(NR_FREE_PAGES),
	};
}

void growth_end(struct run *run, const struct memory_use *before)
{
	const struct memory_use after = growth_begin(run);

	run_detail(run, " slab_growth=%lld page_growth=%lld",
		   (s64)(after.slab - before->slab) * (s64)PAGE_SIZE,
		   (s64)(before->free - after.free) * (s64)PAGE_SIZE);
}
