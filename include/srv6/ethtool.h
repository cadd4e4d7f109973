/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads and changes a network driver's settings with the ethtool ioctl. If the driver does not have
 * a setting, the call fails with EOPNOTSUPP.
 */
#ifndef SRV6_ETHTOOL_H
#define SRV6_ETHTOOL_H

#include <srv6/error.h>

/* Runs one ethtool ioctl. `command` points to a struct that starts with the ETHTOOL_* number. */
int srv6_ethtool(const char *dev, void *command, struct srv6_error *err);
/*
 * These get and set an offload feature by its kernel name, such as rx-gro. srv6_feature_get() gives
 * the requested state, or the active state if the feature cannot be changed.
 */
int srv6_feature_get(const char *dev, const char *name, bool *on, struct srv6_error *err);
int srv6_feature_set(const char *dev, const char *name, bool on, struct srv6_error *err);
/*
 * Writes the path of the device's directory under /sys/bus/pci, which is valid whatever network
 * namespace the device is in. Returns false if it is not a PCI device.
 */
bool srv6_pci_directory(const char *dev, char *path, size_t size);

#endif
