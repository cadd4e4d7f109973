/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A layout is a kernel that has been linked again, with its files in a random order. It serves one boot
 * and is not kept, so that no two measurements share the effect of where their code lies.
 */
#ifndef LAB_LAYOUT_H
#define LAB_LAYOUT_H

#include "lab/options.h"

/*
 * Gives the sides a new layout for their next boot, with the same order of files for all. If one kernel
 * cannot be linked again, none is. Call layouts_drop() once the guests have stopped, also after a failure.
 */
int layouts_link(struct machine_options *const *sides, size_t count, struct srv6_error *err);
void layouts_drop(struct machine_options *const *sides, size_t count);

/* The file to boot: the layout, or else the kernel as it was built. */
const char *layout_image(const struct machine_options *options);

#endif
