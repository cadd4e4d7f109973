/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Hides the differences between the kernel versions that the module builds for, from 5.10 on. No
 * other file may test the kernel's version.
 */
#ifndef KMOD_COMPAT_H
#define KMOD_COMPAT_H

#include <linux/gfp.h>
#include <linux/version.h>

#define COMPAT_SINCE(major, minor) (LINUX_VERSION_CODE >= KERNEL_VERSION(major, minor, 0))

/* The arguments that the kfree_skb tracepoint passes after the skb and the location. */
#if COMPAT_SINCE(7, 0)
#define KFREE_SKB_MORE_ARGS , enum skb_drop_reason reason, const struct sock *sk
#elif COMPAT_SINCE(6, 11)
#define KFREE_SKB_MORE_ARGS , enum skb_drop_reason reason, struct sock *sk
#elif COMPAT_SINCE(5, 17)
#define KFREE_SKB_MORE_ARGS , enum skb_drop_reason reason
#else
#define KFREE_SKB_MORE_ARGS
#endif

/*
 * Entries for an array of struct hook, which attach the including file's on_kmalloc() and
 * on_cache_alloc() to the slab's allocation tracepoints. Before Linux 6.0 there are four
 * tracepoints, which all pass the same arguments as kmalloc's. Linux 6.0 passes different arguments
 * again, so there the entry names a tracepoint that does not exist: attaching fails, and nothing is
 * counted.
 */
/* clang-format off */
#if COMPAT_SINCE(6, 1)
#define COMPAT_ALLOC_HOOKS { "kmalloc", on_kmalloc }, { "kmem_cache_alloc", on_cache_alloc }
#elif COMPAT_SINCE(6, 0)
#define COMPAT_ALLOC_HOOKS { "no such tracepoint" }
#else
#define COMPAT_ALLOC_HOOKS { "kmalloc", on_kmalloc }, { "kmalloc_node", on_kmalloc }, \
	{ "kmem_cache_alloc", on_kmalloc }, { "kmem_cache_alloc_node", on_kmalloc }
#endif
/* clang-format on */

/*
 * The parameter list of the percpu_alloc_percpu tracepoint. The macro's arguments declare the only
 * two parameters that the hook function needs: the size and the address.
 */
#if COMPAT_SINCE(5, 19)
#define PERCPU_ALLOC_ARGS(size, address)                                                     \
	unsigned long caller, bool reserved, bool is_atomic, size, size_t align, void *base, \
		int offset, address, size_t given, gfp_t flags
#else
#define PERCPU_ALLOC_ARGS(size, address) \
	bool reserved, bool is_atomic, size, size_t align, void *base, int offset, address
#endif

/* The GFP flag that marks the slab allocator's allocations of its own per-slab metadata. */
#ifdef __GFP_NO_OBJ_EXT
#define COMPAT_GFP_OF_SLAB_ITSELF __GFP_NO_OBJ_EXT
#else
#define COMPAT_GFP_OF_SLAB_ITSELF ((__force gfp_t)0)
#endif

/*
 * For use in a kfree_skb hook: the name of the hook's `reason` argument as a string. It is NULL for
 * a subsystem's private reasons, and in kernels that export no names.
 */
#if COMPAT_SINCE(6, 4)
#include <net/dropreason.h>
#define COMPAT_DROP_REASON                                                     \
	(reason < SKB_DROP_REASON_MAX ?                                        \
		 rcu_dereference(drop_reasons_by_subsys[0])->reasons[reason] : \
		 NULL)
#elif COMPAT_SINCE(6, 0)
#define COMPAT_DROP_REASON (reason < SKB_DROP_REASON_MAX ? drop_reasons[reason] : NULL)
#else
#define COMPAT_DROP_REASON NULL
#endif

/* The arguments that the sched_switch tracepoint passes after the two tasks. */
#if COMPAT_SINCE(5, 18)
#define SCHED_SWITCH_MORE_ARGS , unsigned int previous_state
#else
#define SCHED_SWITCH_MORE_ARGS
#endif

/* The arguments that the timer_start tracepoint passes after the timer and its expiry time. */
#if COMPAT_SINCE(6, 8)
#define TIMER_START_MORE_ARGS
#else
#define TIMER_START_MORE_ARGS , unsigned int flags
#endif

/*
 * The hrtimer tracepoints have changed within stable series too, so the next two macros test the
 * declarations in <trace/events/timer.h> instead of the version. COMPAT_HRTIMER_START is given two
 * hook functions, and picks the one whose arguments match the hrtimer_start tracepoint.
 * HRTIMER_ENTRY_TIME is the type of the time argument of hrtimer_expire_entry.
 */
#define COMPAT_HRTIMER_START(of_two, of_three)                                        \
	__builtin_choose_expr(__same_type(trace_hrtimer_start,                        \
					  void(struct hrtimer *, enum hrtimer_mode)), \
			      of_two, of_three)
#define HRTIMER_ENTRY_TIME                                                         \
	typeof(__builtin_choose_expr(__same_type(trace_hrtimer_expire_entry,       \
						 void(struct hrtimer *, ktime_t)), \
				     (ktime_t)0, (ktime_t *)NULL))

#if COMPAT_SINCE(6, 1)
#define compat_napi_add netif_napi_add
#else
#define compat_napi_add(dev, napi, poll) netif_napi_add(dev, napi, poll, NAPI_POLL_WEIGHT)
#endif

#if COMPAT_SINCE(6, 12)
#define compat_set_lockless_tx(dev) ((dev)->lltx = true)
#else
#define compat_set_lockless_tx(dev) ((dev)->features |= NETIF_F_LLTX)
#endif

#if !COMPAT_SINCE(5, 17)
#define pde_data PDE_DATA
#endif

/*
 * Tests whether a header file exists. sparse lacks __has_include, so under sparse this uses the
 * version test `by_version`.
 */
#ifdef __CHECKER__
#define COMPAT_HAS_HEADER(header, by_version) (by_version)
#else
#define COMPAT_HAS_HEADER(header, by_version) __has_include(header)
#endif

/* Newer kernels declare cpuid() in a separate header, which processor.h does not include. */
#ifdef CONFIG_X86
#include <asm/processor.h>
#if COMPAT_HAS_HEADER("asm/cpuid/api.h", COMPAT_SINCE(6, 15))
#include <asm/cpuid/api.h>
#endif
#endif

/*
 * A module calls fib6_lookup() through ipv6_stub. Newer kernels have no ipv6_stub and export the
 * function directly, but only if CONFIG_NFT_FIB_IPV6 is a module.
 */
#if COMPAT_HAS_HEADER("net/ipv6_stubs.h", !COMPAT_SINCE(7, 1))
#include <net/ipv6_stubs.h>
#define COMPAT_HAS_FIB6_LOOKUP true
#define compat_fib6_lookup ipv6_stub->fib6_lookup
#else
#define COMPAT_HAS_FIB6_LOOKUP IS_MODULE(CONFIG_NFT_FIB_IPV6)
#define compat_fib6_lookup fib6_lookup
#endif

#endif
