// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs the changers; see changers.h. Each changer is a process rather than a thread, because User
 * Mode Linux runs the threads of one process on only one CPU at a time. The agent wakes an idle
 * changer by sending a byte on the changer's socket. The changer sends a byte back when it has
 * begun to work, and another when it is idle again.
 */
#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "agent/control_wire.h"
#include "agent/netns.h"
#include "base/io.h"
#include "base/process.h"

#define FIRST_TABLE 10000
#define BACKUP_METRIC 4096
#define MOST_BACKUPS 4096
#define BACKUP_BATCH 16

/* The state of one changer, in memory that the agent and the changers share. */
struct changer {
	pid_t pid;
	int line;
	atomic_ulong changes;
	unsigned long changes_before; /* the value of `changes` when the round began */
	struct srv6_error err;
};

struct changers {
	atomic_bool are_wanted;
	bool are_running;
	size_t count;
	struct changer items[SRV6BENCH_MAX_CPUS - 1];
};

/*
 * The private state of a changer's process. It sends all requests of phases[0], then all of
 * phases[1], and then starts again.
 */
struct work {
	struct control_objects objects;
	struct control_wire wire;
	struct requests phases[2];
	size_t phase, done;
};

/*
 * Reduces the scenario's table to the prefixes that get backup routes: at most MOST_BACKUPS, spread
 * evenly over the table.
 */
static void choose_backups(struct scenario *scenario)
{
	struct table *table = &scenario->table;
	const size_t count = MIN(table->count, MOST_BACKUPS);

	for (size_t i = 0; i < count; i++)
		table->prefixes[i] = table->prefixes[i * table->count / count];
	table->count = count;
	scenario->plan = (struct control_plan){ CONTROL_ADD, ORDER_SHUFFLED, BACKUP_BATCH, 1 };
}

static int send_batch(struct work *work, struct srv6_error *err)
{
	const size_t count = MIN(work->objects.plan.batch, work->objects.count - work->done);
	struct wire_time unused = {};

	if (control_wire_send(&work->wire, &work->phases[work->phase], work->done, count, &unused,
			      err))
		return -1;
	work->done += count;
	if (work->done == work->objects.count) {
		work->done = 0;
		work->phase = !work->phase;
	}
	return (int)count;
}

static int prepare(struct work *work, struct scenario scenario, size_t index,
		   struct srv6_error *err)
{
	const bool makes_backups = scenario.runner != RUNNER_NETLINK;
	struct srv6_nl *nl = srv6_nl_open(NETLINK_ROUTE, err);
	struct control_objects *objects = &work->objects;

	if (makes_backups)
		choose_backups(&scenario);
	if (!nl || control_wire_open(&work->wire, objects, err) ||
	    control_objects_make(objects, nl, &scenario, err))
		return -1;
	for (size_t state = 0; state < ARRAY_SIZE(objects->routes); state++)
		if (makes_backups)
			objects->routes[state].metric = BACKUP_METRIC;
		else
			objects->routes[state].table = FIRST_TABLE + index;
	if (requests_make(&work->phases[0], objects, SRV6_ADD, STATE_FIRST, err))
		return -1;
	if (scenario.plan.operation != CONTROL_REPLACE)
		return requests_make(&work->phases[1], objects, SRV6_DEL, STATE_ABSENT, err);

	while (work->phase == 0)
		if (send_batch(work, err) < 0)
			return -1;
	requests_free(&work->phases[0]);
	work->phases[0] = (struct requests){};
	return requests_make(&work->phases[0], objects, SRV6_REPLACE, STATE_FIRST, err) ?:
		       requests_make(&work->phases[1], objects, SRV6_REPLACE, STATE_REPLACED, err);
}

static bool answer(int line)
{
	return write(line, "", 1) == 1;
}

static bool hear(int line)
{
	char byte;

	return TEMP_FAILURE_RETRY(read(line, &byte, 1)) == 1;
}

/*
 * The main loop of a changer's process. It returns if the kernel refuses a change, or when the
 * agent has gone.
 */
static void serve(struct changers *changers, size_t index, const struct scenario *scenario,
		  int line)
{
	struct changer *changer = &changers->items[index];
	static struct work work;

	if (prepare(&work, *scenario, index, &changer->err))
		return;
	while (answer(line) && hear(line) && answer(line)) {
		while (changers->are_wanted) {
			const int count = send_batch(&work, &changer->err);

			if (count < 0)
				return;
			changer->changes += count;
		}
	}
}

static int await_answer(const struct changer *changer, struct srv6_error *err)
{
	if (hear(changer->line))
		return 0;
	return srv6_refused(err, 0, "another CPU's changes failed: %.500s",
			    *changer->err.text ? changer->err.text : "its process has died");
}

/*
 * Starts one changer. The agent moves to the changer's CPU before forking, because User Mode Linux
 * keeps a process on the host CPU on which it was created.
 */
static int start_one(struct changers *changers, const struct scenario *scenario, int cpu,
		     struct srv6_error *err)
{
	struct changer *changer = &changers->items[changers->count];
	int ends[2];
	pid_t pid;

	if (cpu_pin(0, cpu) || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return srv6_refused(err, errno, "cannot start a process on CPU %d", cpu);
	pid = process_fork(SIGKILL, err);
	if (pid == 0) {
		/*
		 * Close the descriptors inherited from the agent, which would keep other scenarios'
		 * namespaces alive.
		 */
		dup2(ends[1], STDIN_FILENO);
		closefrom(STDERR_FILENO + 1);
		serve(changers, changer - changers->items, scenario, STDIN_FILENO);
		_exit(0);
	}
	close(ends[1]);
	changer->pid = pid;
	changer->line = ends[0];
	changers->count++;
	return pid < 0 ? -1 : await_answer(changer, err);
}

struct start {
	const struct scenario *scenario;
	const struct cpu_pair *cpus;
};

static int start_within(const struct netns *netns, const void *arg, struct srv6_error *err)
{
	const struct start *start = arg;
	const struct control_plan *plan = &start->scenario->plan;
	cpu_set_t allowed;
	int ret = 0;

	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return srv6_refused(err, errno, "cannot read which CPUs this process may use");
	for (uint32_t i = 0; !ret && i < plan->changers; i++)
		ret = start_one(netns->changers, start->scenario,
				cpus_other(start->cpus, plan->first_changer + i), err);
	sched_setaffinity(0, sizeof(allowed), &allowed);
	return ret;
}

int changers_start(struct netns *netns, const struct scenario *scenario,
		   const struct cpu_pair *cpus, struct srv6_error *err)
{
	void *shared = mmap(NULL, sizeof(*netns->changers), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (shared == MAP_FAILED)
		return srv6_no_memory(err);
	netns->changers = shared;
	return netns_call(netns, start_within, &(struct start){ scenario, cpus }, err);
}

static int set_running(struct changers *changers, bool are_wanted, struct srv6_error *err)
{
	if (!changers || changers->are_running == are_wanted)
		return 0;
	changers->are_wanted = are_wanted;
	changers->are_running = are_wanted;
	for (size_t i = 0; are_wanted && i < changers->count; i++)
		answer(changers->items[i].line);
	for (size_t i = 0; i < changers->count; i++)
		if (await_answer(&changers->items[i], err))
			return -1;
	return 0;
}

int changers_pause(struct changers *changers, struct srv6_error *err)
{
	return set_running(changers, false, err);
}

int changers_resume(struct changers *changers, struct srv6_error *err)
{
	return set_running(changers, true, err);
}

int changers_begin_round(struct changers *changers, struct srv6_error *err)
{
	for (size_t i = 0; i < changers->count; i++)
		changers->items[i].changes_before = changers->items[i].changes;
	return changers_resume(changers, err);
}

int changers_end_round(struct changers *changers, uint64_t *changes, struct srv6_error *err)
{
	*changes = UINT64_MAX;
	for (size_t i = 0; i < changers->count; i++)
		*changes = MIN(*changes,
			       changers->items[i].changes - changers->items[i].changes_before);
	return changers_pause(changers, err);
}

void changers_stop(struct changers *changers)
{
	if (!changers)
		return;
	for (size_t i = 0; i < changers->count; i++) {
		const struct changer *changer = &changers->items[i];

		close(changer->line);
		if (changer->pid <= 0)
			continue;
		kill(changer->pid, SIGKILL);
		process_wait(changer->pid);
	}
	munmap(changers, sizeof(*changers));
}
