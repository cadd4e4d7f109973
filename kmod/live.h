/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The table of live objects: memory that a run's operations have allocated and that has not been
 * freed yet. The table is fed by the tracepoints of the slab, page and per-CPU allocators, and
 * leaves out allocations by other work on the machine. Each object is counted under the pass of the
 * leak test in which it was allocated, and under its site, which is the code that allocated it.
 */
#ifndef KMOD_LIVE_H
#define KMOD_LIVE_H

#include <linux/types.h>

#define LIVE_PASSES 4
#define LIVE_OBJECTS_A_PASS 4096
#define LIVE_MAX_SITES 255

struct live_amount {
	u32 objects;
	u64 bytes;
};

struct live_site {
	/*
	 * The address of the allocating code. It is 0 for pages and per-CPU memory, whose
	 * tracepoints do not give the caller.
	 */
	unsigned long caller;
	/*
	 * Some of this site's objects were freed in bulk, which no tracepoint reports, so its
	 * counts may be too high.
	 */
	bool has_unseen_frees;
	struct live_amount passes[LIVE_PASSES];
};

struct live_counts {
	struct live_site sites[LIVE_MAX_SITES];
	u32 nsites;
	bool is_incomplete; /* the table had no room for some object or site */
};

enum live_scope {
	LIVE_ALL,
	/*
	 * For tracking a task over longer periods than a single operation. This scope leaves out
	 * pages, which the task's own page faults allocate, and every struct sk_buff, since NAPI
	 * caches those for reuse. A leaked packet is still detected, through its data buffer.
	 */
	LIVE_LONG_LIVED,
};

/* Starts tracking, with an empty table. Returns -EOPNOTSUPP if the kernel lacks the tracepoints. */
int live_start(enum live_scope scope);
void live_stop(void);
/* Forgets all objects and sites. */
void live_empty(void);
void live_begin_pass(u32 pass);
/*
 * Turns on or off the recording of the current task's allocations on this CPU. It is harmless if
 * live_start() has not been called. Bottom halves must be disabled.
 */
void live_follow(bool is_on);
/*
 * Returns how much of the current pass's memory is still allocated, including objects that are only
 * waiting for RCU.
 */
struct live_amount live_in_pass(void);
/*
 * Waits for pending RCU callbacks, and then fills `counts` with what is still allocated. It may
 * sleep.
 */
void live_count(struct live_counts *counts);
/*
 * Removes from the table the objects that were freed without a tracepoint. Newer kernels have no
 * tracepoint where kfree_rcu() frees an object, even with Tiny RCU. So this briefly allocates every
 * free object of the slab caches in question. If the allocator returns an address that is still in
 * the table, that object must have been freed.
 */
int live_find_unseen_frees(void);

#endif
