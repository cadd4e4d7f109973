// SPDX-License-Identifier: GPL-2.0-only
/*
 * The debugger's breakpoint functions (see tracing.h), and the symbols probe, which translates
 * kernel addresses into symbol names. /proc/kallsyms has the same information, but an emulator
 * takes seconds to print it, and a trace needs few of its lines.
 */
#include <linux/kallsyms.h>
#include <net/netlink.h>

#include "probe.h"
#include "tracing.h"

struct symbols_params {
	struct params shared;
	u32 count;
};

noinline void tracing_point(const void *task, size_t task_size, const void *stack,
			    size_t stack_size)
{
	/* This keeps the compiler from optimising away the call or its arguments. */
	asm volatile("" : : "r"(task), "r"(task_size), "r"(stack), "r"(stack_size));
}

noinline void tracing_deferred(enum srv6bench_deferred_event event)
{
	asm volatile("" : : "r"(event));
}

static int run_symbols(struct run *run)
{
	const u32 count = container_of(run->params, struct symbols_params, shared)->count;
	const u64 *addresses = (const u64 *)run->addresses->data;
	int err;

	if (!IS_ENABLED(CONFIG_KALLSYMS))
		return run_fail(run, -EOPNOTSUPP, "this kernel has no CONFIG_KALLSYMS");
	if (run->addresses->len < count * sizeof(*addresses))
		return run_fail(run, -EINVAL, "the addresses file has fewer than %u addresses",
				count);
	err = run_reserve_records(run, (size_t)(count + 1) * KSYM_SYMBOL_LEN);
	if (err)
		return err;

	/*
	 * count=0 is the query that precedes a trace. Wait until earlier scenarios' namespaces have
	 * been cleaned up, so that their cleanup does not appear in the trace.
	 */
	if (!count)
		net_ns_barrier();
	for (u32 i = 0; i < count; i++) {
		struct blob *records = &run->result->records;
		const int len = sprint_symbol((char *)records->data + records->len, addresses[i]);

		run_add_record(run, len + 1);
		cond_resched();
	}
	run_detail(
		run,
		" tracing_point=%lu tracing_deferred=%lu netif_receive_skb=%lu netlink_rcv_skb=%lu",
		(unsigned long)tracing_point, (unsigned long)tracing_deferred,
		(unsigned long)netif_receive_skb, (unsigned long)netlink_rcv_skb);
	return 0;
}

static const struct param_key key_count =
	NUMBER_KEY("count", offsetof(struct symbols_params, count), 0, SRV6BENCH_MAX_SYMBOLS);
static const struct param_key *const keys[] = { &key_count, NULL };
static const struct symbols_params defaults = { .shared = PARAMS_DEFAULTS };

const struct probe symbols_probe = {
	.name = "symbols",
	.keys = keys,
	.defaults = &defaults.shared,
	.params_size = sizeof(defaults),
	.run = run_symbols,
};
