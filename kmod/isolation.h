/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps a run's packets from leaving its network namespaces, and stops the run if its ingress
 * device goes away. The run's namespaces are the one that it was started in, and any others that a
 * veth or a stacked device leads to, except the initial namespace. With real_devices=on, packets
 * are allowed to leave.
 */
#ifndef KMOD_ISOLATION_H
#define KMOD_ISOLATION_H

#include "run.h"

#define ISOLATION_MAX_NETS 8

/*
 * Starts watching the run's devices. Returns the device that dev= names (loopback by default), with
 * a reference that isolation_end() drops, or an ERR_PTR. Until isolation_end(), any device change
 * that affects the run sets run->disturbed.
 */
struct net_device *isolation_begin(struct run *run, bool allows_real_devices);
void isolation_end(const struct run *run);
/*
 * Returns one of the run's namespaces, or NULL if `index` is past the last. Index 0 is the run's
 * own. Valid only between isolation_begin() and isolation_end().
 */
struct net *isolation_net(u32 index);

/*
 * Call these around a write to a socket, so that a device change can wait for the write to end.
 * Other packets are sent under RCU for that purpose, but a write may sleep, so it uses SRCU.
 */
int isolation_begin_write(void);
void isolation_end_write(int cookie);

int isolation_init(void);
void isolation_exit(void);

#endif
