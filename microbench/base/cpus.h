/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one place that chooses the real CPUs to measure on, from the topology in sysfs.
 *
 * A measurement has a timed CPU. Some also have a second one, which sends the traffic or allocates
 * the buffers. Two threads of one core share its caches and execution units, so the second CPU is
 * on another core wherever there is one.
 */
#ifndef MICROBENCH_BASE_CPUS_H
#define MICROBENCH_BASE_CPUS_H

#include <sched.h>

#include <srv6/error.h>

#define NO_CPU (-1)
/* The root of the real topology. Tests give a made-up tree. */
#define SYSFS "/sys"

struct cpu_pair {
	int timed;
	int second; /* NO_CPU if there is none */
};

enum cpu_kind {
	CPU_UNIFORM, /* the machine has only one kind of core */
	CPU_PERFORMANCE,
	CPU_EFFICIENCY,
};

/* Chooses among the CPUs that are online and allowed. `wanted` is the timed one, or NO_CPU. */
int cpus_choose(const char *sysfs, const cpu_set_t *allowed, int wanted, struct cpu_pair *pair,
		struct srv6_error *err);
/* The same on this machine, among the CPUs that this process may run on. */
int cpus_choose_here(int wanted, struct cpu_pair *pair, struct srv6_error *err);

bool cpus_share_core(const char *sysfs, int a, int b);
enum cpu_kind cpu_kind_of(const char *sysfs, int cpu);
const char *cpu_kind_name(enum cpu_kind kind);

/* Lets a thread, or for 0 the caller, run only on that CPU. Returns -1 and sets errno. */
int cpu_pin(pid_t thread, int cpu);

#endif
