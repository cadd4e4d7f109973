/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Ports are the virtual Ethernet devices of the observer (<srv6bench/observer.h>). User space can
 * inject frames into a port, and every frame that the kernel sends on a port is reported as an
 * event.
 */
#ifndef KMOD_PORT_H
#define KMOD_PORT_H

#include <net/net_namespace.h>

/* Carries out the OBSERVER_RECEIVE command: makes a port receive the given frames. */
int port_receive(struct net *net, const u32 *arguments, const u8 *frames, size_t len);

/* Frees the clone that the RECEIVE_BRIEFLY_CLONED flag made, if it still exists. */
void port_free_brief_clone(void);

int port_init(void);
void port_exit(void);

#endif
