/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The few commands of the QEMU Machine Protocol (QMP) that are needed to save and resume a guest.
 * Each function returns true on success.
 */
#ifndef LAB_QMP_H
#define LAB_QMP_H

#include <stdbool.h>

/* Negotiates QMP's capabilities. Call it before any of the other functions. */
bool qmp_greet(int monitor);
/*
 * Makes QEMU start writing the guest's state to `fd`. QEMU closes its copy of `fd` when it has
 * finished.
 */
bool qmp_start_saving(int monitor, int fd);
/* Lets the guest continue after it has been saved. */
bool qmp_continue(int monitor);
/*
 * Waits until a QEMU that was started with -incoming has loaded the saved state and runs the guest.
 */
bool qmp_await_resumption(int monitor);

#endif
