/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A run is one execution of a control line. This file has its parameters and result, and the loop
 * in which probes take their samples. Only one run happens at a time on the machine. A function
 * that fails a run records the reason with run_fail(), and returns a negative errno.
 */
#ifndef KMOD_RUN_H
#define KMOD_RUN_H

#include <srv6bench/stats.h>

#include "params.h"
#include "pieces.h"

/* A buffer that holds the contents of the `addresses`, `frame` or `records` file. */
struct blob {
	u8 *data;
	size_t len, capacity;
};

struct result {
	bool succeeded;
	char error[384]; /* the error message, if the run failed */
	char details[768]; /* the line of key=value words that ends the `result` file */
	u32 *samples; /* NULL if the probe takes no samples, or if the run has failed */
	u32 step; /* the resolution of the samples: the smallest difference that they can show */
	struct stats stats;
	struct blob records; /* the contents of the `records` file; see <srv6bench/abi.h> */
	u8 output[SRV6BENCH_MAX_OUTPUT]; /* the frame that reached the sink */
	size_t output_len;
};

enum run_pass {
	PASS_SAMPLES, /* the samples, their warm-up, and the probe's own untimed operations */
	PASS_DEFERRED,
	PASS_LEAKS,
};

struct run {
	struct net *net;
	const struct probe *probe;
	/* If the probe has its own struct of parameters, this is its start. */
	struct params *params;
	const struct blob *addresses, *frame;
	const struct pieces *frames;
	struct result *result;
	bool disturbed; /* a device that the run relies on has changed; isolation.c sets it */
	/* After how many operations the addresses or flows repeat; 0 means params->flows. */
	u32 different;
	enum run_pass pass;
	/*
	 * Points to a flag that is set once scout.c has metered this namespace's first operations.
	 */
	bool *is_scouted;
	u32 waits; /* how often operations have given up the CPU while waiting for their outcome */
	u32 delays; /* how many waits for an outcome lasted LONG_WAIT_US (outcome.c) or more */

	/*
	 * These members are for other_cpus=, where several CPUs repeat the operation; see crowd.h.
	 */
	/*
	 * With other_cpus=, each other CPU has its own struct run, in which this points to the run
	 * that takes the samples. In that run itself it is NULL.
	 */
	struct run *leader;
	u32 member; /* 0 for the run that takes the samples; the other CPUs count from 1 */
	bool is_crowded; /* other CPUs are running the same operations */
	/*
	 * With other_cpus=: the packets that this CPU has expected at the sinks, minus those that
	 * it has seen arrive there.
	 */
	long owed;

	/*
	 * An optional function that is called before each operation, with the operation's index. It
	 * may sleep.
	 */
	int (*prepare)(void *arg, int index);
	void *prepare_arg;
};

/* Records the run's error message, and returns `err`. */
__printf(3, 4) int run_fail(struct run *run, int err, const char *format, ...);
/* Appends to the result's line of details. */
__printf(2, 3) void run_detail(struct run *run, const char *format, ...);

/* Allocates `size` bytes for the run's records in advance, since an operation cannot allocate. */
int run_reserve_records(struct run *run, size_t size);
/*
 * Appends `len` bytes to the records, and returns a pointer to them. The caller must have reserved
 * enough space.
 */
void *run_add_record(struct run *run, size_t len);

static inline int run_no_memory(struct run *run)
{
	return run_fail(run, -ENOMEM, "out of memory");
}

/*
 * Fails the run if it must stop, because a device that it relies on has changed or the task has a
 * signal pending.
 */
int run_check_stop(struct run *run);

/*
 * Does one operation and stores its time in *sample. It is called under RCU with bottom halves
 * disabled. `index` counts from 0 at the first timed operation, and is negative during the warm-up.
 */
typedef int run_operation(struct run *run, void *arg, int index, u32 *sample);

/*
 * Operations run in a context like a driver's NAPI poll: under RCU, with bottom halves disabled. An
 * operation that must sleep, or let softirqs run, leaves that context and then enters it again.
 */
void run_leave_poll(void);
void run_enter_poll(void);

/* Returns true if the operation with this index gives one of the run's samples. */
static inline bool run_is_timed(const struct run *run, int index)
{
	return index >= 0 && run->pass == PASS_SAMPLES;
}

/*
 * Warms up, and then fills run->result->samples by repeating the operation. Afterwards it counts
 * deferred work and tests for leaks, if the parameters ask for that. The probe must have set
 * params->warmup.
 */
int run_sample(struct run *run, run_operation *operate, void *arg);
/*
 * Does one operation, in the same context as run_sample() would. Probes use it for untimed passes.
 */
int run_once(struct run *run, run_operation *operate, void *arg, int index, u32 *sample);
/* Returns the default of warmup= for a probe that cycles through `count` addresses or flows. */
u32 run_default_warmup(u32 count);

/*
 * Returns which of `count` addresses or flows the operation with this index uses. Index 0 uses
 * `first`, and the position wraps around in both directions.
 */
static inline u32 run_position(u32 first, int index, u32 count)
{
	const int at = ((int)first + index) % (int)count;

	return at < 0 ? at + (int)count : at;
}

/* Like cpu_online(), but safe for any number, even one beyond nr_cpu_ids. */
bool is_online_cpu(u32 cpu);
/* Returns true if the CPU is online and is not the one that the run is pinned to. */
bool run_is_other_cpu(const struct run *run, u32 cpu);

#endif
