/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The `meter` file, through which srv6bench's agent process measures the deferred work of its own
 * system calls. <srv6bench/abi.h> describes the commands.
 */
#ifndef KMOD_METER_FILE_H
#define KMOD_METER_FILE_H

#include <linux/fs.h>

/* The caller must hold bench_lock in files.c from meter_file_open() until meter_file_release(). */
int meter_file_open(void);
void meter_file_release(void);

ssize_t meter_file_write(struct file *file, const char __user *buf, size_t len, loff_t *pos);
int meter_file_mmap(struct file *file, struct vm_area_struct *area);

#endif
