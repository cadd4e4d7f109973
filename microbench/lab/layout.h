/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A layout is a kernel that has been relinked with its object files in a random order. Where code
 * lies in memory affects its speed, so a single layout would bias every measurement in the same
 * way. Each layout is therefore used for one boot and then discarded.
 */
#ifndef LAB_LAYOUT_H
#define LAB_LAYOUT_H

#include "lab/options.h"

/*
 * Links a new layout for the next boot of each side of a comparison, with the same order of files
 * on every side. If any side's kernel cannot be relinked, no side gets a layout. Call
 * layouts_drop() once the guests have stopped, even if this function fails.
 */
int layouts_link(struct machine_options *const *sides, size_t count, struct srv6_error *err);
void layouts_drop(struct machine_options *const *sides, size_t count);

/*
 * Returns the path of the file to boot: the layout if there is one, or else the kernel's own image.
 */
const char *layout_image(const struct machine_options *options);

#endif
