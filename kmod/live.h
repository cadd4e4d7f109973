/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The table of live objects: the memory that a run's operations have allocated, and that nobody has
 * freed yet. It follows the tracepoints of the slab, page and per-CPU allocators, so other work on
 * the machine does not show in it. Each object belongs to the pass in which it was allocated, and
 * to a site, which is the code that allocated it.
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
	unsigned long caller; /* 0 for pages and per-CPU memory, whose tracepoints name none */
	/* Some of its objects were freed in bulk, which no tracepoint shows, so its counts are too high. */
	bool has_unseen_frees;
	struct live_amount passes[LIVE_PASSES];
};

struct live_counts {
	struct live_site sites[LIVE_MAX_SITES];
	u32 nsites;
	bool is_incomplete; /* an object or a site did not fit */
};

enum live_scope {
	LIVE_ALL,
	/*
	 * For following a task beyond single operations. It leaves out pages, which the task's own
	 * faults allocate, and each struct sk_buff, which NAPI keeps for reuse. A packet that leaks
	 * still shows, by its data.
	 */
	LIVE_LONG_LIVED,
};

/* Starts with an empty table. Fails with -EOPNOTSUPP in a kernel without the tracepoints. */
int live_start(enum live_scope scope);
void live_stop(void);
/* Forgets all objects and sites. */
void live_empty(void);
void live_begin_pass(u32 pass);
/* Enters what this task allocates into the table, if there is one. Bottom halves must be off. */
void live_follow(bool is_on);
/* What is live of the current pass, including objects that wait for RCU. */
struct live_amount live_in_pass(void);
/* Waits until RCU has freed all that is due, and gives what is left. It may sleep. */
void live_count(struct live_counts *counts);
/*
 * Newer kernels have no tracepoint where kfree_rcu() frees an object, even with tiny RCU. This
 * allocates all free objects of the caches in the table, which shows those that were freed unseen.
 */
int live_find_unseen_frees(void);

#endif
