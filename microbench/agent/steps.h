/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs the steps of the differential check in a new namespace, and records all that can be observed. */
#ifndef AGENT_STEPS_H
#define AGENT_STEPS_H

#include <srv6/error.h>

#include "protocol/steps.h"

/* Loads the module with its observer, unless that has been done. */
int steps_open(const char *module_path, struct kernel_abilities *abilities, struct srv6_error *err);
/* Writes the events to the stream. The tunnel hooks stay on until the next boot. */
int steps_run(const uint8_t *packed, size_t len, bool enables_hooks, FILE *events,
	      struct srv6_error *err);
void steps_close(void);

#endif
