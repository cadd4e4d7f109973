/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The module's observer, with which the differential check sends packets and sees what becomes of
 * them. It is private to srv6bench, and exists only if the module is loaded with observer=1.
 *
 * A write to the file is one command, for the writer's network namespace. A read takes the events
 * that have happened since the last read. Numbers are in host order.
 */
#ifndef SRV6BENCH_OBSERVER_H
#define SRV6BENCH_OBSERVER_H

#include <srv6bench/abi.h>

#define OBSERVER_FILE "srv6bench-observer" /* in /proc */
/* The kinds of device that the observer watches. The second has a modern NIC's offloads. */
#define OBSERVER_PORT_KIND "srv6port"
#define OBSERVER_OFFLOAD_KIND "srv6offload"

#define OBSERVER_ARGUMENTS 12
#define OBSERVER_MAX_DATA 32768
#define OBSERVER_EVENT_BYTES (1 << 18) /* that can wait to be read */
#define OBSERVER_LEAK_PASSES 3

enum observer_operation {
	OBSERVER_BEGIN, /* starts to watch the namespace; the argument is the pass, from 0 */
	OBSERVER_RECEIVE,
	OBSERVER_FILTER,
	OBSERVER_FOLLOW, /* whether to count what the writer allocates from now on */
	OBSERVER_TICK, /* moves the kernel's jiffies on by one */
	OBSERVER_END, /* waits until the namespace is gone, and reports what it has left behind */
};

/* The data follows it. */
struct observer_command {
	uint32_t operation; /* enum observer_operation */
	uint32_t arguments[OBSERVER_ARGUMENTS];
};

/* Saved reproducers hold the numbers of the next five enums, so those must never change. */

/* The arguments of OBSERVER_RECEIVE. Its data is one or more frames of equal length. */
enum receive_argument {
	RECEIVE_DEVICE, /* its index */
	RECEIVE_FRAMES,
	RECEIVE_FLAGS,
	RECEIVE_HEADROOM, /* before the frame */
	RECEIVE_LINEAR, /* how many bytes are in the head, with the rest in a page; 0 for all */
	RECEIVE_MARK,
	RECEIVE_HASH, /* the flow's, as from a NIC; 0 for none */
	RECEIVE_CHECKSUM,
	RECEIVE_INNER, /* for offloads: where the IP header in a tunnel starts, or 0 */
	RECEIVE_TRANSPORT, /* for offloads: where the TCP or UDP header starts */
	RECEIVE_GSO_SIZE, /* 0 for an ordinary packet */
};

enum receive_flag {
	RECEIVE_CLONED = 1 << 0,
	RECEIVE_GRO = 1 << 1,
	RECEIVE_GRO_LIST = 1 << 2, /* as with rx-gro-list on */
	RECEIVE_TCP = 1 << 3, /* for offloads: and else UDP */
	RECEIVE_IPV4 = 1 << 4, /* for offloads: the innermost IP header is of that version */
	RECEIVE_BRIEFLY_CLONED = 1 << 5, /* the clone is freed at the kernel's next allocation */
};

enum receive_checksum {
	RECEIVE_SUM_NONE,
	RECEIVE_SUM_UNNECESSARY,
	RECEIVE_SUM_COMPLETE,
	RECEIVE_SUM_PARTIAL,
};

/* The arguments of OBSERVER_FILTER, which puts a function on every netfilter hook of IP and IPv6. */
enum filter_argument {
	FILTER_HOOK, /* the NF_INET_ number of the one hook that acts; the others only watch */
	FILTER_ACTION,
	FILTER_MARK,
};

enum filter_action {
	FILTER_ACCEPT,
	FILTER_DROP,
	FILTER_SET_MARK,
	FILTER_DROP_ROUTE, /* takes an SRv6 route off the packet, as NAT can */
	FILTER_REPLACE_ROUTE, /* the same, but gives it a route that rejects it */
	FILTER_DROP_IN_VRF, /* a packet whose input device is a VRF */
};

enum event_type {
	/* From the module. */
	EVENT_OPENED, /* the first of all; value: whether this kernel can be tested for leaks */
	EVENT_FRAME, /* a port transmits the data; values: enum frame_value */
	EVENT_DROP, /* data: the place in the code that dropped a packet */
	EVENT_HOOK, /* values: enum hook_value */
	EVENT_CLONE_CHANGED, /* the kernel wrote to bytes that a clone shares */
	EVENT_WRONG_SUM, /* skb->csum of a CHECKSUM_COMPLETE packet is not its sum; value: by how much */
	EVENT_LEAK, /* data: the place that allocated the objects; value: their number */
	EVENT_NO_MEMORY, /* an allocation has failed */
	EVENT_OVERFLOW, /* later events were lost */
	/* From the agent. */
	EVENT_STEP, /* the next step starts */
	EVENT_ERROR, /* value: the errno of the step's system call */
	EVENT_NETLINK, /* data: one message */
	EVENT_DELIVERY, /* a socket has received the data; values: enum delivery_value */
	EVENT_COUNTERS, /* data: a line "NAME VALUE" for each that is not 0 */
	NEVENT_TYPES,
};

/* What a NIC is told beside the bytes. Offsets are from the frame's start, and 0 if they are unused. */
enum frame_value {
	FRAME_DEVICE,
	FRAME_PROTOCOL,
	FRAME_SUM_START,
	FRAME_SUM_OFFSET,
	FRAME_GSO_SIZE,
	FRAME_GSO_TYPE, /* the kernel's SKB_GSO_ bits */
	FRAME_TRANSPORT,
	FRAME_INNER_NETWORK,
	FRAME_INNER_TRANSPORT,
	FRAME_INNER_PROTOCOL,
	FRAME_HAS_COMPLETE_SUM,
	FRAME_MARK,
	EVENT_VALUES, /* no event has more */
};

enum hook_value {
	HOOK_FAMILY, /* 4 or 6 */
	HOOK_NUMBER,
	HOOK_IN, /* the index of a device, or 0 */
	HOOK_OUT,
	HOOK_VRF_PORT, /* the port by which the packet entered a VRF, or 0 */
	HOOK_LENGTH,
	HOOK_PROTOCOL,
	HOOK_MARK,
	HOOK_TRACKED, /* the packet has a connection's state from an earlier hook */
	HOOK_TRANSPORT, /* the offset of that header from the network header */
	HOOK_MAC, /* how far before the network header the MAC header is, or 0 if it is not set */
};

/* The data has the control messages, then the peer's address, and then the payload. */
enum delivery_value {
	DELIVERY_SOCKET,
	DELIVERY_IS_ERROR, /* it comes from the error queue */
	DELIVERY_CONTROL_BYTES,
	DELIVERY_NAME_BYTES,
};

/* The data follows it, and is padded to the alignment of the next event. */
struct event {
	uint32_t type; /* enum event_type */
	uint32_t len;
	uint32_t values[EVENT_VALUES];
};

static inline size_t event_size(size_t len)
{
	return sizeof(struct event) + ((len + 7) & ~(size_t)7);
}

#endif
