/* SPDX-License-Identifier: GPL-2.0-only */
/* What the module and its front end agree on. srv6bench(4) describes the files. */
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
/* The longest frame that comes out: that frame, under an outer header and the longest SRH. */
#define SRV6BENCH_MAX_OUTPUT 4096

/* A train is the packets of one flow that are sent together: as one GSO packet, or in a burst. */
#define SRV6BENCH_MAX_TRAIN 64
/* Of a GSO packet, so that it can still say its length under the longest SRH. */
#define SRV6BENCH_MAX_GSO_BYTES 60000

/* Of flows that come from a list, of frames or of addresses. */
#define SRV6BENCH_MAX_LISTED 1000000
#define SRV6BENCH_MAX_LIST_MIB 256
#define SRV6BENCH_MAX_LISTED_FRAME 9018
#define SRV6BENCH_MAX_LISTED_OUTPUT 16384

/* Of the CPUs that run one scenario at once, and of the connections that each of them opens. */
#define SRV6BENCH_MAX_CPUS 64
#define SRV6BENCH_MAX_SOCKETS 1024

/* What must become of a packet. */
enum packet_outcome {
	OUTCOME_FORWARD, /* it leaves by a sink, whole or in fragments */
	OUTCOME_SOCKET, /* a listening socket receives its payload */
	OUTCOME_REPLY, /* an answer to it leaves by a sink */
	OUTCOME_DROP, /* nothing leaves */
	NOUTCOMES,
};

#define OUTCOME_WORDS "forward", "socket", "reply", "drop"

/* The `frames` file has one of these for each frame, in host order, and then the frames' bytes. */
struct srv6bench_listed {
	char dev[16]; /* that receives it, or that its socket is bound to; may be empty */
	uint32_t offset; /* in the file */
	uint32_t len; /* in the low 16 bits; the other bits have the following */
};

#define SRV6BENCH_LISTED_LEN 0xffffU
#define SRV6BENCH_LISTED_OUTCOME_SHIFT 16 /* two bits, for an enum packet_outcome */
#define SRV6BENCH_LISTED_WRITTEN (1U << 18) /* its payload is written to a socket */
#define SRV6BENCH_LISTED_COPIES_SHIFT 24 /* eight bits: how many more copies of it must leave */

/* Bytes before the network header in one of ixgbe's receive buffers: 192, and the MAC header. */
#define SRV6BENCH_IXGBE_HEADROOM 206
#define SRV6BENCH_MAX_HEADROOM 2048

/* A raw sample is 32 bits in host order: the clock's count, and a mark on a look-up that missed. */
#define SRV6BENCH_SAMPLE_MISS 0x80000000U
#define SRV6BENCH_SAMPLE_MAX (SRV6BENCH_SAMPLE_MISS - 1)

static inline uint32_t sample_value(uint32_t sample)
{
	return sample & SRV6BENCH_SAMPLE_MAX;
}

/* The `records` file has what a run observed, for the front end to judge. */
#define SRV6BENCH_MAX_MATCHES 65536
#define SRV6BENCH_MAX_SYMBOLS 4096
#define SRV6BENCH_MAX_INSPECTED 65536

enum srv6bench_match_outcome {
	SRV6BENCH_MISSED,
	SRV6BENCH_MATCHED,
	SRV6BENCH_STRAYED, /* the entry point's route has another gateway than the prefix that matched */
};

/* The record of a look-up. Only as many bytes of the prefix are there as its family has. */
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
 * The record of a frame that reached a sink, in host order. The frame follows it, unaligned.
 *
 * With ends=on, each operation ends in a record whose ifindex is 0 and which is followed by a text.
 * The text is empty if the outcome was wrong. Otherwise it is the outcome's word, and for a drop
 * also the kernel's function and reason, as far as they are known.
 */
struct srv6bench_arrival {
	uint32_t ifindex; /* of that sink */
	uint32_t len; /* 0 if the packet reached none */
};

/*
 * The `meter` file counts the work that a task defers, between a write of the first of these bytes and
 * a write of the second, which waits for that work. Only the task that has opened the file may write,
 * and it must stay on one CPU. No run can start while the file is open.
 */
#define SRV6BENCH_METER_START '1'
#define SRV6BENCH_METER_STOP '0'
/* The same, but it fails with EAGAIN if other work has come between, and the count is then void. */
#define SRV6BENCH_METER_STOP_STRICTLY 's'
/* What EOVERFLOW from a stop means. */
#define SRV6BENCH_TOO_MUCH_WORK \
	"cannot count the deferred work: the operations queue too many work items or timers, or work that never ends"

/* What mmap() of that file gives, in the unit of the agent's clock. Both only grow. */
struct srv6bench_meter {
	uint64_t total;
	uint64_t on_own_cpu; /* the part that has kept the task from running */
};

/* What the module tells a debugger about deferred work; see kmod/tracing.h. */
enum srv6bench_deferred_event {
	SRV6BENCH_DEFERRED_BEGIN, /* of an operation; the windows of an earlier try are void */
	SRV6BENCH_DEFERRED_WINDOW,
	SRV6BENCH_DEFERRED_END,
};

#endif
