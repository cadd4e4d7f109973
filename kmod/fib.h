/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Times the kernel's FIB look-up functions. Only the look-up itself is timed: the query is prepared
 * before the timed window, and the route that it found is released afterwards.
 */
#ifndef KMOD_FIB_H
#define KMOD_FIB_H

#include <linux/skbuff.h>
#include <net/flow.h>
#include <srv6bench/abi.h>

enum fib_path {
	FIB_PATH_TABLE, /* look up the routing table only, without making a dst */
	FIB_PATH_OUTPUT, /* route a packet that this host sends */
	FIB_PATH_INPUT, /* route a packet that this host has received */
	FIB_PATH_COUNT,
};

struct fib_query {
	union {
		struct flowi4 v4;
		struct flowi6 v6;
	};
	unsigned long route; /* the dst found, encoded like skb->_skb_refdst, with its NOREF bit */
	bool missed; /* the look-up failed; use fib_missed(), which also checks the dst's error */
};

struct fib_context {
	struct net *net;
	struct sk_buff *skb; /* for FIB_PATH_INPUT: a packet on the ingress device */
};

/* Does `count` look-ups back to back, and returns their total time in the clock's unit. */
typedef u32 fib_timer(const struct fib_context *context, struct fib_query *queries, u32 count);

/* The look-up operations of one address family, IPv4 or IPv6. */
struct fib_family {
	u32 address_size;
	/*
	 * The timing function for each path. An entry is NULL if this kernel does not let a module
	 * call that look-up function.
	 */
	fib_timer *timers[FIB_PATH_COUNT];
	void (*prepare)(const struct fib_context *context, const void *address,
			struct fib_query *query);
	/*
	 * Fills `match` with the prefix that the timed look-up of `address` found. Call it before
	 * fib_release().
	 */
	void (*identify)(const struct fib_context *context, const void *address,
			 const struct fib_query *query, struct srv6bench_match *match);
};

extern const struct fib_family fib_family4, fib_family6;

/* Returns true if the look-up found no usable route. Call it before fib_release(). */
bool fib_missed(const struct fib_query *query);
void fib_release(struct fib_query *query);

#endif
