// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs the threads for other_cpus=; see crowd.h. The threads, called members, are started and
 * stopped one at a time, so no two of them set up or clean up at once.
 */
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/slab.h>

#include "crowd.h"
#include "probe.h"

struct member {
	struct run run;
	struct result result;
	struct task_struct *thread;
	/* Completed when the member is up and running, or has failed. */
	struct completion has_begun;
	struct completion has_ended;
	bool is_dismissed;
	int err;
	unsigned long counted_from;
	/*
	 * The number of operations done so far. The leader reads it only twice, so its cache line
	 * stays with the member's CPU.
	 */
	unsigned long operations ____cacheline_aligned;
};

/* These are global because only one run happens at a time. */
static struct member *members[SRV6BENCH_MAX_CPUS - 1];
static u32 nmembers;

int crowd_take_part(struct run *run, run_operation *operate, void *arg)
{
	struct member *member = container_of(run, struct member, run);
	u32 unused;

	while (!READ_ONCE(member->is_dismissed)) {
		/* Use a negative index, which marks an operation as untimed. */
		const int index = -1 - (int)(member->operations % (INT_MAX / 2));
		const int err = run_once(run, operate, arg, index, &unused);

		if (err)
			return err;
		WRITE_ONCE(member->operations, member->operations + 1);
		/*
		 * After one operation on each flow, this CPU has opened all its sockets. Tell the
		 * run's main CPU, which is waiting in add_member().
		 */
		if (member->operations == min_t(u32, run->params->flows, SRV6BENCH_MAX_SOCKETS))
			complete(&member->has_begun);
	}
	return -ECANCELED;
}

static int run_member(void *arg)
{
	struct member *member = arg;

	member->err = member->run.probe->run(&member->run);
	complete(&member->has_begun);
	complete(&member->has_ended);
	return 0;
}

static bool is_taken(const struct run *run, u32 cpu)
{
	for (u32 i = 0; i < nmembers; i++)
		if (members[i]->run.params->cpu == cpu)
			return true;
	return !run_is_other_cpu(run, cpu);
}

static struct member *make_member(struct run *leader, u32 cpu)
{
	const u32 flows = leader->params->flows, size = leader->params->other_cpus.count + 1;
	struct member *member = kzalloc(sizeof(*member), GFP_KERNEL);
	struct params *params = kmemdup(leader->params, leader->probe->params_size, GFP_KERNEL);

	if (!member || !params) {
		kfree(member);
		kfree(params);
		return NULL;
	}
	member->run = (struct run){ leader->net,       leader->probe,	 params,
				    leader->addresses, leader->frame,	 leader->frames,
				    &member->result,   .leader = leader, .member = nmembers + 1,
				    .is_crowded = true };
	params->cpu = cpu;
	/* If there are several flows, start each CPU at a different one, as RSS would. */
	if (flows > 1)
		params->first = (params->first + flows / size * member->run.member) % flows;
	init_completion(&member->has_begun);
	init_completion(&member->has_ended);
	return member;
}

static void free_member(struct member *member)
{
	kvfree(member->result.records.data);
	kfree(member->run.params);
	kfree(member);
}

static int add_member(struct run *run, u32 cpu)
{
	struct member *member;

	if (is_taken(run, cpu))
		return run_fail(run, -EINVAL,
				"other_cpus= must name online CPUs other than cpu=%u, each once",
				run->params->cpu);
	member = make_member(run, cpu);
	if (!member)
		return run_no_memory(run);
	member->thread = kthread_create(run_member, member, SRV6BENCH_NAME "/%u", cpu);
	if (IS_ERR(member->thread)) {
		free_member(member);
		return run_fail(run, -ENOMEM, "cannot start a thread for CPU %u", cpu);
	}
	members[nmembers++] = member;
	/* Hold a reference, because the thread exits by itself if its probe fails. */
	get_task_struct(member->thread);
	kthread_bind(member->thread, cpu);
	wake_up_process(member->thread);
	wait_for_completion(&member->has_begun);
	return READ_ONCE(member->err);
}

int crowd_start(struct run *run)
{
	const struct cpu_list *list = &run->params->other_cpus;
	int err = 0;

	run->owed = 0;
	run->is_crowded = list->count > 0;
	for (u32 i = 0; !err && i < list->count; i++)
		err = add_member(run, list->cpus[i]);
	return err;
}

void crowd_begin_counting(void)
{
	for (u32 i = 0; i < nmembers; i++)
		members[i]->counted_from = READ_ONCE(members[i]->operations);
}

void crowd_end_counting(struct run *run)
{
	unsigned long fewest = ULONG_MAX;

	for (u32 i = 0; i < nmembers; i++)
		fewest = min(fewest, READ_ONCE(members[i]->operations) - members[i]->counted_from);
	if (nmembers)
		run_detail(run, " cpus=%u other_operations=%lu", nmembers + 1, fewest);
}

/*
 * Waits up to a second until all the packets that the CPUs sent have reached sinks, and fails the
 * run if there are too few or too many. Only the leader's `owed` is read again during the wait,
 * because a packet that leaves a queue this late is subtracted there, on whichever CPU it arrives.
 */
static int settle_totals(struct run *run, long owed_by_others)
{
	const unsigned long deadline = jiffies + HZ;
	long missing;

	while ((missing = READ_ONCE(run->owed) + owed_by_others) > 0 &&
	       time_before(jiffies, deadline))
		usleep_range(50, 100);
	if (missing)
		return run_fail(
			run, -EPROTO,
			"while several CPUs sent packets, %lu %s reached sinks than were due",
			abs(missing), missing > 0 ? "fewer" : "more");
	return 0;
}

int crowd_stop(struct run *run, int err)
{
	long owed = 0;

	if (!run->is_crowded)
		return err;
	while (nmembers) {
		struct member *member = members[--nmembers];

		/*
		 * Let the member finish before calling kthread_stop(), which acts like a signal and
		 * would fail the operation in progress.
		 */
		WRITE_ONCE(member->is_dismissed, true);
		wait_for_completion(&member->has_ended);
		kthread_stop(member->thread);
		put_task_struct(member->thread);
		/*
		 * Pass on the member's error message. -ENOLINK becomes -EPROTO, because on -ENOLINK
		 * the leader would replace the message with a diagnosis of its own packet.
		 */
		if (member->err != -ECANCELED)
			err = run_fail(run, member->err == -ENOLINK ? -EPROTO : member->err,
				       "on CPU %u: %s", member->run.params->cpu,
				       member->result.error);
		owed += member->run.owed;
		free_member(member);
	}
	if (!err)
		err = settle_totals(run, owed);
	run->is_crowded = false;
	return err;
}
