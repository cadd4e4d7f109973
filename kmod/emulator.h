/* SPDX-License-Identifier: GPL-2.0-only */
/* Detects QEMU's x86 emulator (TCG), and works around one of its bugs; see emulator.c. */
#ifndef KMOD_EMULATOR_H
#define KMOD_EMULATOR_H

#include <linux/types.h>

#ifdef CONFIG_X86
bool emulator_is_present(void);
/* These two turn the workaround on and off. They do nothing unless the kernel runs under TCG. */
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
