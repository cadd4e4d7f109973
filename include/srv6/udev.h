/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Waits for udev to finish with a new network device. udev runs systemd-sysctl for each new device,
 * which would overwrite any sysctls that we had already set.
 */
#ifndef SRV6_UDEV_H
#define SRV6_UDEV_H

#include <srv6/error.h>

/* Returns true if udev runs in our network namespace, and so handles the devices in it. */
bool srv6_udev_is_here(void);
/*
 * Waits until udev has finished setting up the device. It returns at once if the device is not new.
 */
int srv6_udev_await(unsigned int ifindex, struct srv6_error *err);

#endif
