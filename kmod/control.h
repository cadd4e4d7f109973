/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses the line that is written to the `control` file: `PROBE key=value...`. */
#ifndef KMOD_CONTROL_H
#define KMOD_CONTROL_H

#include "probe.h"

/*
 * Sets run->probe to the probe that the line names, from the NULL-terminated array `probes`, and
 * allocates and fills run->params. The caller frees run->params, even after a failure. The line is
 * modified in place.
 */
int control_parse(struct run *run, const struct probe *const *probes, char *line);

#endif
