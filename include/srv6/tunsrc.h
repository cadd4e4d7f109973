/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The tunnel source (tunsrc) of a network namespace, which is the source address of the outer
 * header that seg6 routes add. The address :: means that it is not set.
 */
#ifndef SRV6_TUNSRC_H
#define SRV6_TUNSRC_H

#include <netinet/in.h>

#include <srv6/error.h>

/* Even reading the address needs CAP_NET_ADMIN in the initial user namespace. */
int srv6_tunsrc_get(struct in6_addr *addr, struct srv6_error *err);
int srv6_tunsrc_set(const struct in6_addr *addr, struct srv6_error *err);

#endif
