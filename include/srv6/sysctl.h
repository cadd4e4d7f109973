/* SPDX-License-Identifier: GPL-2.0-only */
/* Sysctls are too many to list, and some overwrite others. These functions take changes of that kind. */
#ifndef SRV6_SYSCTL_H
#define SRV6_SYSCTL_H

#include <srv6/change.h>

/* Visits the present value of the sysctl that the change is about, if there is such a sysctl. */
int srv6_sysctl_read(const struct srv6_change *change, srv6_change_visitor *visit, void *arg,
		     struct srv6_error *err);
/* The same, and also visits each sysctl that the change can overwrite. */
int srv6_sysctl_read_related(const struct srv6_change *change, srv6_change_visitor *visit,
			     void *arg, struct srv6_error *err);
/* Fills a change about net.FAMILY.conf.DEVICE.LEAF, with no value. The ifindex of `all` is 0. */
void srv6_sysctl_of_device(struct srv6_change *change, const char *family, const char *device,
			   unsigned int ifindex, const char *leaf);
long srv6_sysctl_number(const struct srv6_change *change);
/* Visits a device's sysctls under net.FAMILY.neigh. */
int srv6_sysctl_read_neigh(const char *family, const char *device, unsigned int ifindex,
			   srv6_change_visitor *visit, void *arg, struct srv6_error *err);
/*
 * Whether `other`, which sets a sysctl or a link, may overwrite this sysctl. If it surely does, this gets the
 * new value.
 */
bool srv6_sysctl_follow(struct srv6_change *setting, const struct srv6_change *other);
/* The events of <srv6/facts.h> that writing it causes on its device, or for `all` on every device. */
unsigned int srv6_sysctl_events(const struct srv6_change *change);

#endif
