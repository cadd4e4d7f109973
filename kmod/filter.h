/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The observer's netfilter hooks. Each hook reports the packets that a firewall would see there,
 * and one chosen hook can also drop or modify them.
 */
#ifndef KMOD_FILTER_H
#define KMOD_FILTER_H

#include <net/net_namespace.h>

/* Carries out the OBSERVER_FILTER command. Only one namespace at a time can have the hooks. */
int filter_set(struct net *net, const u32 *arguments);
/* Unregisters the hooks from `net`. Does nothing if they are not registered there. */
void filter_remove(struct net *net);

#endif
