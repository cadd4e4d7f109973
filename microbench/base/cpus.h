/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Chooses the host's CPUs that a measurement runs on, from the topology in sysfs. No other code
 * makes that choice.
 *
 * Every measurement has one CPU that is timed. Some also have a second CPU, which sends the traffic
 * or allocates the buffers, and a scenario with cpus= may have more. Two threads of one core share
 * its caches and execution units, so the second CPU is on another core if possible.
 */
#ifndef MICROBENCH_BASE_CPUS_H
#define MICROBENCH_BASE_CPUS_H

#include <sched.h>

#include <srv6/error.h>
#include <srv6bench/abi.h>

#define NO_CPU (-1)
/* The `sysfs` argument for the real topology. Tests pass the root of a fake tree instead. */
#define SYSFS "/sys"

struct cpu_pair {
	int timed;
	int second; /* NO_CPU if there is none */
	/* Any further CPUs and their number, if more than two CPUs were asked for. */
	uint16_t nmore, more[SRV6BENCH_MAX_CPUS - 2];
};

static inline unsigned int cpus_count(const struct cpu_pair *pair)
{
	return 1 + (pair->second != NO_CPU) + pair->nmore;
}

/* Returns one of the CPUs that are not timed. Index 0 is the second CPU. */
static inline int cpus_other(const struct cpu_pair *pair, unsigned int index)
{
	return index ? pair->more[index - 1] : pair->second;
}

enum cpu_kind {
	CPU_UNIFORM, /* the machine has only one kind of core */
	CPU_PERFORMANCE,
	CPU_EFFICIENCY,
};

/*
 * Chooses the timed CPU and a second CPU among those that are online and in `allowed`. `wanted` is
 * the CPU that the user wants to time on, or NO_CPU to choose the best.
 */
int cpus_choose(const char *sysfs, const cpu_set_t *allowed, int wanted, struct cpu_pair *pair,
		struct srv6_error *err);
/*
 * Adds CPUs to the pair until it has `count` in all, or no allowed CPU is left. It takes CPUs on
 * unused cores first.
 */
void cpus_choose_more(const char *sysfs, const cpu_set_t *allowed, unsigned int count,
		      struct cpu_pair *pair);
/* Calls cpus_choose() with this machine's sysfs and this process's CPU affinity. */
int cpus_choose_here(int wanted, struct cpu_pair *pair, struct srv6_error *err);

bool cpus_share_core(const char *sysfs, int a, int b);
enum cpu_kind cpu_kind_of(const char *sysfs, int cpu);
const char *cpu_kind_name(enum cpu_kind kind);

/* Pins a thread to a CPU. Thread 0 is the caller. On failure, returns -1 and sets errno. */
int cpu_pin(pid_t thread, int cpu);

#endif
