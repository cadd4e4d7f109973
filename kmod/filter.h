/* SPDX-License-Identifier: GPL-2.0-only */
/* The observer's netfilter hooks. They report what a firewall would be shown, and one may act. */
#ifndef KMOD_FILTER_H
#define KMOD_FILTER_H

#include <net/net_namespace.h>

/* Carries out OBSERVER_FILTER. One namespace at a time can have the hooks. */
int filter_set(struct net *net, const u32 *arguments);
/* Does nothing if another namespace, or none, has them. */
void filter_remove(struct net *net);

#endif
