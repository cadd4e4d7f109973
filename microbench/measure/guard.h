/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Runs the module's "guard" probe. It sends a VLAN-tagged frame with every size of headroom, and
 * detects a kernel that writes outside the frame's buffer.
 */
#ifndef MEASURE_GUARD_H
#define MEASURE_GUARD_H

#include "measure/instance.h"

/* Runs the guard probe with the frame of the instance's scenario. */
int guard_probe(const struct instance *instance, struct probe_result *result,
		struct srv6_error *err);
/*
 * If the instance sends any VLAN-tagged frame, first tests the machine's kernel with the guard
 * probe. Each machine is tested only once.
 */
int guard_before_tags(const struct instance *instance, struct srv6_error *err);

#endif
