/* SPDX-License-Identifier: GPL-2.0-only */
/* The module's guard probe, which looks for a write outside a tagged frame's buffer at every headroom. */
#ifndef MEASURE_GUARD_H
#define MEASURE_GUARD_H

#include "measure/instance.h"

/* With the instance's own frame. */
int guard_probe(const struct instance *instance, struct probe_result *result,
		struct srv6_error *err);
/* Has the probe judge the machine's kernel, once, if the instance sends any tagged frame. */
int guard_before_tags(const struct instance *instance, struct srv6_error *err);

#endif
