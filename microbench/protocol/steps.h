/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The steps of the differential check, as the agent gets them. A step is little more than one system
 * call with its bytes, so the agent knows nothing of routes or packets, and a saved step means the
 * same to every later release. The answer is a list of the events in <srv6bench/observer.h>.
 */
#ifndef PROTOCOL_STEPS_H
#define PROTOCOL_STEPS_H

#include <srv6bench/observer.h>

#define STEP_SOCKETS 8

/* The comments give the arguments, and after a semicolon the data. */
enum step_operation {
	STEP_SYSCTL, /* ; PATH=VALUE, with the path under /proc/sys */
	STEP_ROUTE_NETLINK, /* whether it is sent without CAP_NET_ADMIN; one or more requests */
	STEP_SEG6_NETLINK, /* the same; one request of generic netlink, whose family the agent fills in */
	STEP_RECEIVE, /* enum receive_argument; the frames */
	STEP_FILTER, /* enum filter_argument */
	STEP_SOCKET, /* socket, family, type, protocol; it closes the earlier socket of that number */
	STEP_SETSOCKOPT, /* socket, level, name; the value */
	STEP_BIND, /* socket; the address */
	STEP_CONNECT, /* socket; the address */
	STEP_SEND, /* socket, flags, the address's length; the address and the payload */
	STEP_CLOSE, /* socket */
	STEP_COUNTERS, /* ; the path of a file of SNMP counters, under /proc/net */
	NSTEP_OPERATIONS,
};

/* The data follows it, with at least one NUL that pads it to the alignment of the next step. */
struct packed_step {
	uint32_t operation; /* enum step_operation */
	uint32_t is_setup;
	uint32_t len;
	uint32_t arguments[OBSERVER_ARGUMENTS];
};

static inline size_t packed_step_size(size_t len)
{
	return sizeof(struct packed_step) + ((len + 4) & ~(size_t)3);
}

/* What a kernel can do, of those things that not all can. */
struct kernel_abilities {
	bool has_hash_seed; /* so a flow takes the same one of several paths in every boot */
	bool has_tunnel_hooks; /* nf_hooks_lwtunnel */
	bool shows_leaks;
};

#endif
