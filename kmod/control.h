/* SPDX-License-Identifier: GPL-2.0-only */
/* The parser of the control line: `PROBE key=value...`. */
#ifndef KMOD_CONTROL_H
#define KMOD_CONTROL_H

#include "probe.h"

/*
 * Sets run->probe to one of `probes`, which NULL ends, and allocates and fills run->params. The
 * caller frees those, also after a failure. The line is cut up.
 */
int control_parse(struct run *run, const struct probe *const *probes, char *line);

#endif
