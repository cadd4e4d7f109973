/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps tagged frames from a kernel that they would damage. */
#ifndef KMOD_GUARD_H
#define KMOD_GUARD_H

#include "sender.h"

/* Fails unless it is safe to send the sender's frame in an ordinary buffer. */
int guard_permit(struct run *run, struct sender *sender);
/* For a frame of a list, which is not tried itself: fails unless the probe has cleared the kernel. */
int guard_check_cleared(struct run *run);

#endif
