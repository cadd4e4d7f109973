/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Extra operations on sysctls, which differ from other objects in two ways: there are too many to
 * dump them all, and writing one sysctl can overwrite others. These functions take changes of the
 * kind srv6_sysctl_object.
 */
#ifndef SRV6_SYSCTL_H
#define SRV6_SYSCTL_H

#include <srv6/change.h>

/*
 * Calls `visit` with the current value of the sysctl that the change names, if that sysctl exists.
 */
int srv6_sysctl_read(const struct srv6_change *change, srv6_change_visitor *visit, void *arg,
		     struct srv6_error *err);
/*
 * Like srv6_sysctl_read(), but also calls `visit` for each other sysctl that the change can
 * overwrite.
 */
int srv6_sysctl_read_related(const struct srv6_change *change, srv6_change_visitor *visit,
			     void *arg, struct srv6_error *err);
/*
 * Initialises a change for the sysctl net.FAMILY.conf.DEVICE.LEAF, without a value. For the device
 * `all`, pass an ifindex of 0.
 */
void srv6_sysctl_of_device(struct srv6_change *change, const char *family, const char *device,
			   unsigned int ifindex, const char *leaf);
long srv6_sysctl_number(const struct srv6_change *change);
/* Calls `visit` for each of the device's sysctls under net.FAMILY.neigh. */
int srv6_sysctl_read_neigh(const char *family, const char *device, unsigned int ifindex,
			   srv6_change_visitor *visit, void *arg, struct srv6_error *err);
/*
 * Returns true if the change `other`, which sets a sysctl or a link, may overwrite the sysctl
 * `setting` as a side effect. If it is certain to do so, `setting` is updated with the new value.
 */
bool srv6_sysctl_follow(struct srv6_change *setting, const struct srv6_change *other);
/*
 * Returns the mask of enum srv6_event (<srv6/facts.h>) that writing this sysctl causes on its
 * device. For an `all` sysctl, the events happen on every device.
 */
unsigned int srv6_sysctl_events(const struct srv6_change *change);

#endif
