// SPDX-License-Identifier: GPL-2.0-only
/*
 * Unit tests of how srv6bench chooses the CPUs to measure on (microbench/base/cpus.c). Each test
 * builds a fake sysfs tree that describes a common kind of machine.
 */
#include <ftw.h>
#include <sys/stat.h>

#include <srv6/file.h>

#include "base/cpus.h"
#include "unit.h"

#define CPU "devices/system/cpu/"

static char root[PATH_MAX];

static int make_root(void **state)
{
	return mkdtemp(srv6_path(root, "%s/sysfs.XXXXXX", getenv("TMPDIR") ?: "/tmp")) ? 0 : -1;
}

static int remove_one(const char *path, const struct stat *info, int type, struct FTW *walk)
{
	return remove(path);
}

static int remove_root(void **state)
{
	return nftw(root, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *file, const char *text)
{
	char path[PATH_MAX];
	FILE *stream;

	srv6_path(path, "%s/%s", root, file);
	for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(path, 0700);
		*slash = '/';
	}
	stream = fopen(path, "we");
	assert_non_null(stream);
	fprintf(stream, "%s\n", text);
	fclose(stream);
}

static void put_each(int first, int last, const char *file, const char *text)
{
	char path[PATH_MAX];

	for (int cpu = first; cpu <= last; cpu++)
		put(srv6_path(path, CPU "cpu%d/%s", cpu, file), text);
}

/* Makes CPUs `a` and `b` the two SMT threads of one core. */
static void pair_up(int a, int b)
{
	char list[32];

	snprintf(list, sizeof(list), b == a + 1 ? "%d-%d" : "%d,%d", a, b);
	put_each(a, a, "topology/thread_siblings_list", list);
	put_each(b, b, "topology/thread_siblings_list", list);
}

static int choose(uint64_t mask, int wanted, struct cpu_pair *pair, struct srv6_error *err)
{
	cpu_set_t allowed;

	CPU_ZERO(&allowed);
	for (int cpu = 0; cpu < 64; cpu++)
		if (mask >> cpu & 1)
			CPU_SET(cpu, &allowed);
	return cpus_choose(root, &allowed, wanted, pair, err);
}

static void assert_choice(uint64_t mask, int wanted, int timed, int second)
{
	struct srv6_error err;
	struct cpu_pair pair;

	assert_int_equal(choose(mask, wanted, &pair, &err), 0);
	assert_int_equal(pair.timed, timed);
	assert_int_equal(pair.second, second);
}

/* The machine has four performance cores with two threads each, and then eight efficiency cores. */
static void hybrid_intel_is_timed_on_a_performance_core(void **state)
{
	put(CPU "online", "0-15");
	put("devices/cpu_core/cpus", "0-7");
	put("devices/cpu_atom/cpus", "8-15");
	for (int cpu = 0; cpu < 8; cpu += 2)
		pair_up(cpu, cpu + 1);

	assert_choice(UINT64_MAX, NO_CPU, 7, 5);
	assert_choice(UINT64_MAX, 12, 12, 7);
	assert_choice(0xff00, NO_CPU, 15, 14);
	/*
	 * As the second CPU, a separate efficiency core is better than the SMT sibling of the timed
	 * CPU.
	 */
	assert_choice(0x01c0, NO_CPU, 7, 8);
	assert_int_equal(cpu_kind_of(root, 7), CPU_PERFORMANCE);
	assert_int_equal(cpu_kind_of(root, 8), CPU_EFFICIENCY);
}

static void kinds_are_told_by_capacity_or_top_frequency(void **state)
{
	put(CPU "online", "0-7");
	put_each(0, 7, "cpu_capacity", "1024");
	put_each(0, 2, "cpufreq/cpuinfo_max_freq", "5100000");
	put_each(3, 7, "cpufreq/cpuinfo_max_freq", "4900000");
	assert_choice(0xff, NO_CPU, 7, 6);
	assert_int_equal(cpu_kind_of(root, 7), CPU_UNIFORM);

	put_each(4, 7, "cpufreq/cpuinfo_max_freq", "3300000");
	assert_choice(0xff, NO_CPU, 3, 2);
	assert_int_equal(cpu_kind_of(root, 4), CPU_EFFICIENCY);

	put_each(2, 7, "cpu_capacity", "446");
	assert_choice(0xff, NO_CPU, 1, 0);
}

/*
 * The machine has two packages of two cores each. CPU numbers alternate between the packages. CPUs
 * 0 to 3 are the cores' first threads, and 4 to 7 their second threads.
 */
static void the_second_is_another_core_of_the_same_package(void **state)
{
	put(CPU "online", "0-7");
	for (int cpu = 0; cpu < 8; cpu++)
		put_each(cpu, cpu, "topology/physical_package_id", cpu % 2 ? "1" : "0");
	for (int cpu = 0; cpu < 4; cpu++)
		pair_up(cpu, cpu + 4);

	assert_choice(0xff, NO_CPU, 7, 5);
	assert_choice(0xff, 2, 2, 4);
	/* CPU 4 is not chosen. It shares a core with CPU 0, where interrupts tend to run. */
	assert_choice(0x1f, NO_CPU, 3, 1);
	assert_choice(0x88, NO_CPU, 7, 3);
	assert_true(cpus_share_core(root, 7, 3));
	assert_false(cpus_share_core(root, 7, 5));
}

static void cpus_offline_or_outside_the_cpuset_are_never_chosen(void **state)
{
	struct srv6_error err;
	struct cpu_pair pair;

	put(CPU "online", "0,2,4-5");
	assert_choice(0xff, NO_CPU, 5, 4);
	assert_choice(0x1f, NO_CPU, 4, 2);
	assert_choice(0x0c, NO_CPU, 2, NO_CPU);
	assert_int_equal(choose(0xff, 3, &pair, &err), -1);
	assert_contains(err.text, "--cpu 3");
	assert_int_equal(choose(0x0f, 4, &pair, &err), -1);
	assert_int_equal(choose(0x0a, NO_CPU, &pair, &err), -1);
}

static void without_sysfs_the_last_cpus_are_taken(void **state)
{
	assert_choice(0x0f, NO_CPU, 3, 2);
	assert_choice(0x01, NO_CPU, 0, NO_CPU);
}

static void more_cpus_take_idle_cores_first(void **state)
{
	struct srv6_error err;
	struct cpu_pair pair;
	cpu_set_t allowed;

	put(CPU "online", "0-5");
	CPU_ZERO(&allowed);
	for (int cpu = 0; cpu < 6; cpu++) {
		CPU_SET(cpu, &allowed);
		pair_up(cpu & ~1, cpu | 1);
	}
	assert_int_equal(cpus_choose(root, &allowed, NO_CPU, &pair, &err), 0);
	cpus_choose_more(root, &allowed, 4, &pair);
	assert_int_equal(cpus_count(&pair), 4);
	assert_int_equal(pair.timed, 5);
	assert_int_equal(cpus_other(&pair, 0), 3);
	assert_int_equal(cpus_other(&pair, 1), 1);
	assert_int_equal(cpus_other(&pair, 2), 2);

	assert_int_equal(cpus_choose(root, &allowed, NO_CPU, &pair, &err), 0);
	cpus_choose_more(root, &allowed, 8, &pair);
	assert_int_equal(cpus_count(&pair), 6);
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, make_root, remove_root)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(hybrid_intel_is_timed_on_a_performance_core),
		TEST(kinds_are_told_by_capacity_or_top_frequency),
		TEST(the_second_is_another_core_of_the_same_package),
		TEST(cpus_offline_or_outside_the_cpuset_are_never_chosen),
		TEST(without_sysfs_the_last_cpus_are_taken),
		TEST(more_cpus_take_idle_cores_first),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
