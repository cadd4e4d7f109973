/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps a run's packets inside its namespace, and stops the run if its device goes. */
#ifndef KMOD_ISOLATION_H
#define KMOD_ISOLATION_H

#include "run.h"

/*
 * Returns the device of dev= (loopback if none is named), held until isolation_end(), or an
 * ERR_PTR. Until then, any change of devices that matters to the run sets run->disturbed.
 */
struct net_device *isolation_begin(struct run *run, bool allows_real_devices);
void isolation_end(void);

int isolation_init(void);
void isolation_exit(void);

#endif
