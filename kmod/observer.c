// SPDX-License-Identifier: GPL-2.0-only
/*
 * The observer's /proc file, through which `srv6bench check` injects packets and reads what
 * happened to them. The packets can be arbitrary bytes, and some of them crash some kernels. So a
 * module parameter must turn the observer on, and srv6bench sets it only in guests that it has
 * booted for this purpose.
 *
 * Only one process at a time can open the file, and it must use the file from one thread on one
 * CPU.
 */
#include <linux/capability.h>
#include <linux/completion.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/nsproxy.h>
#include <linux/proc_fs.h>
#include <linux/slab.h>

#include "compat.h"
#include "events.h"
#include "filter.h"
#include "hooks.h"
#include "live.h"
#include "observer.h"
#include "port.h"

/*
 * The number of RCU grace periods to wait before counting leaks. One is not enough, because an
 * object that RCU frees can hold the last reference to another such object.
 */
#define GRACE_PERIODS 4

static_assert(OBSERVER_LEAK_PASSES <= LIVE_PASSES);

static bool observer;
module_param(observer, bool, 0);
MODULE_PARM_DESC(observer, "for the guests of 'srv6bench check' only");

static unsigned long is_open;
static bool has_hooks;
/*
 * True if the observer can detect leaks. That needs Tiny RCU: Tree RCU frees objects in bulk and
 * seconds later, and no tracepoint reports those frees.
 */
static bool counts_objects;
/* The namespace under test; holds no reference, so never dereference it. */
static struct net *watched;
static u32 pass;
static DECLARE_COMPLETION(watched_is_gone);

static void add_place(enum event_type type, const void *code, u32 value)
{
	char name[KSYM_SYMBOL_LEN];
	const struct event event = { type, scnprintf(name, sizeof(name), "%pS", code), { value } };

	events_add(&event, name);
}

static bool is_in_forwarding(const void *code)
{
	char name[KSYM_SYMBOL_LEN];

	scnprintf(name, sizeof(name), "%ps", code);
	/*
	 * Cut off any compiler suffix, such as ".cold", and any module name after the function's
	 * name.
	 */
	name[strcspn(name, ". ")] = '\0';
	return !strcmp(name, "ip6_forward") || !strcmp(name, "ip_forward");
}

static void on_drop(void *data, struct sk_buff *skb, void *location KFREE_SKB_MORE_ARGS)
{
	/* Ignore netlink messages, which are skbs with no protocol. */
	if (!skb->protocol)
		return;
	/*
	 * Forwarding discards a CHECKSUM_COMPLETE sum, but drops a broadcast packet before doing
	 * so. That drop is therefore the place to check whether the route kept skb->csum right.
	 * Drops elsewhere are not checked: a packet that the route itself drops may be half
	 * rewritten, and its sum no longer matters.
	 */
	if (skb->pkt_type == PACKET_BROADCAST && is_in_forwarding(location))
		events_judge_sum(skb);
	add_place(EVENT_DROP, location, 0);
}

/*
 * Frees the clone of a RECEIVE_BRIEFLY_CLONED packet during an allocation, to imitate another CPU
 * freeing a clone at the worst moment. If the allocation is for the packet's new head, the kernel
 * then frees the old head, and KASAN reports any use of a stale pointer into it.
 */
static void on_allocation(void)
{
	if (!hardirq_count() && !IS_ENABLED(CONFIG_PREEMPT_RT))
		port_free_brief_clone();
}

static void on_cache_alloc(void *data, unsigned long caller, const void *address,
			   struct kmem_cache *cache, gfp_t flags, int node)
{
	on_allocation();
}

static void on_kmalloc(void *data, unsigned long caller, const void *address, size_t asked,
		       size_t given, gfp_t flags, int node)
{
	on_allocation();
	if (!address)
		events_add(&(struct event){ EVENT_NO_MEMORY }, NULL);
}

static struct hook hooks[] = {
	{ "kfree_skb", on_drop },
	{ "kmalloc", on_kmalloc },
	{ "kmem_cache_alloc", on_cache_alloc },
};

static int begin(struct net *net, u32 next_pass)
{
	if (next_pass >= OBSERVER_LEAK_PASSES)
		return -EINVAL;
	watched = net;
	pass = next_pass;
	reinit_completion(&watched_is_gone);
	if (counts_objects && !pass)
		live_empty();
	if (counts_objects)
		live_begin_pass(pass);
	return 0;
}

static void follow(bool is_on)
{
	local_bh_disable();
	live_follow(is_on);
	local_bh_enable();
}

/* Advances jiffies by one. No lock is needed, because the guest has only one CPU. */
static void tick(void)
{
	local_irq_disable();
	jiffies_64++;
	local_irq_enable();
}

/*
 * Returns the smallest number of objects that the allocation site still holds from any single pass
 * so far. A leak keeps objects from every pass, so the result is non-zero. A cache keeps objects
 * from one pass only, so after the second pass the result is 0.
 */
static u32 kept_by_every_pass(const struct live_site *site)
{
	u32 least = U32_MAX;

	for (u32 i = 0; i <= pass; i++)
		least = min(least, site->passes[i].objects);
	return least;
}

static int report_leaks(void)
{
	struct live_counts *counts = kvzalloc(sizeof(*counts), GFP_KERNEL);

	if (!counts)
		return -ENOMEM;
	for (int i = 0; i < GRACE_PERIODS; i++)
		live_count(counts);
	if (live_find_unseen_frees()) {
		kvfree(counts);
		return -ENOMEM;
	}
	live_count(counts);
	for (const struct live_site *site = counts->sites; site < counts->sites + counts->nsites;
	     site++)
		if (kept_by_every_pass(site))
			add_place(EVENT_LEAK, (void *)site->caller, kept_by_every_pass(site));
	kvfree(counts);
	return 0;
}

/*
 * Waits until the watched namespace has been destroyed, and then reports leaks. If a reference to a
 * device or to the namespace has leaked, the wait lasts until srv6bench gives up on the guest.
 */
static int end(void)
{
	const int err = wait_for_completion_interruptible(&watched_is_gone);

	if (err)
		return err;
	net_ns_barrier();
	return counts_objects ? report_leaks() : 0;
}

/*
 * Injects frames, and then waits for RCU callbacks, so that a packet which a callback finishes is
 * reported in the same test step. The wait is skipped with Tree RCU, where it would take
 * milliseconds each time.
 */
static int receive(struct net *net, const struct observer_command *command, size_t data_len)
{
	const int err = port_receive(net, command->arguments, (const u8 *)(command + 1), data_len);

	if (IS_ENABLED(CONFIG_TINY_RCU))
		rcu_barrier();
	return err;
}

static int carry_out(const struct observer_command *command, size_t data_len)
{
	struct net *net = current->nsproxy->net_ns;

	switch (command->operation) {
	case OBSERVER_BEGIN:
		return begin(net, command->arguments[0]);
	case OBSERVER_RECEIVE:
		return receive(net, command, data_len);
	case OBSERVER_FILTER:
		return filter_set(net, command->arguments);
	case OBSERVER_FOLLOW:
		follow(command->arguments[0]);
		return 0;
	case OBSERVER_TICK:
		tick();
		return 0;
	case OBSERVER_END:
		return end();
	}
	return -EINVAL;
}

static ssize_t observer_write(struct file *file, const char __user *buf, size_t len, loff_t *pos)
{
	struct observer_command *command;
	int err;

	if (len < sizeof(*command) || len > sizeof(*command) + OBSERVER_MAX_DATA)
		return -EINVAL;
	command = memdup_user(buf, len);
	if (IS_ERR(command))
		return PTR_ERR(command);
	err = carry_out(command, len - sizeof(*command));
	kfree(command);
	return err ?: len;
}

static ssize_t observer_read(struct file *file, char __user *buf, size_t len, loff_t *pos)
{
	return events_read(buf, len);
}

static int observer_open(struct inode *inode, struct file *file)
{
	int err;

	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	if (test_and_set_bit(0, &is_open))
		return -EBUSY;
	err = events_start();
	if (err) {
		clear_bit(0, &is_open);
		return err;
	}
	/*
	 * Missing tracepoints are not an error: the two kernels being compared simply report fewer
	 * events.
	 */
	has_hooks = hooks_attach(hooks, ARRAY_SIZE(hooks)) == 0;
	counts_objects = IS_ENABLED(CONFIG_TINY_RCU) && live_start(LIVE_LONG_LIVED) == 0;
	events_add(&(struct event){ EVENT_OPENED, .values = { counts_objects } }, NULL);
	return 0;
}

static int observer_release(struct inode *inode, struct file *file)
{
	follow(false);
	if (counts_objects)
		live_stop();
	if (has_hooks)
		hooks_detach(hooks, ARRAY_SIZE(hooks));
	events_stop();
	clear_bit(0, &is_open);
	return 0;
}

static const struct proc_ops observer_ops = {
	.proc_open = observer_open,
	.proc_read = observer_read,
	.proc_write = observer_write,
	.proc_release = observer_release,
};

static void __net_exit observer_net_exit(struct net *net)
{
	filter_remove(net);
	if (net != watched)
		return;
	watched = NULL;
	complete(&watched_is_gone);
}

static struct pernet_operations observer_net_ops = { .exit = observer_net_exit };

int observer_init(void)
{
	int err;

	if (!observer)
		return 0;
	err = register_pernet_subsys(&observer_net_ops);
	if (err)
		return err;
	err = port_init();
	if (err)
		goto unregister;
	if (proc_create(OBSERVER_FILE, 0600, NULL, &observer_ops))
		return 0;
	err = -ENOMEM;
	port_exit();
unregister:
	unregister_pernet_subsys(&observer_net_ops);
	return err;
}

void observer_exit(void)
{
	if (!observer)
		return;
	remove_proc_entry(OBSERVER_FILE, NULL);
	port_exit();
	unregister_pernet_subsys(&observer_net_ops);
}
