/* SPDX-License-Identifier: GPL-2.0-only */
/* The `meter` file, with which the agent counts the work that its own system calls defer; see abi.h. */
#ifndef KMOD_METER_FILE_H
#define KMOD_METER_FILE_H

#include <linux/fs.h>

/* The caller holds the lock of files.c from the first of these to the second. */
int meter_file_open(void);
void meter_file_release(void);

ssize_t meter_file_write(struct file *file, const char __user *buf, size_t len, loff_t *pos);
int meter_file_mmap(struct file *file, struct vm_area_struct *area);

#endif
