/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Runs the steps of the differential check (`srv6bench check`) in a new network namespace, and
 * records everything that can be observed as events.
 */
#ifndef AGENT_STEPS_H
#define AGENT_STEPS_H

#include <srv6/error.h>

#include "protocol/steps.h"

/*
 * Loads the module with its observer, unless that is already done, and reports the kernel's
 * optional features.
 */
int steps_open(const char *module_path, struct kernel_abilities *abilities, struct srv6_error *err);
/*
 * Runs the packed steps, and writes their events to `events`. If `enables_hooks`, it first turns
 * nf_hooks_lwtunnel on, which cannot be undone until the next boot.
 */
int steps_run(const uint8_t *packed, size_t len, bool enables_hooks, FILE *events,
	      struct srv6_error *err);
void steps_close(void);

#endif
