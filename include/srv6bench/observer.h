/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The interface of the observer, the part of the module with which `srv6bench check` injects
 * packets and sees what the kernel does with them. The interface is private to srv6bench, and
 * exists only if the module is loaded with observer=1.
 *
 * Each write to the observer's file is one command, which applies to the writer's network
 * namespace. A read returns the events that have happened since the last read. Numbers are in host
 * byte order.
 */
#ifndef SRV6BENCH_OBSERVER_H
#define SRV6BENCH_OBSERVER_H

#include <srv6bench/abi.h>

#define OBSERVER_FILE "srv6bench-observer" /* the file's name in /proc */
/*
 * The link types of the observer's devices, which are called ports. The second type has the
 * offloads of a modern NIC.
 */
#define OBSERVER_PORT_KIND "srv6port"
#define OBSERVER_OFFLOAD_KIND "srv6offload"

#define OBSERVER_ARGUMENTS 12
#define OBSERVER_MAX_DATA 32768
#define OBSERVER_EVENT_BYTES (1 << 18) /* the size of the queue of unread events */
#define OBSERVER_LEAK_PASSES 3

enum observer_operation {
	/*
	 * Start watching the namespace. The leak test repeats the same steps in several passes, and
	 * the argument is the number of this pass, from 0.
	 */
	OBSERVER_BEGIN,
	OBSERVER_RECEIVE,
	OBSERVER_FILTER,
	OBSERVER_FOLLOW, /* record the writer's allocations if the argument is 1; stop if 0 */
	OBSERVER_TICK, /* advance the kernel's jiffies by one */
	OBSERVER_END, /* wait until the namespace is gone, and report the memory that it leaked */
};

/* The header of a write to the observer's file. The command's data follows the header. */
struct observer_command {
	uint32_t operation; /* enum observer_operation */
	uint32_t arguments[OBSERVER_ARGUMENTS];
};

/* Saved reproducer files contain the values of the next five enums, so never renumber them. */

/*
 * Indexes into the arguments of OBSERVER_RECEIVE, which makes a port receive frames. The command's
 * data is one or more frames of equal length.
 */
enum receive_argument {
	RECEIVE_DEVICE, /* the ifindex of the receiving port */
	RECEIVE_FRAMES,
	RECEIVE_FLAGS,
	RECEIVE_HEADROOM, /* the bytes of headroom before the frame */
	RECEIVE_LINEAR, /* the bytes in the skb's linear part, with the rest in a page; 0 for all */
	RECEIVE_MARK,
	RECEIVE_HASH, /* the flow hash, as a NIC would supply it; 0 for none */
	RECEIVE_CHECKSUM,
	RECEIVE_INNER, /* for offloads: the offset of a tunnel's inner IP header, or 0 */
	RECEIVE_TRANSPORT, /* for offloads: the offset of the TCP or UDP header */
	RECEIVE_GSO_SIZE, /* the GSO segment size; 0 for a packet without GSO */
};

enum receive_flag {
	RECEIVE_CLONED = 1 << 0,
	RECEIVE_GRO = 1 << 1,
	RECEIVE_GRO_LIST = 1 << 2, /* receive as with the ethtool feature rx-gro-list on */
	RECEIVE_TCP = 1 << 3, /* for offloads: the packet is TCP rather than UDP */
	RECEIVE_IPV4 = 1 << 4, /* for offloads: the innermost IP header is IPv4, not IPv6 */
	/* Clone the skb, and free the clone when the kernel next allocates memory. */
	RECEIVE_BRIEFLY_CLONED = 1 << 5,
};

enum receive_checksum {
	RECEIVE_SUM_NONE,
	RECEIVE_SUM_UNNECESSARY,
	RECEIVE_SUM_COMPLETE,
	RECEIVE_SUM_PARTIAL,
};

/*
 * Indexes into the arguments of OBSERVER_FILTER, which registers a function on every IPv4 and IPv6
 * netfilter hook.
 */
enum filter_argument {
	FILTER_HOOK, /* the NF_INET_ hook that applies FILTER_ACTION; other hooks only report */
	FILTER_ACTION,
	FILTER_MARK,
};

enum filter_action {
	FILTER_ACCEPT,
	FILTER_DROP,
	FILTER_SET_MARK,
	FILTER_DROP_ROUTE, /* remove an SRv6 route (the dst) from the packet, as NAT can */
	FILTER_REPLACE_ROUTE, /* replace the packet's SRv6 route with a reject route */
	FILTER_DROP_IN_VRF, /* drop the packet if its input device is a VRF */
};

enum event_type {
	/* These events come from the module. */
	EVENT_OPENED, /* always the first event; values[0] is 1 if leaks can be detected */
	EVENT_FRAME, /* a port sent the frame that is in the data; values: enum frame_value */
	EVENT_DROP, /* a packet was dropped; the data names the code location */
	EVENT_HOOK, /* a packet passed a netfilter hook; values: enum hook_value */
	EVENT_CLONE_CHANGED, /* the kernel modified packet data that is shared with a clone */
	EVENT_WRONG_SUM, /* skb->csum of a CHECKSUM_COMPLETE packet is wrong, by values[0] */
	EVENT_LEAK, /* values[0] objects leaked; the data names the code that allocated them */
	EVENT_NO_MEMORY, /* a kmalloc() failed */
	EVENT_OVERFLOW, /* the event queue was full, so later events were lost */
	/* These events come from the agent, the process that runs the test's steps. */
	EVENT_STEP, /* marks the start of the next step's events */
	EVENT_ERROR, /* the step's system call failed; values[0] is the errno */
	EVENT_NETLINK, /* a netlink message arrived; the data is the message */
	EVENT_DELIVERY, /* a socket received the event's data; values: enum delivery_value */
	EVENT_COUNTERS, /* the data has a line "NAME VALUE" for each non-zero network counter */
	NEVENT_TYPES,
};

/*
 * Indexes into the values of EVENT_FRAME: the skb metadata that a NIC's driver gets with the frame.
 * Offsets count from the start of the frame, and are 0 if unused.
 */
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
	EVENT_VALUES, /* the size of the values array; no event type needs more than EVENT_FRAME */
};

enum hook_value {
	HOOK_FAMILY, /* 4 or 6 */
	HOOK_NUMBER,
	HOOK_IN, /* the ifindex of the input device, or 0 */
	HOOK_OUT,
	HOOK_VRF_PORT, /* the ifindex of the port by which the packet entered a VRF, or 0 */
	HOOK_LENGTH,
	HOOK_PROTOCOL,
	HOOK_MARK,
	HOOK_TRACKED, /* 1 if the packet still has conntrack state from an earlier hook */
	HOOK_TRANSPORT, /* the offset of the transport header from the network header */
	/* The bytes from the MAC header to the network header; 0 if no MAC header is set. */
	HOOK_MAC,
};

/*
 * Indexes into the values of EVENT_DELIVERY. The event's data has the control messages, then the
 * peer's address, and then the payload.
 */
enum delivery_value {
	DELIVERY_SOCKET,
	DELIVERY_IS_ERROR, /* 1 if the message came from the socket's error queue */
	DELIVERY_CONTROL_BYTES,
	DELIVERY_NAME_BYTES,
};

/*
 * The header of an event. `len` bytes of data follow it, padded to a multiple of 8 so that the next
 * event is aligned.
 */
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
