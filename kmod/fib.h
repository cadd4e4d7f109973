/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel's entry points into its routing tables, timed. Only the look-up itself is inside the
 * window: a query is prepared before it, and the route that it found is released after it.
 */
#ifndef KMOD_FIB_H
#define KMOD_FIB_H

#include <linux/skbuff.h>
#include <net/flow.h>
#include <srv6bench/abi.h>

enum fib_path {
	FIB_PATH_TABLE, /* the table alone, with no dst */
	FIB_PATH_OUTPUT, /* as for a packet that this host sends */
	FIB_PATH_INPUT, /* as for one that it has received */
	FIB_PATH_COUNT,
};

struct fib_query {
	union {
		struct flowi4 v4;
		struct flowi6 v6;
	};
	unsigned long route; /* as in an skb: a dst, marked if it holds no reference */
	bool missed; /* not the whole truth; see fib_missed() */
};

struct fib_context {
	struct net *net;
	struct sk_buff *skb; /* for FIB_PATH_INPUT: a packet on the ingress device */
};

/* Does `count` look-ups in one window, and returns its length. */
typedef u32 fib_timer(const struct fib_context *context, struct fib_query *queries, u32 count);

/* IPv4's tables, or IPv6's. */
struct fib_family {
	u32 address_size;
	/* NULL if this kernel gives a module no way to that entry point. */
	fib_timer *timers[FIB_PATH_COUNT];
	void (*prepare)(const struct fib_context *context, const void *address,
			struct fib_query *query);
	/* Tells which route a timer has found for the address. It comes before fib_release(). */
	void (*identify)(const struct fib_context *context, const void *address,
			 const struct fib_query *query, struct srv6bench_match *match);
};

extern const struct fib_family fib_family4, fib_family6;

/* To be asked before fib_release(). */
bool fib_missed(const struct fib_query *query);
void fib_release(struct fib_query *query);

#endif
