// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs a sequence of steps. The same steps must give the same events, whatever the machine's speed.
 * So after each step the agent waits until the kernel has finished any deferred work, such as
 * adding the route for a new address.
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/seg6_genl.h>
#include <sched.h>

#include <srv6/genl.h>
#include <srv6/netns.h>

#include "agent/module.h"
#include "agent/step_calls.h"
#include "agent/steps.h"
#include "base/io.h"

#define HOOKS_SYSCTL "net/netfilter/nf_hooks_lwtunnel"
/*
 * The most calls to sched_yield() while the agent waits for the kernel after a step. Without a
 * limit, a packet that loops for ever would keep the kernel busy and the agent waiting.
 */
#define MOST_YIELDS 2000

static struct {
	/*
	 * Descriptors of the observer's file, of /proc/loadavg, and of the agent's own network
	 * namespace.
	 */
	int observer, load, home;
	uint16_t seg6_family;
	struct kernel_abilities abilities;
} session = { -1, -1, -1 };

static uint8_t taken[OBSERVER_EVENT_BYTES] __attribute__((aligned(8)));

static size_t take_events(void)
{
	const ssize_t len = read(session.observer, taken, sizeof(taken));

	return len < 0 ? 0 : len;
}

static bool others_can_run(void)
{
	char text[128] = "";

	/*
	 * The fourth word of /proc/loadavg is RUNNABLE/TOTAL, and 1 means that only this thread can
	 * run.
	 */
	return pread(session.load, text, sizeof(text) - 1, 0) > 0 && !strstr(text, " 1/");
}

static void settle(void)
{
	for (int i = 0; i < MOST_YIELDS && others_can_run(); i++)
		sched_yield();
}

/*
 * Returns the ID of the SEG6 generic netlink family. Returns 0 on a kernel without SRv6, which then
 * refuses the steps' requests.
 */
static uint16_t find_seg6_family(void)
{
	struct srv6_error unused;
	struct srv6_nl *generic = srv6_nl_open(NETLINK_GENERIC, &unused);
	uint16_t family = 0;

	if (generic)
		srv6_genl_find_seg6(generic, &family, &unused);
	srv6_nl_close(generic);
	return family;
}

/*
 * Sets the sysctls that apply to the whole machine. Errors are ignored, because a kernel that lacks
 * one of them only makes the check slower or less exact.
 */
static void set_machine_sysctls(void)
{
	struct srv6_error ignored;

	srv6_sysctl_set("net/ipv4/route/error_cost", "0", &ignored);
	/*
	 * Keep new namespaces from inheriting the initial namespace's settings, and from getting
	 * fallback tunnel devices.
	 */
	srv6_sysctl_set("net/core/devconf_inherit_init_net", "2", &ignored);
	srv6_sysctl_set("net/core/fb_tunnels_only_for_init_net", "1", &ignored);
	/* Make the kernel report a leaked reference to a device after only 3 seconds. */
	srv6_sysctl_set("net/core/netdev_unregister_timeout_secs", "3", &ignored);
}

static int open_session(const char *module_path, struct srv6_error *err)
{
	static const struct sched_param no_priority;

	if (module_load(module_path, "observer=1", err))
		return -1;
	session.observer = open("/proc/" OBSERVER_FILE, O_RDWR | O_CLOEXEC);
	session.load = open("/proc/loadavg", O_RDONLY | O_CLOEXEC);
	session.home = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
	if (session.observer < 0 || session.load < 0 || session.home < 0 || !take_events())
		return srv6_refused(err, errno, "cannot open the module's observer");
	session.abilities = (struct kernel_abilities){
		.has_hash_seed = access("/proc/sys/net/ipv4/fib_multipath_hash_seed", F_OK) == 0,
		.has_tunnel_hooks = access("/proc/sys/" HOOKS_SYSCTL, F_OK) == 0,
		.shows_leaks = ((const struct event *)taken)->values[0],
	};
	session.seg6_family = find_seg6_family();
	set_machine_sysctls();
	/*
	 * Take the lowest priority, so that every runnable kernel thread runs before the agent
	 * does.
	 */
	sched_setscheduler(0, SCHED_IDLE, &no_priority);
	return 0;
}

int steps_open(const char *module_path, struct kernel_abilities *abilities, struct srv6_error *err)
{
	if (session.observer < 0 && open_session(module_path, err)) {
		steps_close();
		return -1;
	}
	*abilities = session.abilities;
	return 0;
}

void steps_close(void)
{
	close_if_open(session.observer);
	close_if_open(session.load);
	close_if_open(session.home);
	session.observer = session.load = session.home = -1;
}

/*
 * Returns true if the leak test should track this step's allocations. Set-up steps are left out. So
 * are steps that open a file, because the kernel caches the file's name for longer than the
 * namespace lives.
 */
static bool is_followed(const struct packed_step *step)
{
	return !step->is_setup && step->operation != STEP_SYSCTL &&
	       step->operation != STEP_COUNTERS;
}

static void run_each(struct step_context *context, const uint8_t *packed, size_t len)
{
	const struct packed_step *step;
	bool is_following = false, has_new_routes = false;

	for (size_t at = 0; at < len; at += packed_step_size(step->len)) {
		step = (const struct packed_step *)(packed + at);
		if (is_following != is_followed(step)) {
			is_following = !is_following;
			observer_command(session.observer, OBSERVER_FOLLOW, is_following);
		}
		/*
		 * Advance jiffies after new routes, because a route's dst_cache stores nothing
		 * during the jiffy in which the route was created.
		 */
		if (has_new_routes && step->operation != STEP_ROUTE_NETLINK)
			observer_command(session.observer, OBSERVER_TICK, 0);
		has_new_routes = step->operation == STEP_ROUTE_NETLINK;
		event_write(context->events, &(struct event){ EVENT_STEP }, NULL);
		step_call(context, step);
		settle();
		fwrite(taken, 1, take_events(), context->events);
		step_read_sockets(context);
	}
	observer_command(session.observer, OBSERVER_FOLLOW, false);
}

/*
 * Runs all steps once in a new namespace, and then destroys the namespace. The events from its
 * destruction, such as leaks, are left in the observer for the caller to read.
 */
static int run_pass(const uint8_t *packed, size_t len, uint32_t pass, FILE *events,
		    struct srv6_error *err)
{
	struct step_context context = { events, session.observer,
					.seg6_family = session.seg6_family };
	int ret;

	if (unshare(CLONE_NEWNET))
		return srv6_refused(err, errno, "cannot make a network namespace");
	observer_command(session.observer, OBSERVER_BEGIN, pass);
	ret = step_context_open(&context, err);
	if (!ret)
		run_each(&context, packed, len);
	step_context_close(&context);
	if (setns(session.home, CLONE_NEWNET))
		return srv6_refused(err, errno, "cannot leave the namespace");
	if (observer_command(session.observer, OBSERVER_END, 0))
		return srv6_refused(err, errno, "cannot wait for the end of the namespace");
	return ret;
}

/*
 * Reads the observer's events, and keeps only the EVENT_LEAK events, at the start of `taken`.
 * Returns their total length in bytes.
 */
static size_t take_leaks(void)
{
	const size_t len = take_events();
	size_t kept = 0, size;

	for (size_t at = 0; at < len; at += size) {
		const struct event *event = (const struct event *)(taken + at);

		size = event_size(event->len);
		if (event->type != EVENT_LEAK)
			continue;
		memmove(taken + kept, event, size);
		kept += size;
	}
	return kept;
}

int steps_run(const uint8_t *packed, size_t len, bool enables_hooks, FILE *events,
	      struct srv6_error *err)
{
	FILE *nowhere;
	size_t leaks;
	int ret = 0;

	if (enables_hooks && srv6_sysctl_set(HOOKS_SYSCTL, "1", err))
		return -1;
	if (run_pass(packed, len, 0, events, err))
		return -1;
	leaks = take_leaks();
	nowhere = fopencookie(NULL, "w", (cookie_io_functions_t){});
	if (!nowhere)
		return srv6_no_memory(err);
	for (uint32_t pass = 1; !ret && leaks && pass < OBSERVER_LEAK_PASSES; pass++) {
		ret = run_pass(packed, len, pass, nowhere, err);
		leaks = take_leaks();
	}
	fclose(nowhere);
	/*
	 * Report the leaks as the events of one extra step, which stands for the namespace's
	 * destruction.
	 */
	event_write(events, &(struct event){ EVENT_STEP }, NULL);
	fwrite(taken, 1, leaks, events);
	return ret;
}
