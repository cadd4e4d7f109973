// SPDX-License-Identifier: GPL-2.0-only
/*
 * Works around a bug in QEMU's x86 emulator. To patch an instruction, as for a tracepoint or any
 * other static key, the kernel briefly puts a breakpoint on it. If another emulated CPU translates
 * that code just as the breakpoint is removed, QEMU 7.2 keeps the translation that contains the
 * breakpoint. The kernel then traps on a breakpoint that is not in its memory, and dies with "Oops:
 * int3".
 *
 * QEMU discards a translation when the guest writes to the translated code. So we catch the trap,
 * write the same byte back, and run the instruction again. The kernel's code does not change.
 */
#include "emulator.h"

#ifdef CONFIG_X86
#include <linux/kdebug.h>
#include <linux/limits.h>
#include <linux/notifier.h>
#include <linux/printk.h>
#include <linux/string.h>
#include <asm/cpufeature.h>
#include <asm/processor.h>

#include <srv6bench/abi.h>

#include "compat.h"

#define BREAKPOINT 0xcc
#define MOST_DOUBTFUL_TRAPS 1000

bool emulator_is_present(void)
{
	u32 leaves, signature[3];

	if (!boot_cpu_has(X86_FEATURE_HYPERVISOR))
		return false;
	cpuid(0x40000000, &leaves, &signature[0], &signature[1], &signature[2]);
	return !memcmp(signature, "TCGTCGTCGTCG", sizeof(signature));
}

/*
 * Writes a byte of code back unchanged, so that QEMU translates it again. Code is read-only, so
 * this CPU's write protection is turned off for the write. The write is atomic, so that it cannot
 * undo a patch by another CPU. Interrupts are already off, because this runs in the trap.
 */
static void discard_translation(const u8 *code)
{
	const unsigned long cr0 = read_cr0();

	asm volatile("mov %1, %%cr0; lock; orb $0, (%0); mov %2, %%cr0"
		     :
		     : "r"(code), "r"(cr0 & ~X86_CR0_WP), "r"(cr0)
		     : "memory", "cc");
}

static int on_trap(struct notifier_block *block, unsigned long event, void *data)
{
	static atomic_t doubtful_traps;
	struct pt_regs *regs = ((const struct die_args *)data)->regs;
	const u8 *code;

	if (event != DIE_INT3 || user_mode(regs))
		return NOTIFY_DONE;
	code = (const u8 *)regs->ip - 1;
	/*
	 * If memory holds no breakpoint, QEMU's translation was stale. If memory does hold one, it
	 * may be a real breakpoint, or the kernel may just have begun another patch. So retry the
	 * instruction in that case too, but at most MOST_DOUBTFUL_TRAPS times in the module's
	 * lifetime. A real breakpoint traps on every retry and soon reaches that limit, and the
	 * kernel then dies as usual.
	 */
	if (READ_ONCE(*code) != BREAKPOINT)
		pr_info(SRV6BENCH_NAME ": QEMU has run a stale breakpoint at %pS\n", code);
	else if (atomic_inc_return(&doubtful_traps) > MOST_DOUBTFUL_TRAPS)
		return NOTIFY_DONE;
	discard_translation(code);
	regs->ip--;
	return NOTIFY_STOP;
}

/* The notifier has the lowest priority, so that a debugger still gets its own breakpoints. */
static struct notifier_block trap_notifier = { .notifier_call = on_trap, .priority = INT_MIN };

void emulator_init(void)
{
	if (emulator_is_present())
		register_die_notifier(&trap_notifier);
}

void emulator_exit(void)
{
	if (emulator_is_present())
		unregister_die_notifier(&trap_notifier);
}
#endif
