/* SPDX-License-Identifier: GPL-2.0-only */
/* The observer's file, which <srv6bench/observer.h> describes. */
#ifndef KMOD_OBSERVER_H
#define KMOD_OBSERVER_H

/* Both do nothing unless the module is loaded with observer=1. */
int observer_init(void);
void observer_exit(void);

#endif
