/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the SNMP counters of the caller's network namespace, by the names that nstat(8) uses. */
#ifndef SRV6_SNMP_H
#define SRV6_SNMP_H

#include <stdint.h>

/* Returns a counter such as "Ip6InNoRoutes" or "IpExtInNoRoutes", or 0 if it cannot be read. */
uint64_t srv6_snmp_counter(const char *name);

#endif
