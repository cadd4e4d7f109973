/* SPDX-License-Identifier: GPL-2.0-only */
/* The few commands of QEMU's machine protocol that save and resume a guest. Each says if it worked. */
#ifndef LAB_QMP_H
#define LAB_QMP_H

#include <stdbool.h>

/* It must come first. */
bool qmp_greet(int monitor);
/* Starts to write the guest's state to `fd`. QEMU closes its copy of that when it has finished. */
bool qmp_start_saving(int monitor, int fd);
/* Lets a guest that has been saved run on. */
bool qmp_continue(int monitor);
/* Waits until a QEMU that was started with -incoming runs its guest. */
bool qmp_await_resumption(int monitor);

#endif
