/* SPDX-License-Identifier: GPL-2.0-only */
/* A guest's first file system: busybox, our init script, and the modules that reach the host's files. */
#ifndef MICROBENCH_LAB_INITRAMFS_H
#define MICROBENCH_LAB_INITRAMFS_H

#include "lab/kernel.h"

/* Returns a descriptor of a nameless initramfs that boots the kernel into the agent, or -1. */
int initramfs_create(const struct kernel *kernel, struct srv6_error *err);

#endif
