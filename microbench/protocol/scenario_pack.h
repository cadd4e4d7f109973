/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A scenario on its way to the agent. What must come out stays behind, since the verdict on a
 * kernel is not reached on that kernel.
 */
#ifndef PROTOCOL_SCENARIO_PACK_H
#define PROTOCOL_SCENARIO_PACK_H

#include "scenario/scenario.h"

/* Returns a new buffer, or NULL. */
void *scenario_pack(const struct scenario *scenario, size_t *len);
/* The scenario's texts point into the packed bytes. Free it also after a failure. */
int scenario_unpack(const void *packed, size_t len, struct scenario *scenario,
		    struct srv6_error *err);

#endif
