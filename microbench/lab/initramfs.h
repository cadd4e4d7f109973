/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A guest's initramfs holds busybox, our init script, and the kernel modules that are needed to
 * mount the host's files.
 */
#ifndef MICROBENCH_LAB_INITRAMFS_H
#define MICROBENCH_LAB_INITRAMFS_H

#include "lab/kernel.h"

/* Creates an initramfs that boots the kernel and starts the agent. Returns its memfd, or -1. */
int initramfs_create(const struct kernel *kernel, struct srv6_error *err);

#endif
