/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps a run's packets inside its own namespaces, and stops the run if its device goes. Those are the
 * namespace of the run, and any that a veth or a stacked device leads to, but never the machine's.
 */
#ifndef KMOD_ISOLATION_H
#define KMOD_ISOLATION_H

#include "run.h"

#define ISOLATION_MAX_NETS 8

/*
 * Returns the device of dev= (loopback if none is named), held until isolation_end(), or an
 * ERR_PTR. Until then, any change of devices that matters to the run sets run->disturbed.
 */
struct net_device *isolation_begin(struct run *run, bool allows_real_devices);
void isolation_end(const struct run *run);
/* Between those two: the run's namespaces, from its own at 0, and NULL after the last. */
struct net *isolation_net(u32 index);

/* A write to a socket may sleep, so it lies between these two, where other packets are under RCU. */
int isolation_begin_write(void);
void isolation_end_write(int cookie);

int isolation_init(void);
void isolation_exit(void);

#endif
