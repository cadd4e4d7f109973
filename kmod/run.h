/* SPDX-License-Identifier: GPL-2.0-only */
/* One run: what was asked, what came of it, and the loop that every probe samples in. */
#ifndef KMOD_RUN_H
#define KMOD_RUN_H

#include <linux/in6.h>
#include <linux/netdevice.h>

#include <srv6bench/stats.h>

enum probe {
	PROBE_FIB4,
	PROBE_FIB6,
	PROBE_PACKET,
	PROBE_GUARD,
	PROBE_LOAD,
};

/* The first three are a look-up's entry points, and the others a packet's ways. */
enum probe_path {
	PATH_TABLE,
	PATH_OUTPUT,
	PATH_INPUT,
	PATH_FORWARD,
	PATH_LOCAL,
};

struct address {
	int family; /* AF_UNSPEC: not given */
	union {
		__be32 v4;
		struct in6_addr v6;
	};
};

#define RUN_UNSET U32_MAX

/* A control line. */
struct params {
	enum probe probe;
	u32 samples, warmup, cpu;
	struct address dst, src, step;
	enum probe_path path;
	u32 count, first, batch;
	u32 evict; /* MiB */
	char dev[IFNAMSIZ];
	u32 size, headroom, vlan, flows;
	u32 rate, ms, forward_cpu;
	bool counters, real_devices, cloned;
	bool cold; /* dst_cache=cold */
	bool remote; /* free_cpu=other */
	u32 alloc_cpu; /* that allocates then */
};

struct blob {
	u8 *data;
	size_t len, capacity;
};

struct result {
	bool done;
	char error[256]; /* otherwise, why not */
	char details[256]; /* key=value words */
	u32 *samples; /* NULL unless something was timed */
	struct stats stats;
	u8 output[SRV6BENCH_MAX_OUTPUT];
	size_t output_len;
};

struct run {
	struct net *net;
	struct params params;
	const struct blob *addresses, *frame;
	struct result *result;
	bool disturbed; /* a device that the run relies on has changed */
};

/*
 * Does one operation and stores its sample. It runs under RCU with bottom halves off; `index`
 * counts from 0 at the first timed operation, and is negative during the warm-up.
 */
typedef int run_operation(struct run *run, void *arg, int index, u32 *sample);

/* Which of `count` addresses or flows an operation takes, going round from first=. */
static inline u32 run_position(const struct run *run, int index, u32 count)
{
	const int at = ((int)run->params.first + index) % (int)count;

	return at < 0 ? at + (int)count : at;
}

/* Records the reason, and returns err. */
__printf(3, 4) int run_fail(struct run *run, int err, const char *format, ...);
__printf(2, 3) void run_detail(struct run *run, const char *format, ...);

/* Does one operation as run_sample() would, for a probe's untimed passes. */
int run_once(struct run *run, run_operation *operate, void *arg, int index, u32 *sample);
/* Warms up, then fills run->result->samples. */
int run_sample(struct run *run, run_operation *operate, void *arg);
/* Runs the probe that run->params names. */
int run_execute(struct run *run);

/* Fills run->params. It cuts the line up. */
int control_parse(struct run *run, char *line);
const char *control_probe_name(enum probe probe);

int lookup_probe(struct run *run);
int packet_probe(struct run *run);
int guard_probe(struct run *run);
int load_probe(struct run *run);

#endif
