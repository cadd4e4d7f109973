/* SPDX-License-Identifier: GPL-2.0-only */
/* The effects of several sweeps, device by device. <srv6/object.h> says what a sweep is. */
#ifndef LIB_TRANSACTION_SWEEPS_H
#define LIB_TRANSACTION_SWEEPS_H

#include <srv6/keymap.h>
#include <srv6/object.h>

/* Those that remove objects. The others only change a setting. */
#define SWEEP_LOSSES (SRV6_SWEEP_DOWN | SRV6_SWEEP_IPV4 | SRV6_SWEEP_IPV6 | SRV6_SWEEP_ADVERTISED)

/* Zeroed, it has none. */
struct sweeps {
	struct srv6_keymap devices;
	unsigned int everywhere; /* the effects on every device */
	unsigned int anywhere; /* and those on any */
};

/* `devices` tells which are stacked on which. */
int sweeps_add(struct sweeps *sweeps, struct srv6_sweep sweep, const struct srv6_devices *devices,
	       struct srv6_error *err);
unsigned int sweeps_of(const struct sweeps *sweeps, unsigned int ifindex);
/* The effects on the devices that the object needs. */
unsigned int sweeps_under(const struct sweeps *sweeps, const struct srv6_change *change);
/* Whether they remove or reset the object. */
bool sweeps_reach(const struct sweeps *sweeps, const struct srv6_change *change, bool at_worst);
/* The sweep that deleting the object would be, if it were the last of its sort. */
struct srv6_sweep sweep_of_deleting(const struct srv6_change *change);
void sweeps_free(struct sweeps *sweeps);

#endif
