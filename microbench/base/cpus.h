/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one place that chooses the real CPUs to measure on, from the topology in sysfs.
 *
 * A measurement has a timed CPU. Some also have a second one, which sends the traffic or allocates
 * the buffers, and with cpus= there may be more. Two threads of one core share its caches and execution units, so the second CPU is
 * on another core wherever there is one.
 */
#ifndef MICROBENCH_BASE_CPUS_H
#define MICROBENCH_BASE_CPUS_H

#include <sched.h>

#include <srv6/error.h>
#include <srv6bench/abi.h>

#define NO_CPU (-1)
/* The root of the real topology. Tests give a made-up tree. */
#define SYSFS "/sys"

struct cpu_pair {
	int timed;
	int second; /* NO_CPU if there is none */
	uint16_t nmore, more[SRV6BENCH_MAX_CPUS - 2]; /* only where more than two are asked for */
};

static inline unsigned int cpus_count(const struct cpu_pair *pair)
{
	return 1 + (pair->second != NO_CPU) + pair->nmore;
}

/* Those that are not the timed one, from 0. */
static inline int cpus_other(const struct cpu_pair *pair, unsigned int index)
{
	return index ? pair->more[index - 1] : pair->second;
}

enum cpu_kind {
	CPU_UNIFORM, /* the machine has only one kind of core */
	CPU_PERFORMANCE,
	CPU_EFFICIENCY,
};

/* Chooses among the CPUs that are online and allowed. `wanted` is the timed one, or NO_CPU. */
int cpus_choose(const char *sysfs, const cpu_set_t *allowed, int wanted, struct cpu_pair *pair,
		struct srv6_error *err);
/* Adds CPUs until there are so many, or no more. Each has a core of its own as long as that can be. */
void cpus_choose_more(const char *sysfs, const cpu_set_t *allowed, unsigned int count,
		      struct cpu_pair *pair);
/* cpus_choose() on this machine, among the CPUs that this process may run on. */
int cpus_choose_here(int wanted, struct cpu_pair *pair, struct srv6_error *err);

bool cpus_share_core(const char *sysfs, int a, int b);
enum cpu_kind cpu_kind_of(const char *sysfs, int cpu);
const char *cpu_kind_name(enum cpu_kind kind);

/* Lets a thread, or for 0 the caller, run only on that CPU. Returns -1 and sets errno. */
int cpu_pin(pid_t thread, int cpu);

#endif
