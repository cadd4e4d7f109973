/* SPDX-License-Identifier: GPL-2.0-only */
/* QEMU's emulator of x86 (TCG): whether the kernel runs on it, and a repair for one of its faults. */
#ifndef KMOD_EMULATOR_H
#define KMOD_EMULATOR_H

#include <linux/types.h>

#ifdef CONFIG_X86
bool emulator_is_present(void);
/* These two start and end the repair. They do nothing on any other machine. */
void emulator_init(void);
void emulator_exit(void);
#else
static inline void emulator_init(void)
{
}

static inline void emulator_exit(void)
{
}
#endif

#endif
