/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Some kernels have a bug that makes a VLAN-tagged frame corrupt memory. These functions refuse to
 * send tagged frames unless the kernel is known to be free of that bug. guard.c describes the bug,
 * and the probe that tests for it.
 */
#ifndef KMOD_GUARD_H
#define KMOD_GUARD_H

#include "sender.h"

/*
 * Returns 0 if it is safe to send the sender's frame in an ordinary buffer, and otherwise fails the
 * run.
 */
int guard_permit(struct run *run, struct sender *sender);
/*
 * Fails the run unless the guard probe has run and has not found the bug. This is for tagged frames
 * from the `frames` file, which are not tested one by one.
 */
int guard_check_cleared(struct run *run);

#endif
