/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Serialises a scenario so that it can be sent to the agent. The expected output is not sent,
 * because the kernel under test should not be the one that checks its own results.
 */
#ifndef PROTOCOL_SCENARIO_PACK_H
#define PROTOCOL_SCENARIO_PACK_H

#include "scenario/scenario.h"

/* Returns the packed scenario in a buffer that the caller frees, or NULL if there is no memory. */
void *scenario_pack(const struct scenario *scenario, size_t *len);
/*
 * The strings of the unpacked scenario point into `packed`, which must outlive it. Call
 * scenario_free() afterwards, even if this fails.
 */
int scenario_unpack(const void *packed, size_t len, struct scenario *scenario,
		    struct srv6_error *err);

#endif
