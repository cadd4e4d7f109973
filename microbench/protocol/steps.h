/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The format in which the agent receives the steps of the differential check (`srv6bench check`). A
 * step is little more than one system call with its raw bytes. So the agent needs to know nothing
 * about routes or packets, and a saved step means the same to every later release. The agent
 * replies with a list of the events that <srv6bench/observer.h> defines.
 */
#ifndef PROTOCOL_STEPS_H
#define PROTOCOL_STEPS_H

#include <srv6bench/observer.h>

#define STEP_SOCKETS 8

/*
 * The kinds of step. Each comment says what the step's `arguments` array and its data hold. A
 * "socket" argument is a slot number, below STEP_SOCKETS.
 */
enum step_operation {
	STEP_SYSCTL, /* data: PATH=VALUE, where PATH is relative to /proc/sys */
	/*
	 * Argument: non-zero to send without CAP_NET_ADMIN. Data: one or more rtnetlink requests.
	 */
	STEP_ROUTE_NETLINK,
	/*
	 * Argument: as for STEP_ROUTE_NETLINK. Data: one generic netlink request, in which the
	 * agent fills in the ID of the SEG6 family.
	 */
	STEP_SEG6_NETLINK,
	STEP_RECEIVE, /* arguments: enum receive_argument; data: the frames to inject */
	STEP_FILTER, /* arguments: enum filter_argument */
	STEP_SOCKET, /* arguments: socket, family, type, protocol; closes the slot's old socket */
	STEP_SETSOCKOPT, /* arguments: socket, level, option name; data: the option's value */
	STEP_BIND, /* argument: socket; data: the local address */
	STEP_CONNECT, /* argument: socket; data: the remote address */
	/* arguments: socket, flags, address length; data: the address, then the payload. */
	STEP_SEND,
	STEP_CLOSE, /* argument: socket */
	STEP_COUNTERS, /* data: the path of a file of SNMP counters, relative to /proc/net */
	NSTEP_OPERATIONS,
};

/*
 * The header of a step. `len` bytes of data follow it, and then 1 to 4 NUL bytes that terminate the
 * data and align the next step.
 */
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

/* The optional features that the kernel under test has. */
struct kernel_abilities {
	/* With the sysctl fib_multipath_hash_seed, a flow takes the same path in every boot. */
	bool has_hash_seed;
	bool has_tunnel_hooks; /* the kernel has the sysctl nf_hooks_lwtunnel */
	bool shows_leaks;
};

#endif
