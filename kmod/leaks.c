// SPDX-License-Identifier: GPL-2.0-only
/*
 * A cache keeps objects too, so one pass cannot tell it from a leak. But every pass repeats the same
 * operations: a cache is then filled only once, or frees its older objects. A site leaks if it still
 * has objects from each of LIVE_PASSES passes. Most kernels keep nothing, and need only the first.
 */
#include <linux/delay.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "leaks.h"
#include "live.h"

/* A leak takes its memory for good, so a pass ends early once it has kept this much. */
#define BYTES_A_PASS SZ_16M
/* kfree_rcu() holds objects back for up to 5 seconds, and no barrier for that is exported. */
#define KFREE_RCU_MSECS 6000

struct test {
	struct run *run;
	run_operation *operate;
	void *arg;
	u32 passes; /* that are done */
	u32 operations; /* of the last of those */
	struct live_counts counts; /* after it */
};

static bool has_kept(u32 objects, u64 bytes)
{
	const struct live_amount kept = live_in_pass();

	return kept.objects >= objects || kept.bytes >= bytes;
}

/* Objects that only wait for RCU do not end a pass. */
static bool has_kept_enough(struct test *test)
{
	if (!has_kept(LIVE_OBJECTS_A_PASS, BYTES_A_PASS))
		return false;
	live_count(&test->counts);
	return has_kept(LIVE_OBJECTS_A_PASS / 2, BYTES_A_PASS / 2);
}

/* The kernel frees such objects in bulk, unseen. The next pass shows that, by getting them again. */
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

/* The amounts are those of the last pass, in which no cache was being filled. */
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
