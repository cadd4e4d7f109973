/* SPDX-License-Identifier: GPL-2.0-only */
/* Reports the kernel configuration options that srv6bench's scenarios depend on. */
#ifndef KMOD_CONFIG_H
#define KMOD_CONFIG_H

/* The text of the `config` file: one line for each such option that is set, in .config format. */
extern const char config_text[];

#endif
