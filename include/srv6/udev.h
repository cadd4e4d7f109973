/* SPDX-License-Identifier: GPL-2.0-only */
/* udev runs systemd-sysctl for each new network device, which overwrites the sysctls that we have set. */
#ifndef SRV6_UDEV_H
#define SRV6_UDEV_H

#include <srv6/error.h>

/* Whether udev runs in our network namespace, and so handles its devices. */
bool srv6_udev_is_here(void);
/* Waits until udev has finished with the device. It returns at once if the device is not new. */
int srv6_udev_await(unsigned int ifindex, struct srv6_error *err);

#endif
