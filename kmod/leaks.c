// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tells a memory leak from a cache. Both keep objects, so one pass of operations cannot distinguish
 * them. But every pass repeats the same operations, so a cache either fills only once or frees its
 * older objects. An allocation site is taken to leak if it still has objects from each of
 * LIVE_PASSES passes. Most kernels keep nothing, and then one pass is enough.
 */
#include <linux/delay.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "leaks.h"
#include "live.h"

/* Leaked memory is lost until reboot, so a pass ends early once it has kept this many bytes. */
#define BYTES_A_PASS SZ_16M
/*
 * How long to wait for kfree_rcu(), which can delay a free by up to 5 seconds. The kernel exports
 * no barrier for it.
 */
#define KFREE_RCU_MSECS 6000

struct test {
	struct run *run;
	run_operation *operate;
	void *arg;
	u32 passes; /* the number of passes completed */
	u32 operations; /* the number of operations in the last completed pass */
	struct live_counts counts; /* the objects still allocated after that pass */
};

static bool has_kept(u32 objects, u64 bytes)
{
	const struct live_amount kept = live_in_pass();

	return kept.objects >= objects || kept.bytes >= bytes;
}

/*
 * Returns true if the pass has kept so much memory that it should end early. Objects that are only
 * waiting for RCU must not end it, so this lets RCU free them and then checks again.
 */
static bool has_kept_enough(struct test *test)
{
	if (!has_kept(LIVE_OBJECTS_A_PASS, BYTES_A_PASS))
		return false;
	live_count(&test->counts);
	return has_kept(LIVE_OBJECTS_A_PASS / 2, BYTES_A_PASS / 2);
}

/*
 * Waits for the objects that were passed to kfree_rcu(). Tree RCU frees them in bulk, with no
 * tracepoint. The next pass detects those frees when the allocator returns the same addresses
 * again.
 */
static void await_kfree_rcu(void)
{
	if (!IS_ENABLED(CONFIG_TINY_RCU))
		msleep_interruptible(KFREE_RCU_MSECS);
}

static int take_pass(struct test *test)
{
	u32 done = 0, unused;

	if (test->passes == LIVE_PASSES - 1)
		await_kfree_rcu();
	live_begin_pass(test->passes);
	while (done < test->run->params->leak_test && !has_kept_enough(test)) {
		const int err = run_once(test->run, test->operate, test->arg, -(int)++done,
					 &unused);

		if (err)
			return err;
	}
	live_count(&test->counts);
	test->operations = done;
	test->passes++;
	return 0;
}

static bool is_suspect(const struct test *test, const struct live_site *site)
{
	for (u32 pass = 0; pass < test->passes; pass++)
		if (!site->passes[pass].objects)
			return false;
	return true;
}

static bool has_suspect(const struct test *test)
{
	for (u32 i = 0; i < test->counts.nsites; i++)
		if (is_suspect(test, &test->counts.sites[i]))
			return true;
	return false;
}

/*
 * Adds the leak to the run's details. The amounts come from the last pass, by which time any cache
 * was already full.
 */
static void report(const struct test *test)
{
	struct live_amount leaked = {};
	unsigned long caller = 0;
	u64 most_bytes = 0;

	for (u32 i = 0; i < test->counts.nsites; i++) {
		const struct live_site *site = &test->counts.sites[i];
		const struct live_amount *kept = &site->passes[test->passes - 1];

		if (!is_suspect(test, site) || site->has_unseen_frees)
			continue;
		leaked.objects += kept->objects;
		leaked.bytes += kept->bytes;
		if (site->caller && kept->bytes > most_bytes) {
			caller = site->caller;
			most_bytes = kept->bytes;
		}
	}
	if (!leaked.objects && (has_suspect(test) || test->counts.is_incomplete))
		return;
	run_detail(test->run, " leak_tested=%u leaked_objects=%u leaked_bytes=%llu",
		   test->operations, leaked.objects, leaked.bytes);
	if (caller)
		run_detail(test->run, " leaked_by=%pS", (void *)caller);
}

static int take_passes(struct test *test)
{
	int err = live_start(LIVE_ALL);

	if (err)
		return err == -EOPNOTSUPP ? 0 : run_no_memory(test->run);
	test->run->pass = PASS_LEAKS;
	do {
		err = take_pass(test);
	} while (!err && test->passes < LIVE_PASSES && has_suspect(test));
	test->run->pass = PASS_SAMPLES;
	live_stop();
	if (!err)
		report(test);
	return err;
}

int leaks_test(struct run *run, run_operation *operate, void *arg)
{
	struct test *test = kvzalloc(sizeof(*test), GFP_KERNEL);
	int err;

	if (!test)
		return run_no_memory(run);
	test->run = run;
	test->operate = operate;
	test->arg = arg;
	err = take_passes(test);
	kvfree(test);
	return err;
}
