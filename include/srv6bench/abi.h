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
#define SRV6BENCH_MODULE_VERSION "3"
#define SRV6BENCH_SINK_KIND "srv6sink"

#define SRV6BENCH_MAX_SAMPLES 10000000
#define SRV6BENCH_MAX_ADDRESSES 4000000
#define SRV6BENCH_MAX_BATCH 256
#define SRV6BENCH_MAX_EVICT_MIB 512
#define SRV6BENCH_MAX_FRAME 1518
#define SRV6BENCH_MAX_FLOWS 65000
/* The longest frame that comes out: that frame, under an outer header and the longest SRH. */
#define SRV6BENCH_MAX_OUTPUT 4096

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

#endif
