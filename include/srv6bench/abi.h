/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The limits and binary formats that the kernel module shares with its front end, the srv6bench
 * program. srv6bench(4) describes the module's files in /proc/net/srv6bench.
 */
#ifndef SRV6BENCH_ABI_H
#define SRV6BENCH_ABI_H

#ifdef __KERNEL__
#include <linux/types.h>
#else
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

#define SRV6BENCH_NAME "srv6bench"
#define SRV6BENCH_MODULE_VERSION "7"
#define SRV6BENCH_SINK_KIND "srv6sink"

#define SRV6BENCH_MAX_SAMPLES 10000000
#define SRV6BENCH_MAX_ADDRESSES 4000000
#define SRV6BENCH_MAX_BATCH 256
#define SRV6BENCH_MAX_EVICT_MIB 512
#define SRV6BENCH_MAX_FRAME 1518
#define SRV6BENCH_MAX_FLOWS 65000
/*
 * The longest frame that can come out of the kernel: a frame of SRV6BENCH_MAX_FRAME bytes, plus an
 * outer IPv6 header and the longest SRH.
 */
#define SRV6BENCH_MAX_OUTPUT 4096

/*
 * The most packets in a train. A train is a group of packets of one flow that are sent together,
 * either as one GSO packet or as a burst.
 */
#define SRV6BENCH_MAX_TRAIN 64
/*
 * The most bytes in a GSO packet. The limit leaves room for the longest SRH, so that the
 * encapsulated packet's length still fits the outer header's 16-bit length field.
 */
#define SRV6BENCH_MAX_GSO_BYTES 60000

/*
 * Limits for a run whose flows come from a list of frames or of addresses: the number of flows, the
 * size of the `frames` file, and the length of a frame going in and coming out.
 */
#define SRV6BENCH_MAX_LISTED 1000000
#define SRV6BENCH_MAX_LIST_MIB 256
#define SRV6BENCH_MAX_LISTED_FRAME 9018
#define SRV6BENCH_MAX_LISTED_OUTPUT 16384

/*
 * The most CPUs that can run one scenario at once, and the most connections that each CPU can open.
 */
#define SRV6BENCH_MAX_CPUS 64
#define SRV6BENCH_MAX_SOCKETS 1024

/* What the kernel is expected to do with a test packet. A sink is the module's output device. */
enum packet_outcome {
	OUTCOME_FORWARD, /* the packet leaves by a sink, whole or in fragments */
	OUTCOME_SOCKET, /* a listening socket receives the packet's payload */
	OUTCOME_REPLY, /* the kernel's answer to the packet leaves by a sink */
	OUTCOME_DROP, /* the packet is dropped, and nothing leaves by a sink */
	NOUTCOMES,
};

#define OUTCOME_WORDS "forward", "socket", "reply", "drop"

/*
 * The `frames` file starts with one of these entries for each frame, in host byte order. The bytes
 * of the frames follow the last entry.
 */
struct srv6bench_listed {
	/*
	 * The device that receives the frame or, with SRV6BENCH_LISTED_WRITTEN, the device that the
	 * sending socket is bound to. The name may be empty.
	 */
	char dev[16];
	uint32_t offset; /* where the frame's bytes start in the file */
	uint32_t len; /* the frame's length in the low 16 bits; see below for the other bits */
};

#define SRV6BENCH_LISTED_LEN 0xffffU
#define SRV6BENCH_LISTED_OUTCOME_SHIFT 16 /* two bits, for an enum packet_outcome */
#define SRV6BENCH_LISTED_WRITTEN (1U << 18) /* write the frame's payload to a socket */
#define SRV6BENCH_LISTED_COPIES_SHIFT 24 /* eight bits: how many extra copies must leave */

/*
 * The number of bytes before the network header in a receive buffer of the ixgbe driver: 192 bytes
 * of headroom, plus the MAC header.
 */
#define SRV6BENCH_IXGBE_HEADROOM 206
#define SRV6BENCH_MAX_HEADROOM 2048

/*
 * A raw sample is 32 bits in host byte order. The low 31 bits are the elapsed time in the clock's
 * unit, and the top bit marks a FIB look-up that found no route.
 */
#define SRV6BENCH_SAMPLE_MISS 0x80000000U
#define SRV6BENCH_SAMPLE_MAX (SRV6BENCH_SAMPLE_MISS - 1)

static inline uint32_t sample_value(uint32_t sample)
{
	return sample & SRV6BENCH_SAMPLE_MAX;
}

/*
 * The `records` file holds what a run has observed, so that the front end can verify it. These are
 * the most look-up results, symbol names and inspected flows that one run can record there.
 */
#define SRV6BENCH_MAX_MATCHES 65536
#define SRV6BENCH_MAX_SYMBOLS 4096
#define SRV6BENCH_MAX_INSPECTED 65536

enum srv6bench_match_outcome {
	SRV6BENCH_MISSED,
	SRV6BENCH_MATCHED,
	/*
	 * The timed look-up found a route, but that route does not agree with the routing table.
	 * For IPv4, this usually means that the route's gateway differs from the gateway of the
	 * matching prefix.
	 */
	SRV6BENCH_STRAYED,
};

/*
 * The record of one look-up: the prefix that matched. The file holds only 4 bytes of `prefix` for
 * IPv4, and all 16 for IPv6.
 */
struct srv6bench_match {
	uint8_t outcome; /* enum srv6bench_match_outcome */
	uint8_t len;
	uint8_t prefix[16];
};

static inline uint32_t srv6bench_match_size(uint32_t address_size)
{
	return 2 + address_size;
}

/*
 * The record of a frame that reached a sink, in host byte order. The frame's bytes follow the
 * record, with no padding for alignment.
 *
 * If the control line has ends=on, an extra record marks the end of each operation. That record has
 * an ifindex of 0, and is followed by a text instead of a frame. If the packet had the expected
 * outcome, the text is the outcome's name from OUTCOME_WORDS; otherwise the text is empty. For a
 * drop, the text also has the kernel's drop reason and the function that dropped the packet, if
 * they are known.
 */
struct srv6bench_arrival {
	uint32_t ifindex; /* the sink that the frame reached */
	uint32_t len; /* the number of bytes that follow; 0 if the packet reached no sink */
};

/*
 * Commands for the `meter` file, which times the work that a task leaves for the kernel to do
 * later, such as RCU callbacks. The task writes SRV6BENCH_METER_START, does its operations, and
 * writes SRV6BENCH_METER_STOP, which waits until the deferred work has run. Only the task that
 * opened the file may write to it, and that task must stay on one CPU. No run can start while the
 * file is open.
 */
#define SRV6BENCH_METER_START '1'
#define SRV6BENCH_METER_STOP '0'
/*
 * Like SRV6BENCH_METER_STOP, but the write fails with EAGAIN if unrelated work may have been
 * counted too. The count must then be discarded.
 */
#define SRV6BENCH_METER_STOP_STRICTLY 's'
/* The error message for a stop command that fails with EOVERFLOW. */
#define SRV6BENCH_TOO_MUCH_WORK \
	"cannot count the deferred work: the operations queue too many work items or timers, or work that never ends"

/*
 * The totals that mmap() of the `meter` file gives, in the unit of the agent's clock. Both only
 * increase.
 */
struct srv6bench_meter {
	uint64_t total;
	/* The part of the total that ran on the task's CPU, delaying the task. */
	uint64_t on_own_cpu;
};

/* The events by which the module tells a debugger about deferred work; see kmod/tracing.h. */
enum srv6bench_deferred_event {
	SRV6BENCH_DEFERRED_BEGIN, /* a count starts; discard the windows of any earlier attempt */
	SRV6BENCH_DEFERRED_WINDOW,
	SRV6BENCH_DEFERRED_END,
};

#endif
