// SPDX-License-Identifier: GPL-2.0-only
/*
 * The same steps must give the same events, whatever the machine's speed. So after each step the
 * agent waits until the kernel has done the work that it put off, such as adding an address's route.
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
/* A packet that loops in the kernel for ever would keep it busy. */
#define MOST_YIELDS 2000

static struct {
	int observer, load, home; /* the module's file, /proc/loadavg, and our own namespace */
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

	/* The fourth word is RUNNING/ALL. */
	return pread(session.load, text, sizeof(text) - 1, 0) > 0 && !strstr(text, " 1/");
}

static void settle(void)
{
	for (int i = 0; i < MOST_YIELDS && others_can_run(); i++)
		sched_yield();
}

/* 0 for a kernel without SRv6, which then refuses the requests. */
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

/* These are for the whole machine. A kernel that lacks one is only slower, or less exact. */
static void set_machine_sysctls(void)
{
	struct srv6_error ignored;

	srv6_sysctl_set("net/ipv4/route/error_cost", "0", &ignored);
	/* A new namespace takes no settings from the first, and gets no fallback tunnel devices. */
	srv6_sysctl_set("net/core/devconf_inherit_init_net", "2", &ignored);
	srv6_sysctl_set("net/core/fb_tunnels_only_for_init_net", "1", &ignored);
	/* The kernel then soon says that a reference to a device has leaked. */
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
	/* So that any thread of the kernel runs before we do. */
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
 * Whether the test for leaks follows this step's allocations. The kernel caches the name of each file that
 * was opened, beyond the life of its namespace, so steps that open one are left out.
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
		/* A route's dst_cache keeps nothing in the jiffy in which it was made. */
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

/* Leaves the events of the namespace's end in the observer. */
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

/* Moves the leaks among the taken events to their start, and returns their length. */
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
	/* The namespace's end counts as one more step. */
	event_write(events, &(struct event){ EVENT_STEP }, NULL);
	fwrite(taken, 1, leaks, events);
	return ret;
}
