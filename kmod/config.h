/* SPDX-License-Identifier: GPL-2.0-only */
/* The options of the kernel's configuration that scenarios depend on. */
#ifndef KMOD_CONFIG_H
#define KMOD_CONFIG_H

/* A line for each that is set, as in a .config file. */
extern const char config_text[];

#endif
