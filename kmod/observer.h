/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Creates and removes the observer's /proc file and link types, which `srv6bench check` uses.
 * <srv6bench/observer.h> describes the interface.
 */
#ifndef KMOD_OBSERVER_H
#define KMOD_OBSERVER_H

/* Both functions do nothing unless the module is loaded with observer=1. */
int observer_init(void);
void observer_exit(void);

#endif
