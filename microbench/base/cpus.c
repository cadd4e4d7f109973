// SPDX-License-Identifier: GPL-2.0-only
/*
 * Chooses the CPUs to measure on. Each usable CPU gets a rank, and the highest rank wins. In a tie
 * the CPU with the highest number wins, since interrupts and housekeeping tend to run on the first
 * CPUs. Containers and guests may hide parts of sysfs, so a missing file never rules a CPU out.
 */
#include <errno.h>
#include <glob.h>

#include <srv6/file.h>

#include "base/cpus.h"

#define CPU_DIR "devices/system/cpu"
/*
 * A core with less than this percentage of the highest speed is an efficiency core. Cores of the
 * same kind differ by only a few percent.
 */
#define EFFICIENCY_PERCENT 85

/* Reasons to prefer a CPU. Each reason outweighs the sum of all the reasons listed before it. */
enum merit {
	AWAY_FROM_CPU0 = 1 << 0,
	IS_FAST = 1 << 1,
	SAME_PACKAGE = 1 << 2,
	OWN_CORE = 1 << 3,
};

/* The range of speeds over all CPUs, which distinguishes performance from efficiency cores. */
struct speeds {
	/*
	 * The per-CPU sysfs file that gives the speed, or NULL if no file shows two kinds of core.
	 */
	const char *file;
	long lowest, highest;
};

static long read_number(const char *path)
{
	char line[32];

	if (!srv6_read_line(path, line, sizeof(line)))
		return -1;
	return strtol(line, NULL, 10);
}

/* Returns the number in one of a CPU's sysfs files, or -1 if the CPU has no such file. */
static long cpu_number(const char *sysfs, int cpu, const char *file)
{
	char path[PATH_MAX];

	srv6_path(path, "%s/" CPU_DIR "/cpu%d/%s", sysfs, cpu, file);
	return read_number(path);
}

/* Returns true if a file in the kernel's CPU list format, such as "0-3,8", includes the CPU. */
static bool list_has(const char *path, int cpu)
{
	char line[8192];
	char *rest = srv6_read_line(path, line, sizeof(line));

	while (rest && *rest) {
		char *end;
		const long first = strtol(strsep(&rest, ","), &end, 10);
		const long last = *end == '-' ? strtol(end + 1, NULL, 10) : first;

		if (cpu >= first && cpu <= last)
			return true;
	}
	return false;
}

static bool is_usable(const char *sysfs, const cpu_set_t *allowed, int cpu)
{
	char path[PATH_MAX];

	if (!CPU_ISSET(cpu, allowed))
		return false;
	srv6_path(path, "%s/" CPU_DIR "/online", sysfs);
	return access(path, R_OK) || list_has(path, cpu);
}

bool cpus_share_core(const char *sysfs, int a, int b)
{
	char path[PATH_MAX];

	srv6_path(path, "%s/" CPU_DIR "/cpu%d/topology/thread_siblings_list", sysfs, a);
	return a == b || list_has(path, b);
}

static bool share_package(const char *sysfs, int a, int b)
{
	const char *const file = "topology/physical_package_id";

	return cpu_number(sysfs, a, file) == cpu_number(sysfs, b, file);
}

static bool is_efficient(long speed, const struct speeds *speeds)
{
	return speed > 0 && speed * 100 < speeds->highest * EFFICIENCY_PERCENT;
}

static struct speeds read_speeds(const char *sysfs, const char *file)
{
	struct speeds speeds = { file, LONG_MAX, 0 };
	char pattern[PATH_MAX];
	glob_t paths;

	srv6_path(pattern, "%s/" CPU_DIR "/cpu[0-9]*/%s", sysfs, file);
	if (glob(pattern, GLOB_NOSORT, NULL, &paths))
		return (struct speeds){};
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		const long speed = read_number(paths.gl_pathv[i]);

		if (speed > 0 && speed < speeds.lowest)
			speeds.lowest = speed;
		if (speed > speeds.highest)
			speeds.highest = speed;
	}
	globfree(&paths);
	return speeds;
}

/*
 * On Arm, cpu_capacity gives each core's speed. On x86 it may be 1024 for every core, so the
 * maximum frequency is tried next.
 */
static struct speeds find_speeds(const char *sysfs)
{
	static const char *const files[] = { "cpu_capacity", "cpufreq/cpuinfo_max_freq" };

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		const struct speeds speeds = read_speeds(sysfs, files[i]);

		if (is_efficient(speeds.lowest, &speeds))
			return speeds;
	}
	return (struct speeds){};
}

static enum cpu_kind find_kind(const char *sysfs, const struct speeds *speeds, int cpu)
{
	char path[PATH_MAX];

	/* A hybrid Intel processor has a PMU for each kind of core, and each PMU lists its CPUs. */
	if (list_has(srv6_path(path, "%s/devices/cpu_core/cpus", sysfs), cpu))
		return CPU_PERFORMANCE;
	if (list_has(srv6_path(path, "%s/devices/cpu_atom/cpus", sysfs), cpu))
		return CPU_EFFICIENCY;
	if (!speeds->file)
		return CPU_UNIFORM;
	if (is_efficient(cpu_number(sysfs, cpu, speeds->file), speeds))
		return CPU_EFFICIENCY;
	return CPU_PERFORMANCE;
}

enum cpu_kind cpu_kind_of(const char *sysfs, int cpu)
{
	const struct speeds speeds = find_speeds(sysfs);

	return find_kind(sysfs, &speeds, cpu);
}

const char *cpu_kind_name(enum cpu_kind kind)
{
	static const char *const names[] = {
		[CPU_UNIFORM] = "uniform",
		[CPU_PERFORMANCE] = "performance",
		[CPU_EFFICIENCY] = "efficiency",
	};

	return names[kind];
}

/*
 * Returns the rank of `cpu` as the second CPU beside `timed`. If `timed` is NO_CPU, returns its
 * rank as the timed CPU.
 */
static int rank(const char *sysfs, const struct speeds *speeds, int cpu, int timed)
{
	int merits = 0;

	if (!cpus_share_core(sysfs, cpu, 0))
		merits |= AWAY_FROM_CPU0;
	if (find_kind(sysfs, speeds, cpu) != CPU_EFFICIENCY)
		merits |= IS_FAST;
	if (timed != NO_CPU && share_package(sysfs, cpu, timed))
		merits |= SAME_PACKAGE;
	if (timed != NO_CPU && !cpus_share_core(sysfs, cpu, timed))
		merits |= OWN_CORE;
	return merits;
}

/* Returns the usable CPU with the highest rank, other than `timed`, or NO_CPU. */
static int find_best(const char *sysfs, const cpu_set_t *allowed, int timed)
{
	const struct speeds speeds = find_speeds(sysfs);
	int best = NO_CPU, best_rank = 0;

	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		int own_rank;

		if (cpu == timed || !is_usable(sysfs, allowed, cpu))
			continue;
		own_rank = rank(sysfs, &speeds, cpu, timed);
		if (own_rank >= best_rank) {
			best = cpu;
			best_rank = own_rank;
		}
	}
	return best;
}

int cpus_choose(const char *sysfs, const cpu_set_t *allowed, int wanted, struct cpu_pair *pair,
		struct srv6_error *err)
{
	if (wanted != NO_CPU && !is_usable(sysfs, allowed, wanted))
		return srv6_bad_input(err, "--cpu %d: this process cannot run on that CPU", wanted);
	pair->nmore = 0;
	pair->timed = wanted != NO_CPU ? wanted : find_best(sysfs, allowed, NO_CPU);
	if (pair->timed == NO_CPU)
		return srv6_refused(err, 0, "none of the CPUs that this process may use is online");
	pair->second = find_best(sysfs, allowed, pair->timed);
	return 0;
}

/* Removes a CPU from `unused`, and all threads of its core from `idle_cores`. */
static void take_cpu(const char *sysfs, int taken, cpu_set_t *unused, cpu_set_t *idle_cores)
{
	CPU_CLR(taken, unused);
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, idle_cores) && cpus_share_core(sysfs, taken, cpu))
			CPU_CLR(cpu, idle_cores);
}

void cpus_choose_more(const char *sysfs, const cpu_set_t *allowed, unsigned int count,
		      struct cpu_pair *pair)
{
	cpu_set_t unused = *allowed, idle_cores = *allowed;
	int last = pair->second;

	take_cpu(sysfs, pair->timed, &unused, &idle_cores);
	while (last != NO_CPU && cpus_count(pair) < count) {
		take_cpu(sysfs, last, &unused, &idle_cores);
		last = find_best(sysfs, &idle_cores, pair->timed);
		if (last == NO_CPU)
			last = find_best(sysfs, &unused, pair->timed);
		if (last != NO_CPU)
			pair->more[pair->nmore++] = last;
	}
}

int cpus_choose_here(int wanted, struct cpu_pair *pair, struct srv6_error *err)
{
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return srv6_refused(err, errno, "cannot read which CPUs this process may use");
	return cpus_choose(SYSFS, &allowed, wanted, pair, err);
}

int cpu_pin(pid_t thread, int cpu)
{
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET(cpu, &only);
	return sched_setaffinity(thread, sizeof(only), &only);
}
