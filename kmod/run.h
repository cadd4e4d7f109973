/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One run: what a control line asked for, what came of it, and the loop in which probes take their
 * samples. There is one run at a time on the machine. A function that fails a run records the
 * reason with run_fail(), and returns a negative errno.
 */
#ifndef KMOD_RUN_H
#define KMOD_RUN_H

#include <srv6bench/stats.h>

#include "params.h"
#include "pieces.h"

/* The bytes of the `addresses`, `frame` or `records` file. */
struct blob {
	u8 *data;
	size_t len, capacity;
};

struct result {
	bool succeeded;
	char error[384]; /* why not */
	char details[768]; /* key=value words */
	u32 *samples; /* NULL unless something was timed */
	u32 step; /* the smallest difference between two samples that the clock resolves */
	struct stats stats;
	struct blob records; /* see abi.h */
	u8 output[SRV6BENCH_MAX_OUTPUT]; /* the frame that reached the sink */
	size_t output_len;
};

enum run_pass {
	PASS_SAMPLES, /* with the warm-up, and the probe's own untimed operations */
	PASS_DEFERRED,
	PASS_LEAKS,
};

struct run {
	struct net *net;
	const struct probe *probe;
	struct params *params; /* the start of the probe's own struct, if it has one */
	const struct blob *addresses, *frame;
	const struct pieces *frames;
	struct result *result;
	bool disturbed; /* a device that the run relies on has changed; isolation.c sets it */
	u32 different; /* operations before the first comes again, if that is not params->flows */
	enum run_pass pass;
	bool *is_scouted; /* the namespace's; see scout.h */
	u32 waits; /* how often an operation has given up the CPU while it awaited its outcome */
	u32 delays; /* the operations that have awaited it for long */

	/* See crowd.h. */
	struct run *leader; /* of a run on one of the other CPUs; otherwise NULL */
	u32 member; /* 0 for the leader, and from 1 for the others */
	bool is_crowded; /* other CPUs are running the same operations */
	long owed; /* in a crowd: the frames that this CPU has sent, less those that it saw leave */

	/* If set, it is called before each operation, with that operation's index. It may sleep. */
	int (*prepare)(void *arg, int index);
	void *prepare_arg;
};

/* Records the reason, and returns err. */
__printf(3, 4) int run_fail(struct run *run, int err, const char *format, ...);
/* Appends to the result's line of details. */
__printf(2, 3) void run_detail(struct run *run, const char *format, ...);

/* Makes room for so many bytes of records, since an operation cannot allocate. */
int run_reserve_records(struct run *run, size_t size);
/* Takes `len` bytes of that room. */
void *run_add_record(struct run *run, size_t len);

static inline int run_no_memory(struct run *run)
{
	return run_fail(run, -ENOMEM, "out of memory");
}

/* Fails if the run must stop, because it was disturbed or the task has a signal. */
int run_check_stop(struct run *run);

/*
 * Does one operation and stores its sample. It runs under RCU with bottom halves off; `index`
 * counts from 0 at the first timed operation, and is negative during the warm-up.
 */
typedef int run_operation(struct run *run, void *arg, int index, u32 *sample);

/* An operation that must sleep, or let softirqs run, does that between these two. */
void run_leave_poll(void);
void run_enter_poll(void);

/* Whether the operation gives one of the run's samples. */
static inline bool run_is_timed(const struct run *run, int index)
{
	return index >= 0 && run->pass == PASS_SAMPLES;
}

/*
 * Warms up and fills run->result->samples. It then counts deferred work and tests for leaks, if
 * those were asked for. The probe must have chosen params->warmup.
 */
int run_sample(struct run *run, run_operation *operate, void *arg);
/* Does one operation as run_sample() would, for a probe's untimed passes. */
int run_once(struct run *run, run_operation *operate, void *arg, int index, u32 *sample);
/* The default of warmup=, for a probe that goes round `count` addresses or flows. */
u32 run_default_warmup(u32 count);

/* Which of `count` addresses or flows an operation takes. Index 0 takes `first`, and they wrap. */
static inline u32 run_position(u32 first, int index, u32 count)
{
	const int at = ((int)first + index) % (int)count;

	return at < 0 ? at + (int)count : at;
}

/* Unlike cpu_online(), it takes any number. */
bool is_online_cpu(u32 cpu);
/* Whether the CPU is online, and not the one that the run is pinned to. */
bool run_is_other_cpu(const struct run *run, u32 cpu);

#endif
