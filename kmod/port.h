/* SPDX-License-Identifier: GPL-2.0-only */
/* The observer's devices. A port receives the frames that it is given, and reports those that it sends. */
#ifndef KMOD_PORT_H
#define KMOD_PORT_H

#include <net/net_namespace.h>

/* Carries out OBSERVER_RECEIVE. */
int port_receive(struct net *net, const u32 *arguments, const u8 *frames, size_t len);

/* Frees the clone of RECEIVE_BRIEFLY_CLONED, if there is one. */
void port_free_brief_clone(void);

int port_init(void);
void port_exit(void);

#endif
