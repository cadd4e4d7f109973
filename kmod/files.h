/* SPDX-License-Identifier: GPL-2.0-only */
/* Creates and removes the directory /proc/net/srv6bench in every network namespace. */
#ifndef KMOD_FILES_H
#define KMOD_FILES_H

int bench_files_init(void);
void bench_files_exit(void);

#endif
